import { excerpt } from "../text/plain-text.ts";

/** A step's title without its number and its Markdown, at the length of a commit's subject. */
export function commitTitle(title: string): string {
  const plain = title.replace(/\*\*|`/g, "").trim();
  const unnumbered = plain.replace(/^(?:\p{L}+ \d[\d.]*\s*[:.—–-]|\d[\d.]*[.):]|\d+\.\d[\d.]*)\s+/u, "");
  return excerpt(unnumbered || plain, 72);
}
