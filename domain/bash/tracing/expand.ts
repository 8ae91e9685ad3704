import type { ParameterExpansionPart, ParsedScript, WordPart } from "unbash";
import { anyText, fieldBreak, isKnown, quoteMark, someName, someNumber } from "../unknowns.ts";

const maxVariants = 64;
const maxLength = 1_000_000;

export interface Context {
  readonly variables: ReadonlyMap<string, string>;
  /** Traces a substitution, and gives what it prints. */
  substitute(script: ParsedScript | undefined): string;
}

interface Expandable {
  readonly text: string;
  readonly value?: string;
  readonly parts?: readonly WordPart[] | undefined;
}

/** The arguments that a word becomes. Globs stay as they are written. */
export function fieldsOf(word: Expandable, context: Context): string[] {
  return variantsOf(word, context, true)
    .flatMap((text) => text.split(fieldBreak))
    .filter((field) => field !== "")
    .map((field) => field.replaceAll(quoteMark, ""));
}

/** The word where bash does not split it, as in an assignment. */
export function textOf(word: Expandable, context: Context): string {
  return variantsOf(word, context, false).join(" ").replaceAll(quoteMark, "");
}

function variantsOf({ text, value = text, parts }: Expandable, context: Context, splits: boolean): string[] {
  let variants = parts ? [""] : [value];
  for (const part of parts ?? []) {
    const isChoice = part.type === "BraceExpansion" && part.text.includes(",");
    const endings = isChoice ? choicesOf(part, context) : [splitIf(splits, part, partValue(part, context))];
    variants = variants.flatMap((start) => endings.map((ending) => start + ending));
    if (variants.length > maxVariants || (variants[0] ?? "").length > maxLength) variants = [anyText];
  }
  if (!text.startsWith("~")) return variants;
  const home = context.variables.get("HOME") ?? anyText;
  return variants.map((variant) => variant.replace(/^~([^/]*)/, (_all, user) => (user ? `${home}/../${user}` : home)));
}

function choicesOf(part: Expandable, context: Context): string[] {
  const text = part.text.includes("$") && part.parts ? textOf({ text: "", parts: part.parts }, context) : part.text;
  return text.replace(/^\{|\}$/g, "").split(",");
}

function splitIf(splits: boolean, { type }: WordPart, value: string): string {
  if (type.endsWith("Quoted")) return quoteMark + value;
  return splits && type.endsWith("Expansion") ? value.replace(/\s+/g, fieldBreak) : value;
}

function partValue(part: WordPart, context: Context): string {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.map((child) => partValue(child, context)).join("");
    case "SimpleExpansion":
      return context.variables.get(part.text.slice(1)) ?? anyText;
    case "ParameterExpansion":
      return parameterValue(part, context);
    case "CommandExpansion":
    case "ProcessSubstitution":
      return context.substitute(part.script).trim();
    case "ArithmeticExpansion":
      return someNumber;
    default:
      return part.text;
  }
}

function parameterValue({ parameter, prefix, operation }: ParameterExpansionPart, context: Context): string {
  const value = context.variables.get(parameter);
  if (prefix !== undefined) return prefix === "#" ? someNumber : anyText;
  if (operation === undefined) return value ?? anyText;
  if (operation.type === "Default") {
    const fallback = textOf(operation.operand, context);
    if (operation.operator.endsWith("?")) return value ?? anyText;
    return operation.operator.endsWith("+") ? fallback : value || fallback;
  }
  // A path that is trimmed or edited most likely stays in its folder.
  const isPath = value !== undefined && (isKnown(value) || !value.includes(anyText));
  return isPath ? value.slice(0, value.lastIndexOf("/") + 1) + someName : anyText;
}
