import { type Refusal, refuse } from "../refusal.ts";
import { findBlocks } from "../replies/fenced-block.ts";
import { excerpt } from "../text/plain-text.ts";

const maxFindings = 30;
const maxFindingCharacters = 600;
const bullet = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+/;
const kind = /^[\s*]*(?:missing|fault)\b/i;
const nothing = /^\W*(?:(?:missing|faults?)\W+)?(?:none|nothing|no (?:findings|issues|faults))(?: found)?\W*$/i;

/**
 * The findings in a reviewer's reply. Only a finished block that says "none" clears a build. Any other text in a
 * block is a finding, and all blocks count, so that a "none" quoted from the changes hides nothing.
 * A refusal's reason completes "There is no review: …".
 */
export function readFindings(reply: string, unreadFiles: readonly string[] = []): string[] | Refusal {
  const blocks = findBlocks(reply).filter(({ tag }) => tag === "review");
  const items = blocks.flatMap(({ body }) => itemsOf(body));
  const findings = [...new Set(items.filter((item) => !nothing.test(item)))];
  const rest = findings.length > maxFindings ? [`and ${findings.length - maxFindings} more findings`] : [];
  if (findings.length > 0) return [...findings.slice(0, maxFindings), ...rest];
  if (items.length === 0 || !blocks.every(({ isClosed }) => isClosed)) {
    return refuse('the reviewer\'s reply has no finished "review" block with findings or "none"');
  }
  return unreadFiles.length > 0
    ? refuse(`the reviewer did not read all the changes to ${excerpt(unreadFiles.join(", "), 300)}`)
    : [];
}

/** A line with neither a bullet nor a kind goes on from the line before it. */
function itemsOf(body: string): string[] {
  const items: string[][] = [];
  for (const line of body.split("\n").filter((each) => each.trim() !== "")) {
    if (items.length === 0 || bullet.test(line) || kind.test(line)) items.push([]);
    items.at(-1)?.push(line.replace(bullet, "").trim());
  }
  return items.map((parts) => excerpt(parts.join(" "), maxFindingCharacters)).filter((item) => item !== "");
}
