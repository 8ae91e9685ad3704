import * as v from "valibot";
import { checkSchema } from "../checks/check.ts";
import { totalTokens, type Usage } from "../turns/usage.ts";

const buildSchema = v.object({
  /** Marks the todos that are this plan's steps. */
  key: v.string(),
  driver: v.picklist(["auto", "manual"]),
  /** The ids of the plan's own steps, in its order. Todos that are added during the build are not among them. */
  steps: v.array(v.string()),
  /** The fingerprint of the plan's text. */
  version: v.optional(v.string()),
  /** The steps of this version are unclear, and the model has yet to make todos of them. */
  awaitsTodos: v.optional(v.boolean()),
  check: v.optional(checkSchema),
  /** The command given with --check, which outranks the config's when the build is taken up again. */
  givenCheck: v.optional(v.string()),
  spent: v.object({ milliseconds: v.number(), tokens: v.number(), cost: v.number() }),
  result: v.optional(v.picklist(["done", "failed"])),
});
export type BuildState = v.InferOutput<typeof buildSchema>;

/** `path` is the plan's file. After a replan, planning remembers the build that it will go back to. */
export type PlanState =
  | { readonly phase: "idle" | "planning"; readonly path?: string; readonly build?: BuildState }
  | { readonly phase: "building"; readonly path?: string; readonly build: BuildState };

/** What a build's runs have taken so far. */
export type Effort = BuildState["spent"];

/** Manual until someone asks for more, so that nothing starts by itself. */
export function newBuild(key: string): BuildState {
  return { key, driver: "manual", steps: [], spent: { milliseconds: 0, tokens: 0, cost: 0 } };
}

export function addEffort({ milliseconds, tokens, cost }: Effort, run: { milliseconds: number; usage: Usage }): Effort {
  return {
    milliseconds: milliseconds + run.milliseconds,
    tokens: tokens + totalTokens(run.usage),
    cost: cost + run.usage.cost,
  };
}

/** The whole state, in the shape of pi-planit's entries, which have no `v`. The last one on the branch counts. */
const entrySchema = v.object({
  v: v.optional(v.literal(1)),
  phase: v.picklist(["idle", "planning", "building"]),
  planFilePath: v.nullish(v.string()),
  /** The text that was saved, so that a deleted file can be brought back. */
  planContent: v.nullish(v.string()),
  restoredTools: v.nullish(v.array(v.string())),
  build: v.optional(buildSchema),
});
export type PlanEntry = v.InferOutput<typeof entrySchema>;

export function entryOf({ phase, path = "", build }: PlanState, planContent?: string): PlanEntry {
  return { v: 1, phase, planFilePath: path, planContent, build };
}

export function readEntry(stored: unknown): PlanEntry | undefined {
  const result = v.safeParse(entrySchema, stored);
  return result.success ? result.output : undefined;
}

/** An unreadable last entry means planning, since that is the phase in which nothing can be harmed. */
export function restore(stored: readonly unknown[]): { readonly state: PlanState; readonly isDamaged: boolean } {
  const entry = readEntry(stored.findLast((candidate) => readEntry(candidate)));
  const isDamaged = stored.length > 0 && !readEntry(stored.at(-1));
  const path = entry?.planFilePath || undefined;
  const phase = isDamaged ? "planning" : (entry?.phase ?? "idle");
  if (phase !== "building") return { state: { phase, path, build: entry?.build }, isDamaged };
  const build = entry?.build ?? newBuild(path ?? "plan");
  return { state: { phase, path, build }, isDamaged };
}
