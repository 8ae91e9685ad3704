import type { FileDiff } from "../checkpoints/changes.ts";
import { isObject } from "../is-object.ts";
import { describeChange } from "../jobs/receipt.ts";
import { lines, paragraphs } from "../text/joined.ts";
import { oneLine } from "../text/plain-text.ts";

const maxSentCharacters = 80_000;
const pageCharacters = 40_000;
const generatedFile = /(?:\.lock|[-.]lock\.(?:json|yaml)|\.min\.(?:js|css)|\.map|(?:^|\/)go\.sum)$/i;

export const diffTool = {
  name: "diff",
  description: "Show the build's changes to one file. A long diff has several pages.",
  parameters: {
    type: "object",
    properties: { path: { type: "string" }, page: { type: "number" } },
    required: ["path"],
  },
} as const;

/** A build's changes as one reviewer gets them: what fits in the prompt, and the rest by file. */
export class ReviewDiff {
  private readonly texts = new Map<string, string>();
  private readonly sent = new Set<string>();
  /** The pages that the reviewer must still ask for. */
  private readonly owed = new Map<string, Set<number>>();

  constructor(private readonly files: readonly FileDiff[]) {
    let room = maxSentCharacters;
    for (const { path, patch, status } of files.toSorted((a, b) => a.patch.length - b.patch.length)) {
      const text = numbered(patch);
      this.texts.set(path, text);
      if (generatedFile.test(path)) continue;
      room -= text.length;
      if (room >= 0) this.sent.add(path);
      else if (status !== "deleted") this.owed.set(path, new Set(pagesOf(text)));
    }
  }

  /** The files whose changes the reviewer has not seen in full, and must. */
  get unread(): string[] {
    return [...this.owed].flatMap(([path, pages]) => (pages.size > 0 ? path : []));
  }

  forPrompt(): string {
    const listed = (heading: string, files: readonly FileDiff[]): string | false =>
      files.length > 0 && lines(heading, ...files.map((file) => `- ${describeChange(file)}`));
    const sent = this.files.filter(({ path }) => this.sent.has(path));
    const withheld = this.files.filter(({ path }) => !this.sent.has(path));
    return paragraphs(
      this.files.length === 0 && "The build changed no file.",
      sent.length > 0 && "The changes. Each number is the line's place in the file as it is now.",
      ...sent.map((file) => lines(`=== ${describeChange(file)}`, this.texts.get(file.path))),
      listed(
        "These changes are too long to send. Read every page of each with the diff tool before you answer:",
        withheld.filter(({ path }) => this.owed.has(path)),
      ),
      listed(
        "These are left out, as they are generated or deleted. The diff tool has them if you need them:",
        withheld.filter(({ path }) => !this.owed.has(path)),
      ),
    );
  }

  /** Answers a call of the diff tool. */
  read(input: unknown): string {
    const { path: given, page: wanted } = isObject(input) ? input : {};
    const path = [...this.texts.keys()].find((known) => [known, oneLine(known), `./${known}`].includes(String(given)));
    const text = path === undefined ? undefined : this.texts.get(path);
    if (path === undefined || text === undefined) return 'Give "path" as the list of changed files has it.';
    const pages = pagesOf(text);
    const page = Number(wanted ?? 1);
    if (!pages.includes(page)) return `Give "page" as a number from 1 to ${pages.length}.`;
    this.owed.get(path)?.delete(page);
    return lines(`Page ${page} of ${pages.length}`, text.slice((page - 1) * pageCharacters, page * pageCharacters));
  }
}

function pagesOf(text: string): number[] {
  return Array.from({ length: Math.max(1, Math.ceil(text.length / pageCharacters)) }, (_, index) => index + 1);
}

/** Models miscount lines from a hunk's header. The margin also keeps a file's text from passing for the prompt's. */
function numbered(patch: string): string {
  let next = 0;
  const withMargin = (line: string): string => {
    const [, start] = /^@@ -\S+ \+(\d+)/.exec(line) ?? [];
    if (start) next = Number(start);
    const isInFile = line.startsWith("+") || line.startsWith(" ");
    return `${(isInFile ? `${next++}` : "").padStart(5)} ${line}`;
  };
  return patch.replace(/\n$/, "").split("\n").map(withMargin).join("\n");
}
