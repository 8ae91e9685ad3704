import * as v from "valibot";
import { checkSchema } from "../checks/check.ts";
import { fromStored } from "../stored.ts";
import type { Todo, TodoList } from "../todos/todos.ts";
import type { JobDefinition } from "./definition.ts";
import type { JobEvent, Stop, StoredJobEvent } from "./events.ts";

// Up to 0.2.0, a chain's place was kept in `cadence-chain`, and a build inside the `planit` entries.

const chainSchema = v.object({
  unfinished: v.nullable(
    v.object({
      steps: v.array(v.string()),
      completed: v.pipe(v.number(), v.integer(), v.minValue(0)),
      args: v.optional(v.string()),
      reportPath: v.optional(v.string()),
    }),
  ),
});

const buildSchema = v.object({
  build: v.object({
    key: v.string(),
    driver: v.picklist(["auto", "manual"]),
    steps: v.array(v.string()),
    awaitsTodos: v.optional(v.boolean()),
    check: v.optional(checkSchema),
    givenCheck: v.optional(v.string()),
    spent: v.object({ milliseconds: v.number(), tokens: v.number(), cost: v.number() }),
    result: v.optional(v.picklist(["done", "failed"])),
  }),
});
type OldBuild = v.InferOutput<typeof buildSchema>["build"];

const stoppedEarlier: Stop = { status: "paused", reason: "it was stopped earlier" };

function stored(definition: JobDefinition, events: readonly JobEvent[]): StoredJobEvent[] {
  const started: JobEvent = { kind: "started", definition };
  return [started, ...events].map((event) => ({ ...event, job: definition.kind, at: 0 }));
}

/** Its steps have only names, and get their prompts when the chain is resumed. */
export function upgradeChain(entries: readonly unknown[]): StoredJobEvent[] {
  const chain = entries.map((entry) => fromStored(chainSchema, entry)).findLast(Boolean)?.unfinished;
  if (!chain) return [];
  const { completed, args, reportPath } = chain;
  const steps = chain.steps.map((title, index) => ({
    id: `${index + 1}`,
    title,
    prompt: "",
    isDone: index < completed,
  }));
  const reported: JobEvent[] = reportPath ? [{ kind: "reported", path: reportPath }] : [];
  return stored({ id: "chain", kind: "chain", title: chain.steps.join(", "), steps, args }, [
    ...reported,
    { kind: "stopped", stop: stoppedEarlier },
  ]);
}

/** A build that pi-planit began has no record of its own. It is manual, so that nothing starts by itself. */
export function upgradeBuild(
  { id, path, title }: { readonly id: string; readonly path?: string; readonly title: string },
  entries: readonly unknown[],
  { byId }: TodoList,
): StoredJobEvent[] {
  const builds = entries.map((entry) => fromStored(buildSchema, entry)?.build);
  const build = builds.findLast((each) => each?.key === id);
  // Any other id is of a build that was cut off just before its start was stored.
  if (!build && id !== (path ?? "plan")) return [];
  const own = new Set(build?.steps);
  const isDropped = ({ status, closedBy }: Todo): boolean => status === "cancelled" && closedBy === "plan";
  const added = [...byId.values()].filter((todo) => todo.plan === id && !own.has(todo.id) && !isDropped(todo));
  const todos = [...[...own].flatMap((step) => byId.get(step) ?? []), ...added];
  const definition: JobDefinition = {
    id,
    kind: "build",
    title,
    steps: todos.map((todo) => ({ id: todo.id, title: todo.text, isAdded: !own.has(todo.id) })),
    check: build?.check,
    checkSource: build?.givenCheck === undefined ? undefined : "given",
    isManual: build?.driver !== "auto",
    leavesStepsToModel: build?.awaitsTodos,
    plan: path === undefined ? undefined : { path },
  };
  return stored(definition, [
    { kind: "prepared" },
    ...todos.flatMap(closureEvents),
    { kind: "spent", ...build?.spent },
    { kind: "stopped", stop: stopOf(build) },
  ]);
}

/** What these steps changed is not on record, so they count as done earlier. */
function closureEvents({ id, status, closedBy = "plan" }: Todo): JobEvent[] {
  if (status === "open") return [];
  return [
    { kind: "claimed", step: id, as: status, by: status === "completed" && closedBy === "model" ? "plan" : closedBy },
    { kind: "step ended", step: id, files: [] },
  ];
}

function stopOf(build: OldBuild | undefined): Stop {
  if (build?.result === "failed") return { status: "failed", reason: "its check failed" };
  if (build?.result !== "done") return stoppedEarlier;
  return build.check
    ? { status: "done", reason: "its check passed" }
    : { status: "unverified", reason: "it has no check" };
}
