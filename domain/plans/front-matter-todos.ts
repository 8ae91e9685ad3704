import type { Place } from "./outline.ts";

export interface FrontMatterTodo {
  readonly line: number;
  /** The line after its last. */
  readonly end: number;
  /** The column of its keys. */
  readonly indent: number;
  readonly content: string;
  /** The value of `status`, with any comment after it. */
  readonly status?: Place;
}

interface Field extends Place {
  readonly name: string;
  value: string;
}

/** The block list under `todos:`, as Cursor writes it. Undefined if there is a list that cannot be read. */
export function frontMatterTodos(frontMatter: readonly string[]): FrontMatterTodo[] | undefined {
  const key = frontMatter.findIndex((text) => /^todos:/.test(text));
  if (key < 0) return [];
  if (!/^todos:\s*(?:\[\]\s*)?(?:#.*)?$/.test(frontMatter[key] ?? "")) return undefined;
  const nextKey = frontMatter.findIndex((text, line) => line > key && /^\w/.test(text));
  const list = frontMatter.slice(0, nextKey < 0 ? undefined : nextKey);
  const dashes = list.flatMap((text, line) => {
    const indent = line > key ? /^ *- +/.exec(text)?.[0].length : undefined;
    return indent ? { line, indent } : [];
  });
  const starts = dashes.filter(({ indent }) => indent === dashes[0]?.indent);
  const todos = starts.map(({ line, indent }, at) => {
    const end = starts[at + 1]?.line ?? list.length;
    const fields = fieldsOf(list.slice(line, end), line, indent);
    const content = fields.find(({ name }) => name === "content") ?? fields.find(({ name }) => name === "title");
    const status = fields.find(({ name }) => name === "status");
    return { line, end, indent, status, content: scalarOf(content?.value.replace(/\s+/g, " ").trim() ?? "") };
  });
  return todos.every(({ content }) => content !== "") ? todos : undefined;
}

function fieldsOf(texts: readonly string[], firstLine: number, indent: number): Field[] {
  const fields: Field[] = [];
  for (const [at, text] of texts.entries()) {
    if (text.trimStart().startsWith("#")) continue;
    const [lead = "", name] = /^(\w+):(?:\s+|$)/.exec(text.slice(indent)) ?? [];
    const from = indent + lead.length;
    const value = text.slice(from).trimEnd();
    const last = fields.at(-1);
    if (name) fields.push({ name, value, line: firstLine + at, from, to: from + value.length });
    else if (last) last.value += ` ${text}`;
  }
  return fields;
}

function scalarOf(written: string): string {
  if (/^".*"$/.test(written))
    return written.slice(1, -1).replace(/\\(.)/g, (_, next) => (/[nt]/.test(next) ? " " : next));
  if (/^'.*'$/.test(written)) return written.slice(1, -1).replaceAll("''", "'");
  return written.replace(/^[|>][+-]?(?: |$)/, "");
}
