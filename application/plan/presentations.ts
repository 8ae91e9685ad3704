import { isPlanCutOff, presentedPlan } from "../../domain/plans/presented.ts";
import { isRefusal, type Refusal } from "../../domain/refusal.ts";
import { lines } from "../../domain/text/joined.ts";
import { answersOf } from "../../domain/turns/run.ts";
import type { Ui } from "../../ports/ui.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { Questions } from "../questions/questions.ts";
import { fail, inBackground, type Outcome, tell } from "../shared/outcome.ts";
import type { EndedRun, Run } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { PlanFiles } from "./plan-files.ts";
import { planReader } from "./plan-reader.ts";
import type { PlanReviews } from "./plan-reviews.ts";
import { couldNotSave } from "./plan-writer.ts";

/** Saves the plan that a reply presents while planning, and opens its review. */
export class Presentations {
  private saving: Promise<Outcome> = Promise.resolve("done");
  /** The run that began while planning, and whether the user has sent a message into it. */
  private planned: { readonly run: Run; wasJoined: boolean } | undefined;

  constructor(
    private readonly planMode: PlanMode,
    private readonly files: PlanFiles,
    private readonly reviews: PlanReviews,
    private readonly questions: Questions,
    private readonly turns: TurnCoordinator,
    private readonly ui: Ui,
  ) {
    turns.runStarted.on((run) => {
      this.planned = planMode.isPlanning ? { run, wasJoined: false } : undefined;
      if (run.by === "typed" || run.by === "user") this.fallBehind();
    });
    turns.userSpoke.on((run) => {
      if (this.planned?.run === run) this.planned.wasJoined = true;
      this.fallBehind();
    });
    turns.runEnded.on((run) => this.hear(run));
  }

  /** Waits for a planning run that is under way, and for its plan to be saved. For a command that was typed ahead. */
  async settled(): Promise<Outcome> {
    if (this.planned && !this.planned.run.result) await this.turns.claim("build", (turn) => turn.ready());
    return this.saved();
  }

  /** How the saving of the last run's plan went. It is "done" if there was none. */
  saved(): Promise<Outcome> {
    return this.saving;
  }

  private fallBehind(): void {
    const { state } = this.planMode;
    if (state.phase === "planning" && state.path && !state.isBehind) this.planMode.set({ ...state, isBehind: true });
  }

  private hear(run: EndedRun): void {
    const earlier = this.saving;
    this.saving = earlier.then(() => "done");
    // The plan of a run that the user left plan mode in is still worth keeping, unless a build has begun.
    const isPlanning = this.planMode.isPlanning || (this.planned?.run === run && this.planMode.state.phase === "idle");
    if (!isPlanning || run.by === "plan write") return;
    const answers = answersOf(run.result);
    const index = answers.findLastIndex((answer) => presentedPlan(answer) || isPlanCutOff(answer));
    if (index < 0) return;
    const presented = presentedPlan(answers[index] ?? "");
    if (!presented) {
      this.saving = Promise.resolve(fail(this.ui, "The plan was cut off, so it was not saved. Ask for it again."));
      return;
    }
    const wasAnsweredAfter = this.planned?.wasJoined === true && index < answers.length - 1;
    this.saving = this.turns.claim("plan write", async () => {
      await earlier;
      const ending = await this.save(presented.plan).catch(couldNotSave);
      const hasMovedOn = this.turns.latestRun !== run;
      if (hasMovedOn || wasAnsweredAfter) this.fallBehind();
      const isReady = run.result.kind === "completed" && !hasMovedOn && !this.questions.areAskedIn(run);
      if (!isRefusal(ending) && isReady && this.planMode.isPlanning) inBackground(this.ui, this.reviews.open());
      return tell(this.ui, ending);
    });
  }

  private async save(presented: string): Promise<string | Refusal> {
    const { withProgressOf, changesBetween } = await planReader();
    const { path: open } = this.planMode.state;
    const before = open && (await this.files.read(open));
    const text = withProgressOf(before, `${presented}\n`);
    // If the file is written between the read and the swap, that version is the one to back up.
    if (open && text !== before && !(await this.files.replace(open, before, text))) return this.save(presented);
    const path = open ?? (await this.files.create(text, /^# +(.+)/m.exec(text)?.[1]?.trim().replace(/\s+/g, "-")));
    if (this.planMode.state.path === open) this.planMode.saved(path, text);
    const isUnattended = !this.ui.dialogs;
    return lines(
      isUnattended && before !== undefined && changesBetween(before, text),
      `Plan saved: ${path}`,
      isUnattended && "Nothing was built. /planit:build builds it.",
    );
  }
}
