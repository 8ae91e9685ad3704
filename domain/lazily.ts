/** Makes the value at its first use. For patterns with Unicode classes, which take up to a millisecond each to build. */
export function lazily<Value extends object>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= make();
    return value;
  };
}
