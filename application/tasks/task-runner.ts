import { checkOf, describeHistory } from "../../domain/checks/check.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Task } from "../../domain/tasks/task.ts";
import type { TurnResult } from "../../domain/turns/run.ts";
import { type Verdict, verdictOf } from "../../domain/turns/verdict.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Approvals } from "../catalog/approvals.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { Checks } from "../shared/checks.ts";
import type { ModelSwitch } from "../shared/model-switch.ts";
import type { Prepare, RunOptions, Turn } from "../shared/turn.ts";

/** Runs one task on its own terms (read-only, model, check), alone or as a step of a chain. */
export class TaskRunner {
  constructor(
    private readonly models: ModelSwitch,
    private readonly checks: Checks,
    private readonly approvals: Approvals,
    private readonly planMode: PlanMode,
    private readonly ui: Ui,
  ) {}

  /** All that can be found wrong before anything is sent. */
  async admit(tasks: readonly Task[]): Promise<Refusal | undefined> {
    for (const task of tasks) {
      const { name, invalidField } = task;
      if (invalidField) return refuse(`"${name}" cannot run until its "${invalidField}" is fixed in do-always.json.`);
      const model = this.models.resolve(task);
      if (isRefusal(model)) return refuse(`"${name}" cannot run. ${model.reason}`);
    }
    for (const { name, origin, check } of tasks) {
      const unapproved = origin === "project" && check !== undefined && (await this.approvals.require(name, check));
      if (unapproved) return unapproved;
    }
    return undefined;
  }

  /** With `viaEditor`, the user sends the prompt. The verdict takes in the check; the result is the first run's. */
  async run(
    turn: Turn,
    task: Task,
    prepare: Prepare,
    viaEditor: boolean,
  ): Promise<{ result: TurnResult; verdict: Verdict }> {
    const { terminal } = this.ui;
    const options = this.optionsFor(task);
    const result = await (terminal && viaEditor
      ? turn.handToUser(prepare, (prompt, onDeclined) => terminal.fillEditor(prompt, onDeclined), options)
      : turn.send(prepare, options));
    const verdict = verdictOf(result);
    const check = checkOf(task);
    if (!check || verdict.status !== "completed") return { result, verdict };

    const { status, summary, history } = await this.checks.verify(turn, check, options);
    const statuses = {
      passed: "completed",
      failed: "failed",
      stopped: this.planMode.isPlanning ? "skipped" : "aborted",
    } as const;
    return {
      result,
      verdict: {
        status: statuses[status],
        summary:
          status === "passed" ? `${verdict.summary}, and its check ${summary}` : `${status}: its check ${summary}`,
        reply: `${verdict.reply}\n\n${describeHistory(check, history)}`,
      },
    };
  }

  optionsFor(task: Task): RunOptions {
    const setUp = async (): Promise<() => Promise<void>> => {
      const wish = this.models.resolve(task);
      if (isRefusal(wish)) throw new Error(wish.reason);
      return this.models.borrow("task", wish);
    };
    const terms = { readOnly: task.readOnly, neverPushes: task.neverPushes };
    return { terms, setUp: task.model || task.thinking ? setUp : undefined };
  }
}
