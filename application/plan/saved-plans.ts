import { isFinished } from "../../domain/jobs/state.ts";
import { planNamed, type SavedPlan } from "../../domain/plans/names.ts";
import { isMarkdownName, typedPath } from "../../domain/plans/paths.ts";
import type { Progress } from "../../domain/plans/plan-text.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { excerpt } from "../../domain/text/plain-text.ts";
import type { Ui } from "../../ports/ui.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { choose } from "../shared/choose.ts";
import { fail, type Outcome, tell } from "../shared/outcome.ts";
import type { Todos } from "../todos/todos.ts";
import type { BuildRecords } from "./build-records.ts";
import type { PlanFiles } from "./plan-files.ts";
import { planReader } from "./plan-reader.ts";

/** A new session looks no further back for a plan that someone else has begun to build. */
const newestLookedAt = 10;

interface PlanItem {
  readonly plan: SavedPlan;
  readonly label: string;
  readonly isDone: boolean;
}

/** The project's plans: finding one, opening it, putting it away and deleting it. */
export class SavedPlans {
  constructor(
    private readonly planMode: PlanMode,
    private readonly files: PlanFiles,
    private readonly records: BuildRecords,
    private readonly todos: Todos,
    private readonly jobs: JobStore,
    private readonly ui: Ui,
  ) {}

  /** An outcome means that no plan was opened. */
  async resume(typed: string): Promise<SavedPlan | Outcome> {
    const plan = await this.pick("resume", typed);
    if (typeof plan !== "string") this.open(plan.path);
    return plan;
  }

  /** Makes a Markdown file, or a saved plan of that name, the one to build. */
  async select(typed: string): Promise<Refusal | undefined> {
    const plan = await this.find(typed).catch((error: unknown) => refuse(`${messageOf(error)}.`));
    if (isRefusal(plan)) return plan;
    const { phase, path } = this.planMode.state;
    if (phase === "idle" || path !== plan.path) this.open(plan.path);
    return undefined;
  }

  async delete(typed: string): Promise<Outcome> {
    const plan = await this.pick("delete", typed);
    if (typeof plan === "string") return plan;
    const ending = await this.deleteIfConfirmed(plan.path);
    return tell(this.ui, this.ui.dialogs ? ending : refuse(ending));
  }

  /** Ends plan mode and drops the open steps. Returns what to tell the user. */
  async putAway(offersToDelete: boolean): Promise<string> {
    const { path, buildId } = this.planMode.state;
    this.planMode.set({ phase: "idle", path });
    if (this.jobs.jobs.build?.id === buildId) this.dropBuild();
    await this.records.change(path, { isOver: true });
    if (path === undefined || (await this.files.read(path).catch(() => "")) === undefined) return "Plan mode is off.";
    return `Plan mode is off. ${offersToDelete ? await this.deleteIfConfirmed(path) : `The plan stays at ${path}`}`;
  }

  /** A finished build stays on record, for its diff and its rewind. */
  dropBuild(): void {
    const { build } = this.jobs.jobs;
    if (!build || isFinished(build)) return;
    for (const step of build.steps) this.todos.closeIfOpen(step.id, "cancelled", "plan");
    this.jobs.handle(build).record({ kind: "dropped" });
  }

  /** One line on the latest build that another session left with steps open. */
  async mentionUnfinished(): Promise<void> {
    const records = await this.records.newest();
    const begun = records.flatMap(({ path, isOver }) => (isOver ? [] : path));
    const others = (await this.files.paths()).filter((path) => !records.some((record) => record.path === path));
    for (const path of [...begun, ...others.slice(0, newestLookedAt)]) {
      const progress = await this.progressOf(path);
      if (!progress || progress.done === progress.total || (progress.done === 0 && !begun.includes(path))) continue;
      const title = excerpt((await this.files.describe(path)).title, 30);
      const line = `Unfinished build: ${title} (${progress.done}/${progress.total}). /planit:resume opens it.`;
      if (this.planMode.state.path === undefined) this.ui.notify(line, "info");
      return;
    }
  }

  private open(path: string): void {
    const { build } = this.jobs.jobs;
    const { state } = this.planMode;
    const isSame = state.path === path;
    const ofJob = build?.plan?.path === path ? build.id : undefined;
    const buildId = ofJob ?? (isSame ? state.buildId : undefined);
    this.planMode.set({ phase: "planning", path, buildId, isBehind: isSame ? state.isBehind : undefined });
  }

  /** Returns a sentence on what became of the file. */
  private async deleteIfConfirmed(path: string): Promise<string> {
    if (!this.ui.dialogs) return `Kept ${path}, as there is no one to confirm its deletion in this mode.`;
    const { title } = await this.files.describe(path);
    const question = `Delete the plan "${title}" and its backups?`;
    if (!(await this.ui.dialogs.confirm(question, { format: "text", text: path }, { isRisky: true })))
      return `Kept ${path}`;
    await this.files.remove(path);
    await this.records.remove(path);
    const { state } = this.planMode;
    if (state.path === path) {
      this.planMode.set({ phase: state.phase === "planning" ? "planning" : "idle" });
      if (this.jobs.jobs.build?.id === state.buildId) this.dropBuild();
    }
    return `Deleted ${path}`;
  }

  /** Those in the plans' folders, and then the other files that were built or are open. */
  private async list(): Promise<SavedPlan[]> {
    const plans = await this.files.list();
    for (const { path } of [this.planMode.state, ...(await this.records.newest())]) {
      if (!path || plans.some((plan) => plan.path === path)) continue;
      if ((await this.files.read(path).catch(() => undefined)) !== undefined)
        plans.push(await this.files.describe(path));
    }
    return plans;
  }

  private async find(typed: string): Promise<SavedPlan | Refusal> {
    const name = typedPath(typed);
    const path = isMarkdownName(name) ? this.files.resolve(name) : undefined;
    const text = path && (await this.files.read(path));
    if (path && text !== undefined) return text.trim() ? this.files.describe(path) : refuse(`${path} is empty.`);
    const plan = planNamed(await this.list(), typed);
    return path && isRefusal(plan) ? refuse(`${path} does not exist. /planit:resume lists the saved plans.`) : plan;
  }

  private async progressOf(path: string): Promise<Progress | undefined> {
    const text = await this.files.read(path).catch(() => undefined);
    return text ? (await planReader()).progressOf(text) : undefined;
  }

  /** By number, name or path if one was typed, or else by asking. An outcome means that no plan was chosen. */
  private async pick(command: "resume" | "delete", typed: string): Promise<SavedPlan | Outcome> {
    if (typed.trim() !== "") {
      const plan = command === "resume" ? await this.find(typed) : planNamed(await this.list(), typed);
      return isRefusal(plan) ? tell(this.ui, plan) : plan;
    }
    const items = await Promise.all((await this.list()).map((plan) => this.itemOf(plan)));
    if (items.length === 0) return fail(this.ui, "This project has no saved plans. Start one with /planit.");
    if (this.ui.dialogs) {
      const title = `Choose a plan to ${command}`;
      const offered = command === "resume" ? items.toSorted((a, b) => Number(a.isDone) - Number(b.isDone)) : items;
      return (await choose(this.ui.dialogs, { title, items: offered, label: ({ label }) => label }))?.plan ?? "done";
    }
    const numbered = items.map(({ label }, index) => `${index + 1}. ${label}`);
    return tell(this.ui, `${numbered.join("\n")}\nUse /planit:${command} <number or name>.`);
  }

  private async itemOf(plan: SavedPlan): Promise<PlanItem> {
    const progress = await this.progressOf(plan.path);
    const label = `${plan.title}${progress ? ` · ${progress.done}/${progress.total}` : ""} (${plan.name})`;
    return { plan, label, isDone: progress !== undefined && progress.done === progress.total };
  }
}
