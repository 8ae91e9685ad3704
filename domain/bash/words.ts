import type { Word, WordPart } from "unbash";
import { judgeArithmetic } from "./arithmetic.ts";
import { type Expandable, type Inquiry, unsupported } from "./inquiry.ts";
import { expandParameter, valuesOfParameter } from "./parameters.ts";
import { anyFields, anyText, blur, fieldBreak, quoteMark, someName, someNames, someNumber, twice } from "./unknowns.ts";

/** What a process substitution turns into. */
export const pipePath = "/dev/fd/63";

const maxVariants = 32;

/** Each list of arguments that the words may expand to. Judges the commands inside them on the way. */
export function argumentLists(words: readonly Word[], inquiry: Inquiry): string[][] {
  let lists: string[][] = [[]];
  for (const word of words) {
    const variants = fieldsOf(word, inquiry);
    if (variants.length > 1 && lists.length * variants.length <= maxVariants) {
      lists = lists.flatMap((list) => variants.map((fields) => list.concat(fields)));
      continue;
    }
    const fields = variants.length === 1 ? variants.flat() : twice(blur(variants.flat()));
    for (const list of lists) for (const field of fields) list.push(field);
  }
  return lists;
}

/** Each text that the word may be where bash neither splits nor globs it, as in an assignment. */
export function textsOf({ value, parts }: Expandable, inquiry: Inquiry): string[] {
  if (parts === undefined) return [value];
  const texts = combine(parts, (part) => valuesOfPart(part, inquiry), anyText);
  return texts.map((text) => text.replaceAll(fieldBreak, " "));
}

/** Each list of fields that one word may be split and globbed into. */
export function fieldsOf({ value, parts }: Word, inquiry: Inquiry): string[][] {
  if (parts === undefined) return [[value]];
  const multiplies = parts.some(isPattern);
  return combine(parts, (part) => unquotedValues(part, inquiry), anyFields).map((text) =>
    text
      .split(fieldBreak)
      .filter((field) => field !== "")
      .map((field) => field.replaceAll(quoteMark, ""))
      .flatMap((field) => (multiplies ? twice(field) : field)),
  );
}

function combine(parts: readonly WordPart[], values: (part: WordPart) => readonly string[], tooMany: string): string[] {
  let texts = [""];
  for (const part of parts) {
    const all = values(part);
    const endings = texts.length * all.length > maxVariants ? [tooMany] : all;
    texts = texts.flatMap((text) => endings.map((ending) => text + ending));
  }
  return texts;
}

function isPattern({ type }: WordPart): boolean {
  return type === "Glob" || type === "ExtendedGlob" || type === "BraceExpansion";
}

function unquotedValues(part: WordPart, inquiry: Inquiry): readonly string[] {
  const values = valuesOfPart(part, inquiry);
  if (part.type === "Literal") return values;
  if (isPattern(part)) return values.map((value) => (value === anyText ? split(value) : patternMark(part)));
  if (!part.type.endsWith("Expansion")) return values.map((value) => quoteMark + value);
  const splitsAsUsual = inquiry.variables.assignedValues("IFS") === undefined;
  return values.map((value) => split(splitsAsUsual ? value : anyText));
}

function patternMark({ type, text }: WordPart): string {
  if (type !== "BraceExpansion") return /^[\w*?[\]!^.@+|()-]+$/.test(text) ? someName : anyText;
  const choices = text.slice(1, -1).split(",");
  // A range of letters can pass through punctuation.
  if (choices.length === 1) return /^\{\d+\.\.\d+(\.\.\d+)?\}$/.test(text) ? someNumber : anyText;
  return blur(choices.map((choice) => choice.replaceAll("*", someName) || someName));
}

function split(value: string): string {
  return value
    .replace(/[ \t\n]+/g, fieldBreak)
    .replace(/[*?]+/g, someNames)
    .replaceAll("[", anyText)
    .replaceAll(someNames, someName + fieldBreak + someName)
    .replaceAll(anyText, anyFields);
}

function valuesOfPart(part: WordPart, inquiry: Inquiry): readonly string[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [part.value];
    case "DoubleQuoted":
    case "LocaleString":
      return combine(part.parts, (child) => valuesOfPart(child, inquiry), anyFields);
    case "Glob":
    case "ExtendedGlob":
    case "BraceExpansion": {
      const inner = part.parts ?? [];
      textsOf({ value: "", parts: inner }, inquiry);
      return [inner.some(({ type }) => type.endsWith("Expansion") && type !== "BraceExpansion") ? anyText : part.text];
    }
    case "SimpleExpansion":
      return valuesOfParameter(part.text.replace(/^\$|\\\n/g, ""), undefined, inquiry);
    case "ParameterExpansion":
      return expandParameter(part, inquiry);
    case "CommandExpansion":
      // Bash 5.3 runs `${ …; }` in the current shell, and older ones read it differently.
      if (part.text.startsWith("${")) inquiry.object(unsupported(part.text.slice(0, 3)));
      return [inquiry.judgeScript(part.script, anyText)];
    case "ProcessSubstitution":
      inquiry.judgeScript(part.script, anyText);
      return [pipePath];
    case "ArithmeticExpansion":
      judgeArithmetic(part.expression, inquiry);
      return [someNumber];
    default:
      inquiry.object(unsupported((part as WordPart).type));
      return [anyText];
  }
}
