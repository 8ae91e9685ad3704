import { parseProposal } from "../../domain/proposals/parse-proposal.ts";
import { corpus } from "../support/corpus.ts";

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
  const replies = corpus("plan-replies.jsonl").map(({ reply }) => reply);
  for (const reply of replies) millisecondsFor(reply, 30);
  const times = replies.map((reply) => millisecondsFor(reply, 10));
  const ratios = hostileShapes.map(([start, piece]) => {
    const replyOf = (length: number): string => start + piece.repeat(length / piece.length);
    const [short, long] = [replyOf(shortLength), replyOf(shortLength * 10)];
    // Taking the two in turn exposes both to the same load from other work.
    return median(Array.from({ length: 7 }, () => millisecondsFor(long, 1) / millisecondsFor(short, 10)));
  });
  return { medianMicroseconds: median(times) * 1000, tenTimesLongerRatio: Math.max(...ratios) };
}

function millisecondsFor(reply: string, calls: number): number {
  const start = performance.now();
  for (let call = 0; call < calls; call++) parseProposal(reply);
  return (performance.now() - start) / calls;
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}
