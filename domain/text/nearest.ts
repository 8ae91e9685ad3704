import { distance } from "fastest-levenshtein";
import { fold } from "./plain-text.ts";

/** The candidate that was most likely meant: a few keystrokes away, or else one that holds the typed text. */
function nearest(typed: string, candidates: readonly string[]): string | undefined {
  const wanted = fold(typed);
  const ranked = candidates
    .map((candidate) => ({ candidate, edits: distance(wanted, fold(candidate)) }))
    .sort((a, b) => a.edits - b.edits);
  const tolerated = Math.min(Math.max(2, wanted.length / 3), wanted.length / 2);
  const isSlip = ({ edits }: { edits: number }): boolean => edits <= tolerated;
  return (ranked.find(isSlip) ?? ranked.find(({ candidate }) => fold(candidate).includes(wanted)))?.candidate;
}

/** A sentence to append to an error, or nothing when no candidate is near. */
export function didYouMean(typed: string, candidates: readonly string[]): string {
  const guess = nearest(typed, candidates);
  return guess === undefined ? "" : ` Did you mean "${guess}"?`;
}
