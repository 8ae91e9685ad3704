import type { ArithmeticExpression, ParameterExpansionPart, Word, WordPart } from "unbash";
import { calculate } from "./arithmetic.ts";
import { type Inquiry, unsupported } from "./inquiry.ts";
import { anyText, blur, someName, someNames, someNumber } from "./unknowns.ts";
import { positional } from "./variables.ts";

/** What a process substitution turns into. */
export const pipePath = "/dev/fd/63";

const maxVariants = 32;
const fieldBreak = "\uFDD4";
/** Keeps an empty quoted field from being dropped. */
const quoteMark = "\uFDD5";

type Expandable = Pick<Word, "value" | "parts">;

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

/** Two fields stand for any number of them. */
function twice(field: string): string[] {
  return [field, field];
}

export function fieldsOf({ value, parts }: Word, inquiry: Inquiry): string[][] {
  if (parts === undefined) return [[value]];
  const multiplies = parts.some(isPattern);
  return combine(parts, (part) => unquotedValues(part, inquiry), anyText + fieldBreak + anyText).map((text) =>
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
    .replaceAll(anyText, anyText + fieldBreak + anyText);
}

function valuesOfPart(part: WordPart, inquiry: Inquiry): readonly string[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [part.value];
    case "DoubleQuoted":
    case "LocaleString":
      return combine(part.parts, (child) => valuesOfPart(child, inquiry), anyText + fieldBreak + anyText);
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

function valuesOfParameter(name: string, index: string | undefined, { variables }: Inquiry): readonly string[] {
  const values = variables.valuesOf(/^(\d+|[@*])$/.test(name) ? positional : name);
  if (name === "*" || index === "*") return [anyText];
  return name === "@" || index === "@" ? [twice(blur(values)).join(fieldBreak)] : values;
}

function expandParameter(part: ParameterExpansionPart, inquiry: Inquiry): readonly string[] {
  const { parameter, prefix, index, operation } = part;
  const isWholeArray = index?.text === "@" || index?.text === "*";
  if (index !== undefined && !isWholeArray) calculateWord(index, inquiry);
  // `${!name}` evaluates the value as a name, subscript included.
  if (prefix === "!" && !(isWholeArray && operation === undefined)) inquiry.object(unsupported(part.text));
  const values = valuesOfParameter(parameter, index?.text, inquiry);
  const results = operate(part, values, inquiry);
  if (prefix === "#") return [someNumber];
  if (prefix === undefined && operation === undefined) return values;
  const isList = isWholeArray || parameter === "@" || prefix === "!";
  return isList ? [twice(anyText).join(fieldBreak)] : results;
}

function operate(part: ParameterExpansionPart, values: readonly string[], inquiry: Inquiry): readonly string[] {
  const { operation, parameter, text } = part;
  switch (operation?.type) {
    case undefined:
      return values;
    case "Default": {
      const fallback = blur(textsOf(operation.operand, inquiry));
      if (operation.operator.endsWith("=")) inquiry.assign(parameter, [fallback]);
      return [...values, fallback, ...(operation.operator.endsWith("+") ? [""] : [])];
    }
    case "Remove": {
      // A name stays a name when it loses its end, or its start up to a slash or dot.
      const patterns = textsOf(operation.operand, inquiry);
      const keepsKind = operation.operator.startsWith("%") || patterns.every((pattern) => /[/.]$/.test(pattern));
      return [keepsKind ? blur(values) : anyText];
    }
    case "Replace": {
      textsOf(operation.pattern, inquiry);
      const replacements = textsOf(operation.replacement, inquiry);
      return [
        replacements.every((replacement) => /\w$/.test(replacement)) ? blur([...values, ...replacements]) : anyText,
      ];
    }
    case "CaseModification":
      if (operation.operand !== undefined) textsOf(operation.operand, inquiry);
      return [blur(values)];
    case "Slice":
      calculateWord(operation.offset, inquiry);
      if (operation.length !== undefined) calculateWord(operation.length, inquiry);
      return [operation.offset.text === "0" ? blur(values) : anyText];
    default:
      // `@P` expands the value as a prompt, which runs the commands in it.
      if (!/@[QULu]\}$/.test(text) || operation?.type !== "Transform") inquiry.object(unsupported(text));
      return [anyText];
  }
}

export function calculateWord(word: Expandable, inquiry: Inquiry): void {
  for (const text of textsOf(word, inquiry)) calculate(text, inquiry);
}

export function judgeArithmetic(root: ArithmeticExpression | undefined, inquiry: Inquiry): void {
  const pending = root === undefined ? [] : [root];
  for (const node of pending) {
    switch (node.type) {
      case "ArithmeticBinary":
        if (/^([-+*/%&|^]|<<|>>)?=$/.test(node.operator)) assignNumber(node.left, inquiry);
        pending.push(node.left, node.right);
        break;
      case "ArithmeticUnary":
        if (node.operator === "++" || node.operator === "--") assignNumber(node.operand, inquiry);
        pending.push(node.operand);
        break;
      case "ArithmeticTernary":
        pending.push(node.test, node.consequent, node.alternate);
        break;
      case "ArithmeticGroup":
        pending.push(node.expression);
        break;
      case "ArithmeticCommandExpansion":
        calculate(inquiry.judgeScript(node.script, anyText), inquiry);
        break;
      case "ArithmeticWord":
        // The parser gives a lone `$name` no parts.
        calculateWord({ parts: node.parts, value: node.value.replace(/\$(?=[A-Za-z_])|\$[#?]/g, " ") }, inquiry);
        break;
      default:
        inquiry.object(unsupported((node as ArithmeticExpression).type));
    }
  }
}

function assignNumber(target: ArithmeticExpression, inquiry: Inquiry): void {
  inquiry.assign(target.type === "ArithmeticWord" ? target.value.replace(/\[.*/s, "") : "", [someNumber]);
}
