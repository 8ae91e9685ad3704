import { activityOf, buildWidget } from "../domain/plans/build-wording.ts";
import { addEffort } from "../domain/plans/state.ts";
import type { Line } from "../domain/text/line.ts";
import { todoWidget } from "../domain/todos/wording.ts";
import type { Clock } from "../ports/clock.ts";
import type { Ui } from "../ports/ui.ts";
import type { PlanMode } from "./phase/plan-mode.ts";
import type { Builder } from "./plan/builder.ts";
import type { PlanFiles } from "./plan/plan-files.ts";
import { inBackground } from "./shared/outcome.ts";
import type { TurnCoordinator } from "./shared/turn-coordinator.ts";
import type { Todos } from "./todos/todos.ts";

/** The status line and the widgets for the plan and the todos. They are drawn together, to stay within a few lines. */
export class Dashboard {
  private readonly shown = new Map<string, string | undefined>();
  private pending: Promise<void> | undefined;

  constructor(
    private readonly planMode: PlanMode,
    private readonly files: PlanFiles,
    private readonly builder: Builder,
    private readonly todos: Todos,
    private readonly turns: TurnCoordinator,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {
    for (const signal of [planMode.changed, builder.changed, todos.changed, turns.replied]) {
      signal.on(() => this.refresh());
    }
  }

  /** Many changes in one go are drawn once. */
  refresh(): void {
    if (this.pending || !this.ui.dialogs) return;
    this.pending = Promise.resolve().then(() => {
      this.pending = undefined;
      return this.draw();
    });
    inBackground(this.ui, this.pending);
  }

  async planLines(): Promise<Line[] | undefined> {
    const { path } = this.planMode.state;
    const copy = (): string | undefined => this.planMode.savedCopy(path ?? "")?.text;
    const title =
      path && this.planMode.state.phase !== "idle" ? (await this.files.describe(path, copy)).title : undefined;
    const { phase, build } = this.planMode.state;
    if (phase === "idle") return undefined;
    if (phase !== "building") {
      return [{ text: `Planning, read-only · ${title ?? "no plan saved yet (/planit:write)"}`, tone: "warning" }];
    }
    const run = build.result === "done" ? undefined : this.turns.currentRun;
    const spent = run
      ? addEffort(build.spent, { ...run, milliseconds: this.clock.now() - run.startedAt })
      : build.spent;
    return buildWidget(title ?? "", activityOf(build, this.builder.isRunning), this.builder.steps(), spent);
  }

  private async draw(): Promise<void> {
    const plan = await this.planLines();
    const { phase } = this.planMode.state;
    const steps = new Set(this.builder.steps());
    const others = this.todos.open.filter((todo) => !steps.has(todo));
    const todos = todoWidget(others)?.slice(0, phase === "building" ? 1 : undefined);
    const status = {
      idle: undefined,
      planning: "plan mode",
      building: this.planMode.unfinishedBuild ? "building" : "built",
    }[phase];
    if (this.differs("status", status)) this.ui.setStatus("planit", status);
    if (this.differs("planit", plan)) this.ui.setWidget("planit", plan);
    if (this.differs("todos", todos)) this.ui.setWidget("todos", todos);
  }

  private differs(name: string, content: unknown): boolean {
    const before = this.shown.get(name);
    this.shown.set(name, JSON.stringify(content));
    return this.shown.get(name) !== before;
  }
}
