import type { FileDiff } from "../../domain/checkpoints/changes.ts";
import type { JobEvent } from "../../domain/jobs/events.ts";
import { evolve } from "../../domain/jobs/evolve.ts";
import { paused, stopWithinTurn } from "../../domain/jobs/next.ts";
import { joinSpans } from "../../domain/jobs/rewind.ts";
import { type JobState, spansOf } from "../../domain/jobs/state.ts";
import { spentOn } from "../../domain/limits/ledger.ts";
import type { Limits } from "../../domain/limits/limits.ts";
import { Repeats } from "../../domain/limits/repeats.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { readFindings } from "../../domain/review/findings.ts";
import { diffTool, ReviewDiff } from "../../domain/review/review-diff.ts";
import { reviewInstructions, reviewPrompt } from "../../domain/review/review-prompt.ts";
import { paragraphs } from "../../domain/text/joined.ts";
import { excerpt, withoutFullStop } from "../../domain/text/plain-text.ts";
import { noUsage } from "../../domain/turns/usage.ts";
import { resetTimeOf } from "../../domain/turns/usage-limit.ts";
import type { Ports } from "../../ports/ports.ts";
import type { ReviewRequest } from "../../ports/reviewer.ts";
import type { JobFiles } from "../jobs/job-files.ts";
import type { JobRunner } from "../jobs/job-runner.ts";
import type { Job } from "../jobs/job-store.ts";
import type { PlanSettings } from "../plan/plan-settings.ts";
import type { Bounds } from "../shared/bounds.ts";
import type { ModelSwitch } from "../shared/model-switch.ts";
import type { Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Remarks } from "./remarks.ts";

type Supervision = Pick<ReviewRequest, "signal" | "spend" | "proceed">;

const maxFiles = 500;
const widget = "cadence-review";

/** Has a second model compare a build's changes with its plan. */
export class Reviews {
  constructor(
    runner: JobRunner,
    private readonly files: JobFiles,
    private readonly remarks: Remarks,
    private readonly settings: PlanSettings,
    private readonly models: ModelSwitch,
    private readonly bounds: Bounds,
    private readonly turns: TurnCoordinator,
    private readonly ports: Pick<Ports, "reviewer" | "checkpoints" | "tree" | "clock" | "ui">,
  ) {
    const others = runner.hooks.build;
    runner.hooks.build = {
      ...others,
      obstacle: async (job) => (await others?.obstacle?.(job)) ?? this.obstacle(job.state),
      review: (job, turn, { limits }) => this.review(job, turn, limits),
    };
  }

  /** A wrong `reviewModel` is said while the user is still there, and not when the night's work is done. */
  private async obstacle({ options, isUnderWay }: JobState): Promise<string | undefined> {
    if (!options?.review || isUnderWay) return undefined;
    const model = await this.model();
    if (isRefusal(model)) return model.reason;
    if (model) await this.bounds.warnIfUnpriced([model]);
    return undefined;
  }

  private async model(): Promise<string | Refusal | undefined> {
    const wish = this.models.resolve({ model: (await this.settings.read()).reviewModel });
    const { path } = this.settings.file;
    return isRefusal(wish) ? refuse(`"reviewModel" in ${path} cannot be used. ${wish.reason}`) : wish?.model;
  }

  /** A run that begins meanwhile may change the files. Then nothing is recorded, and the scheduler asks again. */
  private async review(job: Job, turn: Turn, limits: Limits): Promise<void> {
    const { ui } = this.ports;
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    const aborted = new Promise<undefined>((resolve) => (controller.signal.onabort = () => resolve(undefined)));
    const cancels = [turn.onWithdrawn(abort), this.turns.runStarted.on(abort)];
    const text = `A reviewer is comparing the changes with the plan. ${ui.terminal ? "Esc" : "/cadence stop"} stops it.`;
    ui.setWidget(widget, [{ text, tone: "accent" }]);
    const asked = this.ask(job.state, this.supervise(job, limits, controller)).catch((error) => this.failure(error));
    const event = await Promise.race([aborted, asked]);
    for (const cancel of cancels) cancel();
    ui.setWidget(widget, undefined);
    if (job.state.stop) return;
    if (turn.isWithdrawn())
      job.record({ kind: "stopped", stop: { ...paused("its review was stopped"), cause: "abort" } });
    else if (event && !controller.signal.aborted) job.record(event);
  }

  private supervise(job: Job, limits: Limits, controller: AbortController): Supervision {
    const repeats = new Repeats();
    const { signal } = controller;
    return {
      signal,
      spend: (usage) => job.record({ kind: "spent", ...spentOn({ ...noUsage, ...usage }, 1) }),
      proceed: (calls = []) => {
        if (signal.aborted) return false;
        const upToDate = evolve(job.state, { kind: "spent" }, this.ports.clock.now());
        const reason = stopWithinTurn(upToDate, limits)?.reason ?? repeats.count(calls, limits);
        if (reason === undefined) return true;
        if (!job.state.stop) job.record({ kind: "stopped", stop: paused(`in its review, ${reason}`) });
        controller.abort();
        return false;
      },
    };
  }

  /** A reply that cannot be used gets one more try. */
  private async ask(job: JobState, supervision: Supervision): Promise<JobEvent | undefined> {
    const { reviewer } = this.ports;
    if (!reviewer) return noReview("this host has no reviewer");
    const [model, changes] = await Promise.all([this.model(), this.changesOf(job)]);
    if (isRefusal(model)) return noReview(model.reason);
    if (isRefusal(changes)) return noReview(changes.reason);
    const attempt = async (warning?: string): Promise<string[] | Refusal | undefined> => {
      if (!supervision.proceed()) return undefined;
      const diff = new ReviewDiff(changes);
      const reply = await reviewer({
        ...supervision,
        instructions: reviewInstructions,
        prompt: paragraphs(reviewPrompt(job, diff, this.remarks.of(job.id)), warning),
        model,
        folder: await this.ports.checkpoints.root(),
        isIgnored: (path) => this.ports.tree.ignores(path),
        diffTool: { ...diffTool, run: (input) => diff.read(input) },
      });
      return readFindings(reply, diff.unread);
    };
    const first = await attempt();
    const findings = isRefusal(first) ? await attempt(`The last try was of no use, because ${first.reason}.`) : first;
    return isRefusal(findings) ? noReview(findings.reason) : findings && { kind: "reviewed", findings };
  }

  /** From the build's start to now, for the files that the build itself changed. */
  private async changesOf(job: JobState): Promise<FileDiff[] | Refusal> {
    const { origin, mark, steps, work } = job;
    const hasGap = [...steps.map((step) => step.work), work].some(({ checkpointProblem }) => checkpointProblem);
    if (!origin || !mark || hasGap) return refuse("without checkpoints, the build's changes are not known");
    const own = new Set((await this.files.changes(job, joinSpans(spansOf(job)))).map(({ path }) => path));
    if (own.size > maxFiles) return refuse(`the build changed ${own.size} files, and a review takes up to ${maxFiles}`);
    return (await this.ports.checkpoints.diff(origin, mark)).filter(({ path }) => own.has(path));
  }

  /** A usage limit is waited out, as one that the builder meets is. */
  private failure(error: unknown): JobEvent {
    const reason = excerpt(messageOf(error), 500);
    const resetsAt = resetTimeOf(messageOf(error), this.ports.clock.now());
    return resetsAt === undefined
      ? noReview(reason)
      : { kind: "turn ended", outcome: "failed", summary: `of the reviewer failed: ${reason}`, resetsAt };
  }
}

function noReview(problem: string): JobEvent {
  return { kind: "reviewed", findings: [], problem: `${withoutFullStop(problem)}.` };
}
