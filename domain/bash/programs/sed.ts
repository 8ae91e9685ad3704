import { matchAt } from "../../text/match-at.ts";
import type { Objection, Usage } from "../program.ts";
import { anyText, quoted, someName, someNames, someNumber } from "../unknowns.ts";
import { valuesOf } from "../usage.ts";
import { endOfRegex } from "./scanning.ts";

export const sed: Usage = {
  // `-l` is left out: it takes a value on Linux and none on macOS.
  flags: `-n -E -r -s -u -z -a --quiet --silent --regexp-extended --separate --unbuffered --null-data --posix --debug
    --sandbox --line-length`,
  valued: "-e --expression",
  abbreviates: true,
  optionsFirstOnMac: true,
  check: (parsed) => {
    const expressions = valuesOf(parsed, "-e --expression");
    const script = expressions.length > 0 ? expressions.join("\n") : (parsed.operands[0] ?? "");
    return judgeSedScript(script.replaceAll(someNumber, "1"));
  },
};

function judgeSedScript(script: string): Objection {
  if (script.includes(anyText) || script.includes(someNames)) return "the `sed` script is only known at run time";
  for (let at = 0; at < script.length; ) {
    const next = endOfToken(script, at);
    if (next <= at) return `the \`sed\` command ${quoted(script.slice(at))} may write a file or run a program`;
    at = next;
  }
  return undefined;
}

/** The index after one harmless address or command. Anything else, `w`, `W` and `e` among it, makes no progress. */
function endOfToken(script: string, at: number): number {
  const rest = (pattern: RegExp): number => skip(pattern, script, at);
  switch (script[at]) {
    case "/":
      return endOfPattern(script, at);
    case "\\":
      return endOfPattern(script, at + 1);
    case "s":
      return endOfSubstitution(script, at);
    case "y":
      return endOfText(script, endOfText(script, at + 2, script[at + 1]), script[at + 1]);
    case "a":
    case "i":
    case "c":
      return rest(/(?:\\[\s\S]|[^\n\\])+\\?/y);
    case "#":
    case "r":
    case "R":
      return rest(/[^\n]+/y);
    case ":":
    case "b":
    case "t":
    case "T":
      return rest(/.[ \t]*(?:[\w.-]+(?=[\s;}]|$)|(?=[\n;}]|$))/y);
    default:
      return rest(/[\s\d;,$~+!{}=IMdDgGhHlnNpPqQxzF]+/y);
  }
}

function skip(pattern: RegExp, script: string, at: number): number {
  return at + (matchAt(pattern, script, at)?.[0].length ?? 0);
}

/** A backslash in brackets is an ordinary character to sed. */
const brackets = /\[\^?\]?(?:\[:\w+:\]|\[(?![:.=])|[^[\]\n])*\]/y;

function endOfPattern(script: string, delimiterAt: number): number {
  const delimiter = script[delimiterAt] ?? "";
  if (!/^[^\w\s\\[\]\uFDD1]$/.test(delimiter)) return -1;
  const end = endOfRegex(script, delimiterAt + 1, delimiter, brackets);
  return end >= 0 && nameMayEnd(script.slice(delimiterAt, end), delimiter) ? -1 : end;
}

function endOfText(script: string, start: number, delimiter: string | undefined): number {
  if (start < 0 || delimiter === undefined) return -1;
  for (let at = start; at < script.length; at += script[at] === "\\" ? 2 : 1) {
    if (script[at] === delimiter) return nameMayEnd(script.slice(start, at), delimiter) ? -1 : at + 1;
  }
  return -1;
}

/** A path spliced into `s/…/…/` has slashes of its own, and what follows them is read as flags. */
function nameMayEnd(text: string, delimiter: string): boolean {
  return text.includes(someName) && !"|#!%".includes(delimiter);
}

function endOfSubstitution(script: string, at: number): number {
  const end = endOfText(script, endOfPattern(script, at + 1), script[at + 1]);
  if (end < 0) return -1;
  const afterFlags = skip(/[\dgpiImM \t]*/y, script, end);
  return skip(/w ?\/dev\/std(out|err)(?=\n|$)/y, script, afterFlags);
}
