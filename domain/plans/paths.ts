const markdown = /\.(?:md|markdown|mdx)$/i;

export function isMarkdownName(name: string): boolean {
  return markdown.test(name);
}

/** A path as people type it: perhaps in quotes, or after the `@` of Pi's file completion. */
export function typedPath(typed: string): string {
  const text = typed.trim().replace(/^@/, "");
  return /^(["'])(.*)\1$/s.exec(text)?.[2] ?? text;
}

/** The path, if all that was typed is the path of a Markdown file. One with spaces needs quotes. */
export function markdownPath(typed: string): string | undefined {
  const path = typedPath(typed);
  const isOneWord = !/\s/.test(path) || /^@?["']/.test(typed.trim());
  return isOneWord && isMarkdownName(path) ? path : undefined;
}
