// A word is a string. Where its text is only known at run time, it holds one of these marks. They are Unicode
// noncharacters, so they concatenate like the text they stand for and never collide with it.

export const someNumber = "\uFDD0";
/** One path, hash or ref: it has no shell syntax in it and does not start with a dash. */
export const someName = "\uFDD1";
/** Any number of names, one to a line. */
export const someNames = "\uFDD2";
export const anyText = "\uFDD3";

/** Where bash splits a word into fields. */
export const fieldBreak = "\uFDD4";
/** Keeps an empty quoted field from being dropped. */
export const quoteMark = "\uFDD5";
export const anyFields = anyText + fieldBreak + anyText;

/** Two fields stand for any number of them. */
export function twice(field: string): string[] {
  return [field, field];
}

export function isKnown(word: string): boolean {
  return !/[\uFDD0-\uFDD3]/.test(word);
}

/** Whether a program could take the word for an option that cannot be read off it. Marks may stand for nothing. */
export function mayHideOption(word: string): boolean {
  return /^[\uFDD0-\uFDD2]*\uFDD3|^[\uFDD0-\uFDD2]+-/.test(word);
}

/** The narrowest mark that stands for every one of the words. */
export function blur(words: readonly string[]): string {
  if (words.every((word) => /^[\d\uFDD0]*$/.test(word))) return someNumber;
  if (words.some((word) => /[^\w./@~^:,+\uFDD0-\uFDD2-]|^[+-]|[./:]-/.test(word))) return anyText;
  return words.some((word) => word.includes(someNames)) ? someNames : someName;
}

/** The output of several commands together. */
export function mergeOutputs(lines: readonly string[]): string {
  if (lines.length === 1) return lines[0] ?? "";
  const printed = lines.filter((line) => line !== "");
  return printed.length > 1 ? repeated(blur(printed)) : (printed[0] ?? "");
}

export function oneLineOf(text: string): string {
  return text.replaceAll(someNames, someName);
}

export function repeated(text: string): string {
  return text.replaceAll(someName, someNames);
}

/** Columns are only where they seem to be up to the first stretch of unknown text. */
export function column(line: string, separator: string, number: number): string {
  const columns = line.split(separator).slice(0, number);
  const last = columns[number - 1];
  return last === undefined || columns.some((each) => each.includes(anyText)) ? anyText : last;
}

/** Words as a refusal quotes them. */
export function quoted(...words: readonly string[]): string {
  const text = words
    .join(" ")
    .replace(/[\uFDD0-\uFDD3]+/g, "…")
    .replace(/\s+/g, " ");
  return `\`${text.length > 80 ? `${text.slice(0, 79)}…` : text}\``;
}
