import { structuredPatch } from "diff";

/** Beyond this many changed lines the search for a smallest diff is given up, to bound its time. */
const maxEditLength = 2000;

export function unifiedDiff(before: string, after: string): string {
  const normalized = (text: string): string => `${text.replaceAll("\r\n", "\n").trimEnd()}\n`;
  const [old, next] = [normalized(before), normalized(after)];
  const hunks = structuredPatch("", "", old, next, "", "", { context: 2, maxEditLength })?.hunks;
  const marked = (text: string, mark: string): string => text.trimEnd().replace(/^/gm, mark);
  if (!hunks) return `${marked(old, "-")}\n${marked(next, "+")}`;
  return hunks.flatMap(({ oldStart, lines }) => [`@@ line ${oldStart} @@`, ...lines]).join("\n");
}
