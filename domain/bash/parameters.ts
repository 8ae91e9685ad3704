import type { ParameterExpansionPart } from "unbash";
import { calculateWord } from "./arithmetic.ts";
import { type Inquiry, unsupported } from "./inquiry.ts";
import { anyFields, anyText, blur, fieldBreak, someNumber, twice } from "./unknowns.ts";
import { positional } from "./variables.ts";

type Operation<Type> = Extract<ParameterExpansionPart["operation"], { type: Type }>;

/** Each text that `$name` or `${name[index]}` may be. */
export function valuesOfParameter(name: string, index: string | undefined, { variables }: Inquiry): readonly string[] {
  const values = variables.valuesOf(/^(\d+|[@*])$/.test(name) ? positional : name);
  if (name === "*" || index === "*") return [anyText];
  return name === "@" || index === "@" ? [twice(blur(values)).join(fieldBreak)] : values;
}

/** Each text that a `${…}` may be. Judges the words inside it on the way. */
export function expandParameter(part: ParameterExpansionPart, inquiry: Inquiry): readonly string[] {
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
  return isList ? [anyFields] : results;
}

function operate(part: ParameterExpansionPart, values: readonly string[], inquiry: Inquiry): readonly string[] {
  const { operation, parameter, text } = part;
  switch (operation?.type) {
    case undefined:
      return values;
    case "Default":
      return [...values, ...fallbacks(parameter, operation, inquiry)];
    case "Remove":
      return [afterRemoval(values, operation, inquiry)];
    case "Replace":
      return [afterReplacement(values, operation, inquiry)];
    case "CaseModification":
      if (operation.operand !== undefined) inquiry.textsOf(operation.operand);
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

function fallbacks(parameter: string, { operator, operand }: Operation<"Default">, inquiry: Inquiry): string[] {
  const fallback = blur(inquiry.textsOf(operand));
  if (operator.endsWith("=")) inquiry.assign(parameter, [fallback]);
  return operator.endsWith("+") ? [fallback, ""] : [fallback];
}

/** A name stays a name when it loses its end, or its start up to a slash or dot. */
function afterRemoval(values: readonly string[], { operator, operand }: Operation<"Remove">, inquiry: Inquiry): string {
  const patterns = inquiry.textsOf(operand);
  return operator.startsWith("%") || patterns.every((pattern) => /[/.]$/.test(pattern)) ? blur(values) : anyText;
}

/** A replacement that is empty, or ends in punctuation, could bring a dash to the front of a name. */
function afterReplacement(values: readonly string[], operation: Operation<"Replace">, inquiry: Inquiry): string {
  inquiry.textsOf(operation.pattern);
  const replacements = inquiry.textsOf(operation.replacement);
  return replacements.every((replacement) => /\w$/.test(replacement)) ? blur([...values, ...replacements]) : anyText;
}
