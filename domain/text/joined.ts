/** A part that is empty or absent is left out. */
type Part = string | false | undefined;

export function lines(...parts: readonly Part[]): string {
  return parts.filter(Boolean).join("\n");
}

export function paragraphs(...parts: readonly Part[]): string {
  return parts.filter(Boolean).join("\n\n");
}
