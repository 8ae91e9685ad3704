import { type Knowledge, type News, standingInstruction } from "../../domain/briefing/briefing.ts";
import { cacheWarning } from "../../domain/follow-ups/cache.ts";
import {
  type Candidate,
  type LastOffer,
  lastOfferSchema,
  noOffer,
  splitFollowUps,
} from "../../domain/follow-ups/candidates.ts";
import {
  followUpInstructions,
  followUpsEnded,
  refusedInTimersTurn,
  sentByTimer,
} from "../../domain/follow-ups/instructions.ts";
import { agentHasAsked } from "../../domain/limits/ledger.ts";
import { type Refusal, refuse } from "../../domain/refusal.ts";
import { counted, excerpt, withoutFullStop } from "../../domain/text/plain-text.ts";
import { endsWithQuestion } from "../../domain/turns/question.ts";
import { answersOf, isSettled, type TurnResult } from "../../domain/turns/run.ts";
import { verdictOf } from "../../domain/turns/verdict.ts";
import type { Clock } from "../../ports/clock.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Gate } from "../gate/gate.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { Briefing } from "../shared/briefing.ts";
import { inBackground, type Outcome, tell } from "../shared/outcome.ts";
import { latestOf, Stream } from "../shared/stream.ts";
import type { EndedRun, Run, Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { AutoTurns } from "./auto-turns.ts";
import { type Chosen, countDown } from "./countdown.ts";
import type { FollowUpHistory } from "./follow-up-history.ts";
import type { FollowUpSettingsFile } from "./follow-up-settings.ts";

export const noOneToAsk = refuse("Follow-ups do not run in print or JSON mode.");

/** Offers what the model says comes next, and runs the first unless the user steps in or a bound is reached. */
export class FollowUps {
  /** The user's switches, which last until Pi restarts or reloads. While `isOn` is unset, the settings decide. */
  isOn: boolean | undefined;
  loops = true;
  isOffering = false;
  /** The last reply's block is hidden, so its candidates are kept on the branch. */
  private readonly last: Stream<LastOffer, LastOffer>;
  /** The first call that the gate refused in the latest run of the timer's. */
  private refusal: { readonly run: Run; readonly pause: string } | undefined;
  private hasWarnedOfCache = false;

  constructor(
    private readonly settings: FollowUpSettingsFile,
    private readonly history: FollowUpHistory,
    gate: Gate,
    private readonly autoTurns: AutoTurns,
    private readonly planMode: PlanMode,
    private readonly jobs: JobStore,
    private readonly turns: TurnCoordinator,
    briefing: Briefing,
    session: SessionStore,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {
    this.last = new Stream(latestOf("cadence-follow-ups", lastOfferSchema, noOffer), session, ui);
    briefing.add("follow-ups", (known) => this.instructions(known));
    planMode.changed.on(() => this.obstacle() && turns.withdrawFollowUps());
    gate.refused.on((call) => {
      const run = turns.currentRun;
      if (run?.terms.byTimer && this.refusal?.run !== run) this.refusal = { run, pause: refusedInTimersTurn(call) };
    });
    turns.runEnded.on((run) => this.keepOffer(run));
    turns.onFreeRun("follow-up", ({ by }) => {
      const mayBeOn = this.isOn ?? ui.terminal !== undefined;
      const acts =
        mayBeOn && !this.obstacle() && this.last.state.candidates.length > 0 && (this.loops || by !== "follow-up");
      if (acts)
        inBackground(
          ui,
          this.offerIf(() => this.isActive()),
        );
      return acts;
    });
  }

  async isActive(): Promise<boolean> {
    return this.isOn ?? (this.ui.terminal !== undefined && (await this.settings.read()).enabled);
  }

  /** Offers the last reply's candidates, and resolves when the chosen one has run. */
  offer(): Promise<Outcome> {
    return this.offerIf(async () => true);
  }

  obstacle(): Refusal | undefined {
    if (!this.ui.dialogs) return noOneToAsk;
    if (this.planMode.isPlanning) return refuse("Follow-ups rest while planning.");
    return this.jobs.activeBuild?.isManual || this.jobs.unfinishedBuild
      ? refuse("Follow-ups rest during a build.")
      : undefined;
  }

  private keepOffer(run: EndedRun): void {
    const { result, terms } = run;
    const { prose, candidates } = splitFollowUps(result.kind === "completed" ? (answersOf(result).at(-1) ?? "") : "");
    const afterReadOnly = terms.readOnly ? "the task was read-only, so acting on it is yours to decide" : undefined;
    const pause = this.refusal?.run === run ? this.refusal.pause : afterReadOnly;
    if (candidates.length > 0) this.last.record({ candidates, asksUser: endsWithQuestion(prose), pause });
    else if (this.last.state.candidates.length > 0) this.last.record(noOffer);
  }

  private async offerIf(isWanted: () => Promise<boolean>): Promise<Outcome> {
    const { candidates } = this.last.state;
    const obstacle = this.obstacle();
    if (obstacle) return tell(this.ui, obstacle);
    if (candidates.length === 0 || this.turns.isBusy()) return tell(this.ui, "The last reply has no follow-ups.");
    return this.turns.claim("follow-up", async (turn) => {
      const chosen = (await isWanted()) && (await this.choose(turn, candidates));
      return chosen ? this.send(turn, chosen) : "done";
    });
  }

  private async choose(turn: Turn, candidates: readonly Candidate[]): Promise<Chosen | undefined> {
    const { clock, ui } = this;
    const pause =
      this.last.state.pause ??
      (candidates[0]?.needsUser
        ? "the next step is yours to decide"
        : await this.autoTurns.reasonToPause(this.last.state.asksUser));
    const seconds = pause ? undefined : (await this.settings.read()).timeoutSeconds;
    if (!(await turn.ready())) return undefined;
    if (pause) this.tellPause(pause);
    if (ui.terminal?.isUserBusy()) {
      ui.notify(`${counted(candidates.length, "follow-up")} on offer: /autoprompt now`, "info");
      return undefined;
    }
    this.isOffering = true;
    const chosen = await countDown(candidates, seconds, { turn, clock, ui });
    this.isOffering = false;
    return chosen;
  }

  private async send(turn: Turn, { text, byTimer }: Chosen): Promise<Outcome> {
    if (!byTimer) this.autoTurns.reset();
    this.refusal = undefined;
    const result = await (byTimer ? this.sendByTimer(turn, text) : turn.send(async () => this.obstacle() ?? text));
    if (!isSettled(result)) return "done";
    await this.history.add(text, this.clock.now() - result.milliseconds);
    const refused = this.refusalLeftUntold();
    if (result.kind !== "completed") {
      this.tellPause(refused ?? `the turn ${withoutFullStop(verdictOf(result).summary)}`);
      return "failed";
    }
    const warning = cacheWarning(result.usage);
    if (warning && !this.hasWarnedOfCache) this.ui.notify(warning, "warning");
    this.hasWarnedOfCache = warning !== undefined;
    if (refused) this.tellPause(refused);
    else if (byTimer && this.last.state.candidates.length === 0) {
      if (endsWithQuestion(result.reply)) this.tellPause(agentHasAsked);
      else this.ui.notify(`No follow-up is left. Spent: ${this.autoTurns.describeSpent()}.`, "info");
    }
    turn.passOn();
    return "done";
  }

  /** The run keeps these terms if the user joins it: what they add is no approval of what the timer sent. */
  private sendByTimer(turn: Turn, text: string): Promise<TurnResult> {
    const options = { terms: { byTimer: true }, caption: `Automatic follow-up: ${excerpt(text, 200)}` };
    return this.autoTurns.send(
      turn,
      async () =>
        this.obstacle() ?? (this.ui.terminal?.isUserBusy() ? refuse("The user is typing.") : sentByTimer(text)),
      options,
    );
  }

  /** If an offer comes next, it gives the reason for its pause itself. */
  private refusalLeftUntold(): string | undefined {
    const offerFollows = this.loops && this.isOn !== false && this.last.state.candidates.length > 0;
    return offerFollows ? undefined : this.refusal?.pause;
  }

  private tellPause(reason: string): void {
    this.ui.notify(`Follow-ups are paused: ${reason}. Spent: ${this.autoTurns.describeSpent()}.`, "warning");
  }

  private async instructions(known: Knowledge): Promise<News | undefined> {
    const run = this.turns.currentRun;
    // A Plan task asks for another block at the end of the reply.
    if (this.obstacle() || run?.by === "chain" || run?.terms.readOnly) return undefined;
    return standingInstruction(
      known,
      (await this.isActive()) ? followUpInstructions((await this.settings.read()).mode) : undefined,
      followUpsEnded,
    );
  }
}
