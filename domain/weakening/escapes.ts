import { matchAt } from "../text/match-at.ts";
import type { Assertion } from "./assertions.ts";
import { matches } from "./change.ts";
import type { Language } from "./languages.ts";
import { bracketEnds, indentEnds } from "./source.ts";

export const returnsEarly = "was made to return before its assertions";

const emptyReturn =
  /(?<![\w.])(?:return(?: (?:None|nil|null|undefined|[tT]rue|Ok\(\(\)\)|done\(\)|Promise\.resolve\(\)))?|continue|next)(?=[ \t]*(?:[;}]|$|(?:if|unless) ))/gm;
const functionBody =
  /\{(?<=(?:=>|->|\bfunc(?:tion)?\b[^\n]{0,200}|\b(?!if|for|while|switch|catch)\w{1,40}\([^()\n]{0,80}\)(?<!\bif .{0,200})) ?\{)/g;
const neverRuns =
  /\b(?:if|while) ?\(?(?:false|False|0)\b(?! ?[=!<>.])|\bunless true\b|\b(?:of|in) \[\]|\b(?:each\(|parametrize\("_*", )\[\]/g;
const cutTable = /\b(?:range|of|in) \w+(?:\[\d*:\d*\]|\.(?:slice|filter)\()|\beach\([^\n]{0,300}?\.(?:slice|filter)\(/g;
const swallowingCall =
  /\bsuppress\((?:Assertion|Exception|BaseException)|(?:[rR]aises|assertThrows)\(AssertionError|\.catch\(\(?\w*\)? ?=> ?(?:\{\s*\}|null|undefined)\)|\brecover\(\)|\bcatch_unwind\(|\brescue nil\b/g;
const passesFailureOn =
  /\b(?:throw|raise|fail\w*|flunk|reject|assert\w*|expect)\b|\bdone\(\w|\bt\.\w+\(|\w = (?:e|ex|err|error)\b/;
const maxHandler = 400;

/** The ways in which a test can end well without its assertions, once for each place, worded for a finding. */
export function escapesOf(bare: string, assertions: readonly Assertion[], language: Language): string[] {
  if (assertions.length === 0) return [];
  const returns = earlyReturns(bare, assertions, language);
  const swallowing = [...matches(swallowingCall, bare), ...swallowingHandlers(bare, assertions, language)];
  return [
    ...returns.map(() => returnsEarly),
    ...matches(neverRuns, bare).map(() => "gained assertions that never run"),
    ...matches(cutTable, bare).map(() => "was cut down to some of its cases"),
    ...swallowing.map(() => "was made to swallow its failures"),
  ];
}

/** The returns that an assertion follows in the same function. Those of a callback or a stub skip nothing. */
function earlyReturns(bare: string, assertions: readonly Assertion[], language: Language): number[] {
  const returns = [...bare.matchAll(emptyReturn)].map(({ index }) => index).filter((at) => !followsFailure(bare, at));
  if (returns.length === 0) return [];
  const indented = language.blocks === "indent";
  const ends = indented ? indentEnds(bare) : bracketEnds(bare);
  const starts = [...bare.matchAll(indented ? /^(?=[ \t]+(?:async )?def )/gm : functionBody)]
    .map(({ index }) => index)
    .reverse();
  const enclosingEnds: number[] = [];
  let next = 0;
  return returns.filter((at) => {
    while ((starts.at(-1) ?? at) < at) enclosingEnds.push(ends.get(starts.pop() ?? 0) ?? 0);
    while ((enclosingEnds.at(-1) ?? bare.length) < at) enclosingEnds.pop();
    while ((assertions[next]?.at ?? at) < at) next++;
    return (assertions[next]?.at ?? bare.length) < (enclosingEnds.at(-1) ?? bare.length);
  });
}

function followsFailure(bare: string, at: number): boolean {
  return /\b(?:Error|Fatal|[fF]ail|done|reject|if !assert\.)\w*\([^\n]*\s*$/.test(
    bare.slice(Math.max(0, at - 200), at),
  );
}

function swallowingHandlers(bare: string, assertions: readonly Assertion[], language: Language): string[] {
  const indented = language.blocks === "indent";
  const pattern = indented
    ? /^[ \t]*(?:(try:|begin$)|except\b.*?:|rescue\b.*)/gm
    : /\b(try)\b|\bcatch ?(?:\([^()]*\) ?)?(?=\{)/g;
  const found = [...bare.matchAll(pattern)];
  if (found.length === 0) return [];
  const ends = indented ? indentEnds(bare) : bracketEnds(bare);
  let tryStart = 0;
  let next = 0;
  return found.flatMap(({ 0: opening, 1: isTry, index }) => {
    if (isTry) tryStart = index;
    while ((assertions[next]?.at ?? bare.length) < tryStart) next++;
    const guarded = assertions[next];
    // `try { act(); fail(); } catch (Expected e) {}` is how older tests expect an error.
    if (
      isTry ||
      !guarded ||
      guarded.at > index ||
      /^(?:\w+\.)?(?:fail|flunk|throw|raise)|^assert\(?false/i.test(guarded.code)
    )
      return [];
    const start = index + opening.length;
    const handler = bare.slice(start, Math.min(ends.get(indented ? index : start) ?? bare.length, start + maxHandler));
    const catchesAssertions = matchAt(
      /\s*\w+ ?(?:[:{]|$|\(\w+\)|=>|.*(?:Assertion|Expectation|Throwable|\b(?:Base)?Exception\b|\bError\b))/y,
      opening,
      0,
    );
    return catchesAssertions && !passesFailureOn.test(handler) ? [opening] : [];
  });
}
