import * as v from "valibot";
import type { FileChange } from "../checkpoints/changes.ts";
import { lines, paragraphs } from "../text/joined.ts";
import { counted, oneLine } from "../text/plain-text.ts";
import { jobKinds } from "./definition.ts";
import type { Span } from "./state.ts";

const spanSchema = v.object({ from: v.string(), to: v.string() });

const looseWorkSchema = v.object({
  /** That of the job. A follow-up has none. */
  title: v.optional(v.string()),
  plan: v.optional(v.object({ path: v.string() })),
  spans: v.array(spanSchema),
});
export type LooseWork = v.InferOutput<typeof looseWorkSchema>;

/** Each event is the whole state. */
export const rewindsSchema = v.object({
  /** How many rewinds and undos there were, and what the model is to be told of the last. */
  count: v.number(),
  news: v.optional(v.string()),
  /** The last rewind: the files before and after it, and the job whose steps it reopened. */
  last: v.optional(
    v.object({ ...spanSchema.entries, paths: v.array(v.string()), job: v.optional(v.picklist(jobKinds)) }),
  ),
  /** The latest changes, if no job holds them: those of a timed follow-up, or of a job that another has replaced. */
  loose: v.optional(looseWorkSchema),
});
export type RewindState = v.InferOutput<typeof rewindsSchema>;

/** One entry for each file, however often it was changed. */
export function sumChanges<Change extends FileChange>(changes: readonly Change[]): Change[] {
  const byPath = new Map<string, Change>();
  for (const change of changes) {
    const earlier = byPath.get(change.path);
    byPath.set(change.path, earlier ? combined(earlier, change) : change);
  }
  return [...byPath.values()];
}

function combined<Change extends FileChange>(earlier: Change, later: Change): Change {
  const patch = "patch" in earlier && "patch" in later ? { patch: `${earlier.patch}\n${later.patch}` } : {};
  const status = later.status === "deleted" ? "deleted" : earlier.status;
  return { ...later, ...patch, status, added: earlier.added + later.added, removed: earlier.removed + later.removed };
}

/** Joins spans that follow each other without a gap. */
export function joinSpans(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (last?.to === span.from) joined[joined.length - 1] = { from: last.from, to: span.to };
    else joined.push(span);
  }
  return joined;
}

/** A stretch of the job's work, with the files that it changed, and those that others changed before the next. */
export interface Stretch {
  readonly from: string;
  readonly own: readonly string[];
  readonly foreign: readonly string[];
}

export interface RewindPlan {
  /** For each file, the checkpoint from just before the job first changed it. */
  readonly sources: ReadonlyMap<string, string>;
  readonly editedSince: readonly string[];
}

export function planRewind(stretches: readonly Stretch[]): RewindPlan {
  const sources = new Map<string, string>();
  const editedSince = new Set<string>();
  for (const { from, own, foreign } of stretches) {
    for (const path of own) if (!sources.has(path)) sources.set(path, from);
    for (const path of foreign) if (sources.has(path)) editedSince.add(path);
  }
  return { sources, editedSince: [...editedSince] };
}

const maxPathsNamed = 50;

function listed(heading: string, paths: readonly string[]): string | undefined {
  const more = paths.length > maxPathsNamed && `  and ${paths.length - maxPathsNamed} more`;
  const shown = paths.slice(0, maxPathsNamed).map((path) => `  ${oneLine(path)}`);
  return paths.length > 0 ? lines(heading, ...shown, more) : undefined;
}

/** What the user is asked to agree to. What they could lose comes first. */
export function describeRewind({ sources, editedSince }: RewindPlan, reopened: number): string {
  const others = [...sources.keys()].filter((path) => !editedSince.includes(path));
  return paragraphs(
    listed("You have edited these since, and those edits go too:", editedSince),
    listed("These files are put back as they were:", others),
    lines(
      sources.size === 0 ? "No file changes." : "Other files are left alone, and commits stay.",
      reopened > 0 && `${counted(reopened, "step")} will be open again.`,
    ),
  );
}

export function rewindNews(what: string, paths: readonly string[]): string {
  return paragraphs(
    `The user has ${what}. Commits were not touched.`,
    listed("These files differ from what you last saw of them, so read them again before you edit them:", paths),
  );
}
