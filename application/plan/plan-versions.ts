import { isFinished } from "../../domain/jobs/state.ts";
import { withPlanAt } from "../../domain/plans/mirror.ts";
import { typedPath } from "../../domain/plans/paths.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import { lines } from "../../domain/text/joined.ts";
import type { Ui } from "../../ports/ui.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { fail, type Outcome, tell } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { BuildRecords } from "./build-records.ts";
import type { PlanFiles } from "./plan-files.ts";
import { planReader } from "./plan-reader.ts";
import type { PlanWatch } from "./plan-watch.ts";

const noPlanYet = refuse("No plan written yet. Use /planit:write to create one first.");

interface Version {
  readonly text: string;
  readonly kind: "deleted plan" | "approved plan" | "previous version of the plan";
}

export function whyMissing(path: string, hasCopy: boolean): Refusal {
  if (!hasCopy) return refuse(`${path} does not exist. ${noPlanYet.reason}`);
  return refuse(`${path} is gone. /planit:undo brings back the version that was last saved or approved.`);
}

/** What the user does with the file of the plan that is open: edit it, undo a change, and move it. */
export class PlanVersions {
  constructor(
    private readonly planMode: PlanMode,
    private readonly files: PlanFiles,
    private readonly records: BuildRecords,
    private readonly watch: PlanWatch,
    private readonly jobs: JobStore,
    private readonly turns: TurnCoordinator,
    private readonly ui: Ui,
  ) {}

  async current(): Promise<{ readonly path: string; readonly text: string } | Refusal> {
    const { path } = this.planMode.state;
    if (!path) return noPlanYet;
    const text = await this.files.read(path);
    if (text !== undefined) return { path, text };
    return whyMissing(path, Boolean(this.planMode.savedCopy(path) ?? (await this.records.read(path))));
  }

  /** In the user's own editor. Says whether the plan has changed. */
  async edit(): Promise<boolean | Refusal> {
    const plan = await this.current();
    if (isRefusal(plan)) return plan;
    // The claim keeps a build or a follow-up from going on behind the editor.
    const problem = await this.turns.claim("user", async () => this.ui.terminal?.editFile(plan.path));
    const isChanged = (await this.files.read(plan.path)) !== plan.text;
    if (isChanged) await this.files.backUp(plan.path, plan.text);
    this.planMode.changed.emit();
    return problem ?? isChanged;
  }

  async undo(): Promise<Outcome> {
    const { path } = this.planMode.state;
    if (!path) return tell(this.ui, noPlanYet);
    const current = await this.files.read(path);
    const version = await this.versionBefore(path, current);
    if (!version) return fail(this.ui, "The plan has no backup to go back to. /cadence rewind takes back code.");
    const { text, kind } = version;
    const diff = (await planReader()).unifiedDiff(current ?? "", text);
    const question = `Bring back the ${kind}? This changes the plan's file, and no code.`;
    if (this.ui.dialogs && !(await this.ui.dialogs.confirm(question, { format: "diff", text: diff })))
      return tell(this.ui, "The plan stays as it is.");
    if ((await this.files.read(path)) !== current)
      return fail(this.ui, "The plan was edited meanwhile, so it stays as it is. Run /planit:undo again.");
    await (kind === "previous version of the plan" ? this.files.undo(path) : this.files.restore(path, text));
    await this.watch.rewrite();
    this.planMode.changed.emit();
    const scope = "The code and the build's ticks were not touched. /cadence rewind takes those back.";
    return tell(this.ui, lines(!this.ui.dialogs && diff, `Restored the ${kind}: ${path}`, scope));
  }

  async export(typed: string): Promise<Outcome> {
    if (typed.trim() === "") return fail(this.ui, "Say where the plan should go, as in /planit:export docs/plan.md");
    const plan = await this.current();
    if (isRefusal(plan)) return tell(this.ui, plan);
    const { build } = this.jobs.jobs;
    const isOfPlan = build?.plan?.path === plan.path;
    if (isOfPlan && !build.stop) return fail(this.ui, "The build is using the plan. Press Esc, and export it then.");
    const path = await this.files.move(plan.path, plan.text, this.files.resolve(typedPath(typed)));
    await this.records.change(plan.path, { path, wasClean: false });
    await this.records.remove(plan.path);
    this.planMode.set({ ...this.planMode.state, path });
    // A result that waits for review must stay as it is. Such a build reads the plan anew if it goes on.
    if (isOfPlan && !isFinished(build) && build.stop?.status !== "needs-review") {
      this.jobs.handle(build).record({ kind: "revised", definition: withPlanAt(build, path) });
    }
    return tell(this.ui, `Moved the plan to ${path}`);
  }

  /** The agent overwrites a file without a backup, so an approved text that is in none comes first. */
  private async versionBefore(path: string, current: string | undefined): Promise<Version | undefined> {
    const { changesBetween, withProgressOf } = await planReader();
    const { build } = this.jobs.jobs;
    const approved = build?.plan?.path === path ? build.plan.text : (await this.records.read(path))?.approved;
    const backups = await this.files.backupTexts(path);
    const saved =
      current === undefined && (this.planMode.isPlanning || !approved) && this.planMode.savedCopy(path)?.text;
    if (saved) return { text: saved, kind: "deleted plan" };
    const kept = current === undefined ? [] : [current, ...backups];
    if (approved && kept.every((text) => changesBetween(approved, text) !== "")) {
      return { text: build ? approved : withProgressOf(current, approved), kind: "approved plan" };
    }
    return backups[0] === undefined ? undefined : { text: backups[0], kind: "previous version of the plan" };
  }
}
