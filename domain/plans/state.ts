import * as v from "valibot";

/** `path` is the plan's file. After a replan or an exit, `buildId` still names the build to go back to. */
export interface PlanState {
  readonly phase: "idle" | "planning" | "building";
  readonly path?: string;
  readonly buildId?: string;
  /** The user has spoken since the plan was saved, so it may lack what they agreed on. */
  readonly isBehind?: true;
}

/** The whole state, in the shape of pi-planit's entries, which have no `v`. The last one on the branch counts. */
const entrySchema = v.object({
  v: v.optional(v.literal(1)),
  phase: v.picklist(["idle", "planning", "building"]),
  planFilePath: v.nullish(v.string()),
  /** The text that was saved, so that a deleted file can be brought back. */
  planContent: v.nullish(v.string()),
  restoredTools: v.nullish(v.array(v.string())),
  buildId: v.optional(v.string()),
  isBehind: v.optional(v.literal(true)),
  /** Up to 0.2.0 the build itself was kept here. */
  build: v.optional(v.object({ key: v.string() })),
});
export type PlanEntry = v.InferOutput<typeof entrySchema>;

export function entryOf({ phase, path = "", buildId, isBehind }: PlanState, planContent?: string): PlanEntry {
  return { v: 1, phase, planFilePath: path, planContent, buildId, isBehind };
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
  // A build that pi-planit began has no id.
  const buildId = entry?.buildId ?? entry?.build?.key ?? (phase === "building" ? (path ?? "plan") : undefined);
  return { state: { phase, path, buildId, isBehind: entry?.isBehind }, isDamaged };
}
