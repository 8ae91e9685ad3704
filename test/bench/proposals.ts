import { readFileSync } from "node:fs";
import { parseProposal } from "../../domain/proposals/parse-proposal.ts";

const listStart = '```plan\n{"tiers":[{"id":"P0","items":[';

/** Each is a start and a piece to repeat, chosen to make a careless parser rescan or recurse. */
const hostileShapes: readonly (readonly [start: string, piece: string])[] = [
  [listStart, '{"title":"a" "detail":"b"}'],
  [listStart, '"a" '],
  [listStart, "{a:,:}"],
  [listStart, "} x "],
  [listStart, "/* "],
  [listStart, "["],
  [`${listStart}{"title":"`, 'say "a" '],
  [`${listStart}{"title":"a"`, " "],
  [`${listStart}{`, '"a":1 '],
  ["", "```plan\n{\n"],
  ["", "> ```md\n"],
  ["", "a ``` "],
  ["", "`"],
];

// The longer reply stays under the limit on a block's size, past which refusing it would cost nothing.
const shortLength = 19_000;

export function measureProposals(): { medianMicroseconds: number; tenTimesLongerRatio: number } {
  const replies = readFileSync(new URL("../fixtures/plan-replies.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => (JSON.parse(line) as { reply: string }).reply);
  for (const reply of replies) millisecondsFor(reply, 10);
  const times = replies.map((reply) => millisecondsFor(reply, 10)).sort((a, b) => a - b);
  const ratios = hostileShapes.map(([start, piece]) => {
    const replyOf = (length: number): string => start + piece.repeat(length / piece.length);
    return millisecondsFor(replyOf(shortLength * 10), 1) / millisecondsFor(replyOf(shortLength), 10);
  });
  return { medianMicroseconds: (times[times.length >> 1] ?? 0) * 1000, tenTimesLongerRatio: Math.max(...ratios) };
}

/** The time of one call in the fastest of three rounds, since other work on the machine only ever adds time. */
function millisecondsFor(reply: string, calls: number): number {
  const rounds = Array.from({ length: 3 }, () => {
    const start = performance.now();
    for (let call = 0; call < calls; call++) parseProposal(reply);
    return (performance.now() - start) / calls;
  });
  return Math.min(...rounds);
}
