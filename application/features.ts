import type { Conversation } from "./conversation.ts";
import type { Autoprompt } from "./follow-ups/autoprompt.ts";
import type { FollowUps } from "./follow-ups/follow-ups.ts";
import type { Overview } from "./overview.ts";
import type { PlanMode } from "./phase/plan-mode.ts";
import type { BuildCommand } from "./plan/build-command.ts";
import type { Builder } from "./plan/builder.ts";
import type { PlanCommands } from "./plan/plan-commands.ts";
import type { Tasks } from "./tasks/tasks.ts";
import type { Todos } from "./todos/todos.ts";

/** What a host calls. */
export interface Features {
  readonly conversation: Conversation;
  /** /do-always */
  readonly tasks: Tasks;
  /** /planit */
  readonly plan: PlanCommands;
  readonly planMode: Pick<PlanMode, "state" | "unfinishedBuild" | "toolsTakenByPlanit">;
  /** Where a build that was handed over from another session begins. */
  readonly builds: Pick<BuildCommand, "begin">;
  readonly builder: Pick<Builder, "isRunning">;
  /** /todos and the `todo` tool */
  readonly todos: Todos;
  /** /autoprompt */
  readonly autoprompt: Autoprompt;
  readonly followUps: Pick<FollowUps, "isOn" | "loops">;
  /** /cadence */
  readonly overview: Overview;
  /** Resolves when nothing of ours is running or waiting for a turn. */
  finished(): Promise<void>;
}
