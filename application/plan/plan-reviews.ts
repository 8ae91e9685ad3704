import type { BuildRequest } from "../../domain/plans/build-request.ts";
import { buildPreview } from "../../domain/plans/build-wording.ts";
import {
  changedIn,
  optionsOf,
  type PlanComment,
  type PlanReview,
  type ReviewChoice,
} from "../../domain/plans/review.ts";
import { approvalNote, revisionRequest } from "../../domain/plans/review-wording.ts";
import { isRefusal, type Refusal } from "../../domain/refusal.ts";
import { lines } from "../../domain/text/joined.ts";
import { counted } from "../../domain/text/plain-text.ts";
import type { Cancel } from "../../ports/clock.ts";
import type { Terminal, Ui } from "../../ports/ui.ts";
import type { TaskConfig } from "../catalog/task-config.ts";
import { outcomeOf } from "../jobs/job-outcome.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { inBackground, type Outcome, tell } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import { type BuildApproval, ways } from "./build-approval.ts";
import type { BuildDrafts, Handover } from "./build-drafts.ts";
import type { Builds, StartFresh } from "./builds.ts";
import type { PlanFiles } from "./plan-files.ts";
import { planReader } from "./plan-reader.ts";
import type { PlanVersions } from "./plan-versions.ts";
import type { Planning } from "./planning.ts";

/** What the user has set in the review of the plan at `path`, and not yet used. */
interface Kept {
  readonly path: string | undefined;
  readonly request: BuildRequest;
  readonly comments: readonly PlanComment[];
}

const waysOfChoices = { build: "auto", "build-fresh": "fresh", drive: "manual" } as const;

/** Shows the plan for approval. It holds no turn while it waits, so nothing else has to wait for it. */
export class PlanReviews {
  /** From the last command that came with one. */
  startFresh: StartFresh | undefined;
  private lastKept: Kept | undefined;
  private isShown = false;
  /** Another review was asked for while one was up. */
  private isWantedAgain = false;
  private withdrawOffer: Cancel | undefined;

  constructor(
    private readonly drafts: BuildDrafts,
    private readonly approval: BuildApproval,
    private readonly builds: Builds,
    private readonly planning: Planning,
    private readonly versions: PlanVersions,
    private readonly files: PlanFiles,
    private readonly planMode: PlanMode,
    private readonly config: TaskConfig,
    jobs: JobStore,
    private readonly turns: TurnCoordinator,
    private readonly ui: Ui,
  ) {
    for (const signal of [turns.runStarted, turns.calledOff, planMode.changed]) signal.on(() => this.withdraw());
    // Once a build has begun, what was set for it is the build's.
    jobs.recorded.on(({ job, event }) => {
      if (job.kind === "build" && "definition" in event) this.lastKept = undefined;
    });
  }

  /** Resolves when what the user chose in the terminal has ended. Other hosts get an offer, which is not waited for. */
  async open(): Promise<Outcome> {
    const { terminal } = this.ui;
    if (!terminal?.reviewPlan) return this.offer();
    this.isWantedAgain = this.isShown;
    if (this.isShown) return "done";
    this.isShown = true;
    const choice = await this.choose(terminal).finally(() => {
      this.isShown = false;
    });
    if (!choice || isRefusal(choice)) return choice ? tell(this.ui, choice) : "done";
    if (choice.kind === "keep-planning" || choice.kind === "edit") return this.keepPlanning();
    if (choice.kind === "revise") {
      this.lastKept = { ...this.kept, comments: [] };
      return this.planning.enter(revisionRequest(choice.comments));
    }
    return this.build(waysOfChoices[choice.kind]);
  }

  /** The request, filled in with what was set in the review. */
  completed(request: BuildRequest): BuildRequest {
    const { request: set, comments } = this.kept;
    const given = Object.entries(request).filter(([, value]) => value !== undefined);
    return { ...set, note: approvalNote({ note: set.note, comments }), ...Object.fromEntries(given) };
  }

  private keepPlanning(): Outcome {
    const { length } = this.kept.comments;
    const unsent = length > 0 && `What you have not sent (${counted(length, "comment")}) will go with the build.`;
    const still = "Still planning. Say what to change, or start with /planit:build.";
    return this.planMode.isPlanning ? tell(this.ui, lines(still, unsent)) : "done";
  }

  private get kept(): Kept {
    const { path } = this.planMode.state;
    return this.lastKept && this.lastKept.path === path ? this.lastKept : { path, request: {}, comments: [] };
  }

  private async build(how: BuildRequest["how"]): Promise<Outcome> {
    const { terminal } = this.ui;
    const isBehind = this.planMode.isPlanning && this.planMode.state.isBehind;
    const before = this.approval.reviewed?.definition.plan?.text;
    const isCurrent = !isBehind || (await this.approval.bringUpToDate());
    if (isCurrent !== true) return isCurrent ? tell(this.ui, isCurrent) : "done";
    if (await this.differsFrom(before)) return this.open();
    if (how === "fresh" && !this.startFresh && terminal) {
      terminal.fillEditor("/planit:build fresh");
      return tell(this.ui, "Only a command can open a fresh session. Press Enter to run it.");
    }
    return outcomeOf(this.ui, await this.builds.build(this.completed({ how }), this.startFresh));
  }

  /** Shows the review again after an edit, and if the plan has changed under it. */
  private async choose(terminal: Terminal, shownBefore?: string): Promise<ReviewChoice | Refusal | undefined> {
    const { path, phase } = this.planMode.state;
    const draft = await this.draft();
    if (isRefusal(draft)) return draft;
    const { latestRun } = this.turns;
    const isOutdated = (): boolean =>
      this.planMode.state.phase !== phase || (phase === "planning" && this.turns.latestRun !== latestRun);
    const review = { ...(await this.reviewOf(draft, shownBefore)), isOutdated };
    this.isWantedAgain = false;
    const choice = await terminal.reviewPlan?.(review, this.config.latest.markers);
    const { state } = this.planMode;
    if (!choice || state.phase !== phase) return undefined;
    this.approval.reviewed = draft;
    const request = { ...this.kept.request, ...changedIn(review, choice) };
    if (state.path === path) this.lastKept = { path, request, comments: choice.comments };
    if (choice.kind === "keep-planning" && isOutdated()) return this.isWantedAgain ? this.choose(terminal) : undefined;
    if (choice.kind === "edit") {
      const edited = await this.versions.edit();
      if (isRefusal(edited)) tell(this.ui, edited);
      return this.choose(terminal, edited === true ? review.text : shownBefore);
    }
    if (choice.kind === "keep-planning" || !(await this.differsFrom(review.text))) return choice;
    this.ui.notify("The plan has changed meanwhile. This is the new version.", "warning");
    return this.choose(terminal, review.text);
  }

  private async draft(): Promise<Handover | Refusal> {
    const plan = await this.versions.current();
    return isRefusal(plan) ? plan : this.drafts.draft(this.kept.request);
  }

  private async differsFrom(text: string | undefined): Promise<boolean> {
    const plan = await this.versions.current();
    return isRefusal(plan) || (await planReader()).changesBetween(text ?? "", plan.text) !== "";
  }

  private async reviewOf({ definition }: Handover, shownBefore: string | undefined): Promise<PlanReview> {
    const { writtenSteps, openQuestions, changesBetween } = await planReader();
    const { path = "", text = "" } = definition.plan ?? {};
    const before = shownBefore ?? (await this.files.backupTexts(path))[0] ?? this.drafts.earlier?.plan?.text;
    const { request, comments } = this.kept;
    return {
      title: definition.title,
      text,
      steps: (writtenSteps(text) ?? []).map((step) => ({ ...step, line: step.line + 1 })),
      openQuestions: openQuestions(text),
      diff: changesBetween(before ?? text, text) || undefined,
      canBuildFresh: true,
      check: definition.check?.command,
      options: optionsOf(definition.options),
      note: request.note,
      comments,
    };
  }

  /** It goes away by itself when the user does anything else. */
  private async offer(): Promise<Outcome> {
    const { dialogs } = this.ui;
    const { state } = this.planMode;
    const draft = dialogs && (await this.draft());
    if (isRefusal(draft)) return tell(this.ui, draft);
    if (!dialogs || !draft) return "done";
    const { openQuestions } = await this.reviewOf(draft, undefined);
    if (this.planMode.state !== state) return "done";
    const choices = ways.filter(([way]) => way !== "fresh" || this.startFresh);
    this.withdraw();
    const withdraw = dialogs.offer({
      title: lines(
        `Build "${draft.definition.title}"?`,
        buildPreview(draft.definition, draft.steps),
        ...openQuestions.map((question) => `Open question: ${question}`),
      ),
      options: [...choices.map(([, label]) => label), "Keep planning"],
      onEngaged: () => undefined,
      onChoice: (index) => {
        const [how] = choices[index ?? -1] ?? [];
        if (!how || this.planMode.state !== state) return;
        this.withdraw();
        this.approval.reviewed = draft;
        inBackground(this.ui, this.build(how));
      },
    });
    this.withdrawOffer = withdraw;
    return "done";
  }

  private withdraw(): void {
    this.withdrawOffer?.();
    this.withdrawOffer = undefined;
  }
}
