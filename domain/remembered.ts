/** Works out the answer once for each object, which must not change afterwards. */
export function remembered<Key extends object, Answer>(workOut: (key: Key) => Answer): (key: Key) => Answer {
  const answers = new WeakMap<Key, Answer>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, workOut(key));
    return answers.get(key) as Answer;
  };
}
