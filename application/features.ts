import type { Conversation } from "./conversation.ts";
import type { Autoprompt } from "./follow-ups/autoprompt.ts";
import type { FollowUps } from "./follow-ups/follow-ups.ts";
import type { JobCommands } from "./jobs/job-commands.ts";
import type { Overview } from "./overview.ts";
import type { PlanMode } from "./phase/plan-mode.ts";
import type { Builds } from "./plan/builds.ts";
import type { PlanCommands } from "./plan/plan-commands.ts";
import type { Tasks } from "./tasks/tasks.ts";
import type { TodoCommands } from "./todo-commands.ts";

/** What a host calls. */
export interface Features {
  readonly conversation: Conversation;
  /** /do-always */
  readonly tasks: Tasks;
  /** /planit */
  readonly plan: PlanCommands;
  readonly planMode: Pick<PlanMode, "state" | "toolsTakenByPlanit">;
  /** Where a build that was handed over from another session begins. */
  readonly builds: Pick<Builds, "takeOver">;
  /** Results, events, and what can be done with a job of any kind. */
  readonly jobs: Pick<
    JobCommands,
    "subscribe" | "result" | "go" | "skip" | "accept" | "changes" | "rewind" | "undoRewind"
  >;
  /** /todos and the `todo` tool */
  readonly todos: TodoCommands;
  /** /autoprompt */
  readonly autoprompt: Autoprompt;
  readonly followUps: Pick<FollowUps, "isOn" | "loops">;
  /** /cadence */
  readonly overview: Overview;
  /** Resolves when nothing of ours is running or waiting for a turn. */
  finished(): Promise<void>;
}
