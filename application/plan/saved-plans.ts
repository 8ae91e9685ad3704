import { isFinished } from "../../domain/jobs/state.ts";
import { planNamed, type SavedPlan } from "../../domain/plans/names.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Ui } from "../../ports/ui.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { choose } from "../shared/choose.ts";
import { fail, type Outcome, tell } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Todos } from "../todos/todos.ts";
import type { PlanFiles } from "./plan-files.ts";

const noPlanYet = refuse("No plan written yet. Use /planit:write to create one first.");

/** What the user does with plan files: resume, review, undo and delete. */
export class SavedPlans {
  constructor(
    private readonly planMode: PlanMode,
    private readonly files: PlanFiles,
    private readonly todos: Todos,
    private readonly jobs: JobStore,
    private readonly turns: TurnCoordinator,
    private readonly ui: Ui,
  ) {}

  async resume(typed: string): Promise<Outcome> {
    const plan = await this.pick("resume", typed);
    if (typeof plan === "string") return plan;
    const { build } = this.jobs.jobs;
    const buildId = build?.plan?.path === plan.path ? build.id : undefined;
    this.planMode.set({ phase: "planning", path: plan.path, buildId });
    return tell(this.ui, `Planning "${plan.title}". Start it with /planit:build.`);
  }

  async delete(typed: string): Promise<Outcome> {
    const plan = await this.pick("delete", typed);
    if (typeof plan === "string") return plan;
    const ending = await this.deleteIfConfirmed(plan.path);
    return tell(this.ui, this.ui.dialogs ? ending : refuse(ending));
  }

  /** Ends plan mode, drops the open steps, and offers to delete the file. */
  async putAway(): Promise<string> {
    const { path, buildId } = this.planMode.state;
    this.planMode.set({ phase: "idle", path });
    this.dropBuild(buildId);
    const hasFile = path !== undefined && (await this.files.read(path).catch(() => "")) !== undefined;
    return `Plan mode is off.${hasFile ? ` ${await this.deleteIfConfirmed(path)}` : ""}`;
  }

  /** A finished build stays on record, for its diff and its rewind. */
  private dropBuild(id: string | undefined): void {
    const { build } = this.jobs.jobs;
    if (!build || build.id !== id || isFinished(build)) return;
    for (const step of build.steps) this.todos.closeIfOpen(step.id, "cancelled", "plan");
    this.jobs.handle(build).record({ kind: "dropped" });
  }

  /** Returns a sentence on what became of the file. */
  private async deleteIfConfirmed(path: string): Promise<string> {
    if (!this.ui.dialogs) return `Kept ${path}, as there is no one to confirm its deletion in this mode.`;
    const { title } = await this.files.describe(path);
    const question = `Delete the plan "${title}" and its backups?`;
    if (!(await this.ui.dialogs.confirm(question, { format: "text", text: path }, { isRisky: true })))
      return `Kept ${path}`;
    await this.files.remove(path);
    const { state } = this.planMode;
    if (state.path === path) {
      this.planMode.set({ phase: state.phase === "planning" ? "planning" : "idle" });
      this.dropBuild(state.buildId);
    }
    return `Deleted ${path}`;
  }

  async review(): Promise<Outcome> {
    const { path } = this.planMode.state;
    const before = path && (await this.files.read(path));
    if (!path || before === undefined) return tell(this.ui, path ? this.whyMissing(path) : noPlanYet);
    const { terminal } = this.ui;
    if (!terminal) return tell(this.ui, `${path}\n\n${before}`);
    // The claim keeps a build or a follow-up from going on behind the editor.
    const problem = await this.turns.claim("user", () => terminal.editFile(path));
    const after = await this.files.read(path);
    if (after !== before) await this.files.backUp(path, before);
    this.planMode.changed.emit();
    const news =
      after === before ? "The plan is unchanged." : "Plan updated. The agent gets it with your next message.";
    return tell(this.ui, problem ?? news);
  }

  async undo(): Promise<Outcome> {
    const { path } = this.planMode.state;
    if (!path) return tell(this.ui, noPlanYet);
    const copy = (await this.files.read(path)) === undefined ? this.planMode.savedCopy(path) : undefined;
    if (copy) await this.files.replace(path, undefined, copy.text);
    else if (!(await this.files.undo(path))) return fail(this.ui, "The plan has no backup to go back to.");
    this.planMode.changed.emit();
    return tell(this.ui, `Restored the ${copy ? "deleted plan" : "previous version of the plan"}: ${path}`);
  }

  whyMissing(path: string): Refusal {
    if (!this.planMode.savedCopy(path)) return refuse(`${path} does not exist. ${noPlanYet.reason}`);
    return refuse(`${path} is gone. /planit:undo brings back the version last saved from this session.`);
  }

  /** By number or name if one was typed, or else by asking. An outcome means that no plan was chosen. */
  private async pick(command: "resume" | "delete", typed: string): Promise<SavedPlan | Outcome> {
    const plans = await this.files.list();
    if (plans.length === 0) {
      return fail(this.ui, "This project has no saved plans. Write one with /planit:write.");
    }
    if (typed.trim() !== "") {
      const plan = planNamed(plans, typed);
      return isRefusal(plan) ? tell(this.ui, plan) : plan;
    }
    const label = ({ title, name }: SavedPlan): string => `${title} (${name})`;
    if (this.ui.dialogs) {
      return (await choose(this.ui.dialogs, { title: `Choose a plan to ${command}`, items: plans, label })) ?? "done";
    }
    const numbered = plans.map((plan, index) => `${index + 1}. ${label(plan)}`);
    return tell(this.ui, `${numbered.join("\n")}\nUse /planit:${command} <number or name>.`);
  }
}
