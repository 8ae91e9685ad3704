import type { Language } from "./languages.ts";

/** Two views of one text, in which an index means the same place. */
export interface Source {
  /** With the comments blanked. */
  readonly code: string;
  /** With the strings filled in as well, so that nothing in them is taken for code. */
  readonly bare: string;
}

export function readSource(text: string, { lexer }: Language): Source {
  const blank = (comment: string): string => comment.replace(/[^\n]/g, " ");
  const fill = (string: string): string => (string.length < 2 ? string : `"${"_".repeat(string.length - 2)}"`);
  return {
    code: text.replace(lexer, (token, comment?: string) => (comment ? blank(token) : token)),
    bare: text.replace(lexer, (token, comment?: string) => (comment ? blank(token) : fill(token))),
  };
}

export function sliced({ code, bare }: Source, start: number, end: number): Source {
  return { code: code.slice(start, end), bare: bare.slice(start, end) };
}

export function joined(parts: readonly Source[]): Source {
  return { code: parts.map(({ code }) => code).join("\n"), bare: parts.map(({ bare }) => bare).join("\n") };
}

/** For the index of each opening bracket, the index after its partner. An unclosed one runs to the end. */
export function bracketEnds(bare: string): Map<number, number> {
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: bracket, index } of bare.matchAll(/[()[\]{}]/g)) {
    if ("([{".includes(bracket)) open.push(index);
    else ends.set(open.pop() ?? -1, index + 1);
  }
  for (const index of open) ends.set(index, bare.length);
  return ends;
}

/** For the start of each line, where the lines that are indented under it end. */
export function indentEnds(bare: string): Map<number, number> {
  const ends = new Map<number, number>();
  const open: { start: number; depth: number }[] = [];
  // A closing bracket at the margin, or a `rescue`, belongs to the line that opened it.
  for (const { 0: margin, index } of bare.matchAll(/^[ \t]*(?=[^\s)\]])(?!rescue\b|ensure\b)/gm)) {
    for (let top = open.at(-1); top && top.depth >= margin.length; top = open.at(-1)) {
      ends.set(top.start, index);
      open.pop();
    }
    open.push({ start: index, depth: margin.length });
  }
  for (const { start } of open) ends.set(start, bare.length);
  return ends;
}

/** The form in which code is compared: blind to spacing, the kind of quotes, and closing punctuation. */
export function compact(code: string): string {
  return code
    .replace(/[\s;]+/g, "")
    .replace(/['`]/g, '"')
    .replace(/,(?=[)\]}]|$)/g, "");
}

/** The lines that say something, in compact form. */
export function linesOf(code: string): string[] {
  return code
    .split("\n")
    .map(compact)
    .filter((line) => /[\p{L}\d]/u.test(line) && line !== "end");
}
