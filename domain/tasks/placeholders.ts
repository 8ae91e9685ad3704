import { paragraphs } from "../text/joined.ts";
import { counted, oneLine, plainText } from "../text/plain-text.ts";
import { type Change, type Facts, type Need, repoName } from "../workspace/facts.ts";
import { argumentPattern, argumentValue, splitArguments } from "./arguments.ts";
import { unpack } from "./expansion.ts";

/** What the user gave for this run of the task. */
export interface Inputs {
  /** The text after `--`. */
  readonly args?: string;
  /** The chosen commits, described. */
  readonly commits?: string;
}

interface Placeholder {
  readonly needs: readonly Need[];
  value(facts: Facts, inputs: Inputs): string | undefined;
}

const pattern = /\{\{\s*(\w+)\s*\}\}/g;
const templatePattern = new RegExp(`${pattern.source}|${argumentPattern.source}`, "g");

const placeholders = new Map<string, Placeholder>([
  ["cwd", { needs: [], value: (facts) => facts.cwd }],
  ["date", { needs: [], value: (facts) => facts.date }],
  ["branch", { needs: ["branch"], value: (facts) => facts.branch }],
  ["last_commit", { needs: ["lastSubject"], value: (facts) => facts.lastSubject }],
  ["user", { needs: ["userName"], value: (facts) => facts.userName }],
  ["repo", { needs: ["remoteUrl"], value: repoName }],
  ["files_changed", fileList(() => true, 20, ", ")],
  ["files_changed_count", { needs: ["changes"], value: (facts) => facts.changes?.length.toString() }],
  ["staged_files", fileList((change) => change.staged, 50, "\n")],
  ["unstaged_files", fileList((change) => change.unstaged, 50, "\n")],
  ["diff_stat", { needs: ["changes", "lineCounts"], value: diffStat }],
  ["selected_commits", { needs: [], value: (_facts, { commits = "none" }) => commits }],
  ["args", { needs: [], value: (_facts, { args = "" }) => args }],
]);

function keysIn(text: string): string[] {
  return [...text.matchAll(pattern)].map(([, key = ""]) => key.toLowerCase());
}

function keysOf(prompt: string): string[] {
  const { typed = "", body } = unpack(prompt);
  return [typed, body].flatMap(keysIn);
}

export function promptNeeds(prompt: string): Need[] {
  return keysOf(prompt).flatMap((key) => placeholders.get(key)?.needs ?? []);
}

export function takesCommits(prompt: string): boolean {
  return keysOf(prompt).includes("selected_commits");
}

/**
 * One pass, so a value that looks like a placeholder stays as it is. So does an unknown placeholder.
 * An input that the prompt has no place for is appended.
 */
export function renderPrompt(prompt: string, facts: Facts, inputs: Inputs = {}): string {
  const { typed, skill, body } = unpack(prompt);
  const fillWith =
    (given: Inputs) =>
    (written: string, key: string): string => {
      const placeholder = placeholders.get(key.toLowerCase());
      return placeholder ? (placeholder.value(facts, given) ?? "unknown") : written;
    };
  const fill = fillWith(inputs);
  const placesArgs = keysIn(body).includes("args") || (typed !== undefined && argumentPattern.test(body));
  const appended = paragraphs(
    inputs.commits && !takesCommits(prompt) && `Selected commits:\n${inputs.commits}`,
    !placesArgs && inputs.args,
  );
  if (typed === undefined) return plainText(paragraphs(skill, body.replace(pattern, fill), appended));

  // A template's arguments are what was typed after its name, and then the text after `--`.
  const call = keysIn(typed).includes("args") ? typed : `${typed} {{args}}`;
  const words = splitArguments(call.replace(pattern, (written) => written.replace(/\s/g, ""))).flatMap((word) =>
    word.toLowerCase() === "{{args}}" ? splitArguments(inputs.args ?? "") : word.replace(pattern, fill),
  );
  const fillOurs = fillWith(typed === "" ? inputs : { ...inputs, args: call.replace(pattern, fill).trim() });
  const filled = body.replace(templatePattern, (written, key: string | undefined) =>
    key === undefined ? argumentValue(written, words) : fillOurs(written, key),
  );
  return plainText(paragraphs(filled, appended));
}

function fileList(belongs: (change: Change) => boolean, cap: number, separator: string): Placeholder {
  return {
    needs: ["changes"],
    value({ changes }: Facts): string | undefined {
      if (!changes) return undefined;
      const files = changes.filter(belongs);
      const shown = files.slice(0, cap).map(({ path }) => oneLine(path));
      if (files.length > cap) shown.push(`and ${files.length - cap} more`);
      return shown.join(separator) || "none";
    },
  };
}

/** Worded as `git diff --shortstat` words it. */
function diffStat({ changes = [], lineCounts }: Facts): string {
  // The counts come without an index refresh, so they also name files that were only touched.
  const unstaged = new Set(changes.filter((change) => change.unstaged).map((change) => change.path));
  const counts = lineCounts.filter(({ path }) => unstaged.has(path));
  if (counts.length === 0) return "none";
  const added = counts.reduce((sum, count) => sum + count.added, 0);
  const removed = counts.reduce((sum, count) => sum + count.removed, 0);
  const parts = [`${counted(new Set(counts.map(({ path }) => path)).size, "file")} changed`];
  if (added > 0 || removed === 0) parts.push(`${counted(added, "insertion")}(+)`);
  if (removed > 0 || added === 0) parts.push(`${counted(removed, "deletion")}(-)`);
  return parts.join(", ");
}
