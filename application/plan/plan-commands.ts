import type { JobResult } from "../../domain/jobs/result.ts";
import { isPlanAction, type PlanAction } from "../../domain/plans/actions.ts";
import { type BuildRequest, parseBuildRequest } from "../../domain/plans/build-request.ts";
import { noEditor } from "../../domain/plans/review.ts";
import { isRefusal, messageOf, refuse } from "../../domain/refusal.ts";
import type { Ui } from "../../ports/ui.ts";
import { outcomeOf } from "../jobs/job-outcome.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { fail, type Outcome, tell } from "../shared/outcome.ts";
import { alreadyRunning, type Builds, type StartFresh } from "./builds.ts";
import type { PlanReviews } from "./plan-reviews.ts";
import type { PlanVersions } from "./plan-versions.ts";
import type { PlanWriter } from "./plan-writer.ts";
import type { Planning } from "./planning.ts";
import type { Presentations } from "./presentations.ts";
import type { SavedPlans } from "./saved-plans.ts";

/** /planit and its /planit:<action> commands. Each resolves when all that it started has ended, a presented plan's review aside. */
export class PlanCommands {
  constructor(
    private readonly planMode: PlanMode,
    private readonly planning: Planning,
    private readonly presentations: Presentations,
    private readonly reviews: PlanReviews,
    private readonly saved: SavedPlans,
    private readonly versions: PlanVersions,
    private readonly writer: PlanWriter,
    private readonly builds: Builds,
    private readonly jobs: Jobs,
    private readonly ui: Ui,
  ) {}

  /** An action's name on its own is that action. Any other text is a message to plan with. */
  command(typed: string, startFresh?: StartFresh): Promise<Outcome> {
    this.reviews.startFresh = startFresh ?? this.reviews.startFresh;
    const word = typed.trim().toLowerCase();
    return isPlanAction(word) ? this.action(word, "", startFresh) : this.plan(typed);
  }

  async action(action: PlanAction, typed: string, startFresh?: StartFresh): Promise<Outcome> {
    this.reviews.startFresh = startFresh ?? this.reviews.startFresh;
    const { phase } = this.planMode.state;
    if (phase !== "building" && (action === "finish" || action === "replan")) {
      const hint = phase === "idle" ? "/planit starts planning." : "You are planning.";
      return fail(this.ui, `/planit:${action} is for a build, and there is none. ${hint}`);
    }
    switch (action) {
      case "write":
        return this.writer.write(typed);
      case "build": {
        const request = parseBuildRequest(typed);
        const result = isRefusal(request) ? this.jobs.refuse("build", "", request) : this.build(request, startFresh);
        return outcomeOf(this.ui, await result);
      }
      case "replan":
        return this.afterSaving(this.planning.enter(typed), typed);
      case "exit":
      case "discard":
      case "finish":
        if (phase === "idle") return tell(this.ui, "Plan mode is already off.");
        return action === "exit" ? this.planning.exit() : tell(this.ui, await this.saved.putAway(action === "discard"));
      default:
        return this.onFile(action, typed).catch((error: unknown) =>
          fail(this.ui, `/planit:${action} failed: ${messageOf(error)}. Fix that and try again.`),
        );
    }
  }

  /** Builds the plan, or goes on with its build. Undefined if the user dismisses the question, or it builds fresh. */
  async build(request: BuildRequest = {}, startFresh?: StartFresh): Promise<JobResult | undefined> {
    // A build that is typed ahead is of the plan that is being written.
    const written = await this.writer.pending;
    if (
      written === "failed" ||
      ((await this.presentations.settled()) === "failed" && !this.planMode.state.path && !request.path)
    ) {
      return this.jobs.refuse("build", "", refuse("The plan was not saved, so the build did not start."));
    }
    const refusal =
      request.path && (this.jobs.isBusy("build") ? alreadyRunning : await this.saved.select(request.path));
    if (refusal) return this.jobs.refuse("build", "", refusal);
    return this.builds.build(this.reviews.completed(request), startFresh);
  }

  /** Enters planning, and sends the message if there is one. */
  plan(message: string): Promise<Outcome> {
    return this.afterSaving(this.planning.start(message), message);
  }

  /** Turns plan mode on or off. */
  toggle(): Promise<Outcome> {
    return this.planning.toggle();
  }

  /** For a session that has just begun: tells of a build that an earlier one left unfinished. */
  async mentionUnfinished(): Promise<void> {
    if (this.planMode.state.path === undefined) await this.saved.mentionUnfinished();
  }

  private async afterSaving(sending: Promise<Outcome>, message: string): Promise<Outcome> {
    const outcome = await sending;
    return outcome === "done" && message.trim() !== "" ? this.presentations.saved() : outcome;
  }

  private async onFile(action: "review" | "resume" | "undo" | "export" | "delete", typed: string): Promise<Outcome> {
    if (action === "review") return this.review();
    if (action === "delete") return this.saved.delete(typed);
    if (action === "resume") {
      const plan = await this.saved.resume(typed);
      if (typeof plan === "string") return plan;
      tell(this.ui, `Planning "${plan.title}". Start it with /planit:build.`);
      return this.ui.terminal?.reviewPlan ? this.reviews.open() : "done";
    }
    await this.presentations.settled();
    return this.versions[action](typed);
  }

  private async review(): Promise<Outcome> {
    const plan = await this.versions.current();
    if (isRefusal(plan)) return tell(this.ui, plan);
    if (!this.ui.terminal) return tell(this.ui, `${plan.path}\n\n${plan.text}`);
    const edited = await this.versions.edit();
    if (isRefusal(edited)) {
      if (edited.reason !== noEditor.reason) return tell(this.ui, edited);
      if (this.planMode.state.phase === "idle") await this.saved.select(plan.path);
      return this.reviews.open();
    }
    return tell(this.ui, edited ? "Plan updated. The agent gets it with your next message." : "The plan is unchanged.");
  }
}
