import { endsReply, findBlocks, withoutBlock } from "../replies/fenced-block.ts";

/** One question of a reply's `questions` block. */
export interface Question {
  readonly text: string;
  /** The recommended one first. Empty if the answer is to be typed. */
  readonly options: readonly { readonly label: string; readonly description?: string }[];
}

type Option = Question["options"][number];

interface Item {
  readonly indent: number;
  /** "none" is a line with no marker. */
  readonly marker: "number" | "other" | "none";
  readonly text: string;
}

/** Takes out the `questions` block, if an unquoted one ends the reply. Any other reply is all prose. */
export function splitQuestions(reply: string): { readonly prose: string; readonly questions: readonly Question[] } {
  const block = findBlocks(reply).at(-1);
  const isAsked =
    block &&
    /^questions?$/.test(block.tag) &&
    endsReply(reply, block) &&
    !reply.slice(block.start).trimStart().startsWith(">");
  const questions = isAsked ? questionsIn(block.body) : [];
  return { prose: block && questions.length > 0 ? withoutBlock(reply, block) : reply, questions };
}

function questionsIn(body: string): Question[] {
  const items = body
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "")
    .map(itemOf);
  // Models also leave the numbers out, or do not indent the options. The first question shows how it is written.
  const firstMarked = items.find(({ marker }) => marker !== "none");
  const first = firstMarked?.marker === "number" && !hasOwnOptions(items, firstMarked) ? firstMarked : items[0];
  if (!first) return [];
  const questions: { text: string[]; options: string[][] }[] = [];
  for (const { indent, marker, text } of items) {
    const current = questions.at(-1);
    if (marker === first.marker && indent <= first.indent + 1) questions.push({ text: [text], options: [] });
    else if (marker !== "none") current?.options.push([text]);
    else (current?.options.at(-1) ?? current?.text)?.push(text);
  }
  return questions.map(({ text, options }) => ({
    text: withoutBold(text.join(" ")),
    options: options.map((parts) => optionOf(parts.join(" "))),
  }));
}

/** Whether the line above the first number is itself a question, so that the numbers are its options. */
function hasOwnOptions(items: readonly Item[], firstNumbered: Item): boolean {
  return /[?？؟]$/.test(items[items.indexOf(firstNumbered) - 1]?.text ?? "");
}

function itemOf(line: string): Item {
  const written = line.trim();
  const indent = line.slice(0, line.indexOf(written)).replaceAll("\t", "    ").length;
  const [mark = "", number] =
    /^(?:((?:\*\*)?\p{Nd}{1,3}(?:[.)]\s|[、．）]))|(?:[-*+•]|[a-z][.)])\s)/iu.exec(written) ?? [];
  const text = (mark.startsWith("**") ? "**" : "") + written.slice(mark.length).trim();
  if (number) return { indent, marker: "number", text };
  return { indent, marker: mark ? "other" : "none", text };
}

/** A colon with no space after it, or one in code, is part of the label, as in `node:test` or a URL. */
function optionOf(written: string): Option {
  const text = withoutBold(written);
  const colon = text.replace(/`[^`]*`/g, (code) => "x".repeat(code.length)).search(/:(?:\s|$)|：/);
  if (colon <= 0) return { label: text };
  const label = text.slice(0, colon).trim();
  const description = text.slice(colon + 1).trim();
  return description ? { label, description } : { label };
}

/** Only at the start: elsewhere the stars may be a glob's. */
function withoutBold(text: string): string {
  return text.replace(/^\*\*([^*/][^*]*)\*\*/, "$1");
}
