import { createHash } from "node:crypto";

export const proposal = {
  summary: "Three things",
  tiers: [
    { id: "P0", label: "Critical", items: [{ title: "Fix the null" }, { title: "Check the length" }] },
    { id: "P1", label: "Later", items: [{ title: "Drop the flag", detail: "In config.ts" }] },
  ],
};
export const planBlock = `\`\`\`plan\n${JSON.stringify(proposal)}\n\`\`\``;

const hashOf = (n: number) => createHash("sha1").update(String(n)).digest("hex");

/** Newest first, an hour apart. */
export function someCommits(count: number) {
  return Array.from({ length: count }, (_, n) => ({
    hash: hashOf(n),
    parents: n + 1 < count ? [hashOf(n + 1)] : [],
    subject: `Change ${n}`,
    author: `Author ${n}`,
    at: Date.UTC(2030, 0, 15, 12 - n),
  }));
}
