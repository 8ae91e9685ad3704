import { buildWidget, chainWidget } from "../domain/jobs/checklist.ts";
import { isFinished, type JobState } from "../domain/jobs/state.ts";
import type { Line } from "../domain/text/line.ts";
import { todoWidget } from "../domain/todos/wording.ts";
import type { Ui } from "../ports/ui.ts";
import type { TaskConfig } from "./catalog/task-config.ts";
import type { JobStore } from "./jobs/job-store.ts";
import type { PlanMode } from "./phase/plan-mode.ts";
import type { PlanFiles } from "./plan/plan-files.ts";
import { inBackground } from "./shared/outcome.ts";
import type { TurnCoordinator } from "./shared/turn-coordinator.ts";
import type { Todos } from "./todos/todos.ts";

/** The status line and the widgets for the plan, a chain and the todos. They are drawn together, to stay within a few lines. */
export class Dashboard {
  private readonly shown = new Map<string, string | undefined>();
  private pending: Promise<void> | undefined;
  /** A stopped chain's widget stays as a trace until the next prompt. */
  private showsChain = false;
  private unsentChain: JobState | undefined;

  constructor(
    private readonly planMode: PlanMode,
    private readonly files: PlanFiles,
    private readonly jobs: JobStore,
    private readonly todos: Todos,
    private readonly config: TaskConfig,
    turns: TurnCoordinator,
    private readonly ui: Ui,
  ) {
    for (const signal of [planMode.changed, todos.changed]) signal.on(() => this.refresh());
    jobs.recorded.on(({ job, event }) => {
      if (job.kind === "chain" && (event.kind === "started" || event.kind === "resumed")) this.showChain(undefined);
      this.refresh();
    });
    jobs.offered.on((job) => job.kind === "chain" && this.showChain(job));
    turns.runStarted.on(() => {
      if (!this.showsChain || !this.chain?.stop) return;
      this.showsChain = false;
      this.refresh();
    });
  }

  /** Many changes in one go are drawn once. */
  refresh(): void {
    if (this.pending || !(this.ui.dialogs || this.shown.size > 0 || this.showsChain)) return;
    this.pending = Promise.resolve().then(() => {
      this.pending = undefined;
      return this.draw();
    });
    inBackground(this.ui, this.pending);
  }

  async planLines(): Promise<Line[] | undefined> {
    const { path } = this.planMode.state;
    const copy = (): string | undefined => this.planMode.savedCopy(path ?? "")?.text;
    const title = path && this.planMode.isPlanning ? (await this.files.describe(path, copy)).title : undefined;
    if (this.planMode.isPlanning) {
      return [{ text: `Planning, read-only · ${title ?? "no plan saved yet"}`, tone: "warning" }];
    }
    const build = this.jobs.activeBuild;
    return build && buildWidget(build, this.config.latest.markers);
  }

  private get chain(): JobState | undefined {
    return this.unsentChain ?? this.jobs.jobs.chain;
  }

  private showChain(unsent: JobState | undefined): void {
    this.showsChain = true;
    this.unsentChain = unsent;
    this.refresh();
  }

  private async draw(): Promise<void> {
    const plan = await this.planLines();
    const { phase } = this.planMode.state;
    const build = this.jobs.activeBuild;
    const others = this.todos.open.filter((todo) => !build || todo.plan !== build.id);
    const todos = todoWidget(others)?.slice(0, phase === "building" ? 1 : undefined);
    const status = {
      idle: undefined,
      planning: "plan mode",
      building: build && isFinished(build) ? "built" : "building",
    };
    const shown = this.showsChain ? this.chain : undefined;
    const chain = shown && !isFinished(shown) ? chainWidget(shown, this.config.latest.markers) : undefined;
    if (this.differs("status", status[phase])) this.ui.setStatus("planit", status[phase]);
    if (this.differs("planit", plan)) this.ui.setWidget("planit", plan);
    if (this.differs("todos", todos)) this.ui.setWidget("todos", todos);
    if (this.differs("chain", chain)) this.ui.setWidget("do-always", chain, "below");
  }

  private differs(name: string, content: unknown): boolean {
    const before = this.shown.get(name);
    this.shown.set(name, JSON.stringify(content));
    return this.shown.get(name) !== before;
  }
}
