import { type Knowledge, type News, standing } from "../../domain/briefing/briefing.ts";
import { cacheWarning } from "../../domain/follow-ups/cache.ts";
import {
  type Candidate,
  type LastOffer,
  lastOfferSchema,
  noOffer,
  splitFollowUps,
} from "../../domain/follow-ups/candidates.ts";
import { followUpInstructions, followUpsEnded } from "../../domain/follow-ups/instructions.ts";
import { withHistoryEntry } from "../../domain/follow-ups/settings.ts";
import { agentHasAsked } from "../../domain/loop/bounds.ts";
import { messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { counted, withoutFullStop } from "../../domain/text/plain-text.ts";
import { endsWithQuestion } from "../../domain/turns/question.ts";
import { answersOf, isSettled } from "../../domain/turns/run.ts";
import { verdictOf } from "../../domain/turns/verdict.ts";
import type { Clock } from "../../ports/clock.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { Briefing } from "../shared/briefing.ts";
import { inBackground, type Outcome, tell } from "../shared/outcome.ts";
import { latestOf, Stream } from "../shared/stream.ts";
import type { Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { AutoTurns } from "./auto-turns.ts";
import { type Chosen, countDown } from "./countdown.ts";
import type { FollowUpSettingsFile } from "./follow-up-settings.ts";

export const noOneToAsk = refuse("Follow-ups do not run in print or JSON mode.");

/** Offers what the model says comes next, and runs the first unless the user steps in or a bound is reached. */
export class FollowUps {
  /** Both last until Pi restarts or reloads. */
  isOn: boolean;
  loops = true;
  isOffering = false;
  /** The last reply's block is hidden, so its candidates are kept on the branch. */
  private readonly last: Stream<LastOffer, LastOffer>;
  private hasWarnedOfCache = false;

  constructor(
    private readonly settings: FollowUpSettingsFile,
    private readonly autoTurns: AutoTurns,
    private readonly planMode: PlanMode,
    private readonly turns: TurnCoordinator,
    briefing: Briefing,
    session: SessionStore,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {
    this.isOn = ui.terminal !== undefined;
    this.last = new Stream(latestOf("cadence-follow-ups", lastOfferSchema, noOffer), session, ui);
    briefing.add("follow-ups", (known) => this.instructions(known));
    planMode.changed.on(() => this.obstacle() && turns.withdrawFollowUps());
    turns.runEnded.on(({ result }) => {
      const { prose, candidates } = splitFollowUps(result.kind === "completed" ? (answersOf(result).at(-1) ?? "") : "");
      if (candidates.length > 0) this.last.record({ candidates, asksUser: endsWithQuestion(prose) });
      else if (this.last.state.candidates.length > 0) this.last.record(noOffer);
    });
    turns.onFreeRun("follow-up", ({ by }) => {
      const acts =
        this.isOn && !this.obstacle() && this.last.state.candidates.length > 0 && (this.loops || by !== "follow-up");
      if (acts) inBackground(ui, this.offer());
      return acts;
    });
  }

  /** Offers the last reply's candidates, and resolves when the chosen one has run. */
  async offer(): Promise<Outcome> {
    const { candidates } = this.last.state;
    const obstacle = this.obstacle();
    if (obstacle) return tell(this.ui, obstacle);
    if (candidates.length === 0 || this.turns.isBusy()) return tell(this.ui, "The last reply has no follow-ups.");
    return this.turns.claim("follow-up", async (turn) => {
      const chosen = await this.choose(turn, candidates);
      return chosen ? this.send(turn, chosen) : "done";
    });
  }

  obstacle(): Refusal | undefined {
    if (!this.ui.dialogs) return noOneToAsk;
    if (this.planMode.isPlanning) return refuse("Follow-ups rest while planning.");
    return this.planMode.isManualBuild || this.planMode.unfinishedBuild
      ? refuse("Follow-ups rest during a build.")
      : undefined;
  }

  private async choose(turn: Turn, candidates: readonly Candidate[]): Promise<Chosen | undefined> {
    const { clock, ui } = this;
    const pause = candidates[0]?.needsUser
      ? "the next step is yours to decide"
      : await this.autoTurns.reasonToPause(this.last.state.asksUser);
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
    const prepare = async (): Promise<string | Refusal> =>
      this.obstacle() ?? (byTimer && this.ui.terminal?.isUserBusy() ? refuse("The user is typing.") : text);
    const result = await (byTimer ? this.autoTurns.send(turn, prepare) : turn.send(prepare));
    if (!isSettled(result)) return "done";
    await this.remember(text, this.clock.now() - result.milliseconds);
    if (result.kind !== "completed") {
      this.tellPause(`the turn ${withoutFullStop(verdictOf(result).summary)}`);
      return "failed";
    }
    const warning = cacheWarning(result.usage);
    if (warning && !this.hasWarnedOfCache) this.ui.notify(warning, "warning");
    this.hasWarnedOfCache = warning !== undefined;
    if (byTimer && this.last.state.candidates.length === 0) {
      if (endsWithQuestion(result.reply)) this.tellPause(agentHasAsked);
      else this.ui.notify(`No follow-up is left. Spent: ${this.autoTurns.describeSpent()}.`, "info");
    }
    turn.passOn();
    return "done";
  }

  private async remember(text: string, sentAt: number): Promise<void> {
    const { date, time } = this.clock.localTime(sentAt);
    await this.settings
      .update(({ history }) => ({ history: withHistoryEntry(history, { at: `${date} ${time}`, text }) }))
      .catch((error: unknown) => this.ui.notify(`The follow-up history is not kept. ${messageOf(error)}`, "warning"));
  }

  private tellPause(reason: string): void {
    this.ui.notify(`Follow-ups are paused: ${reason}. Spent: ${this.autoTurns.describeSpent()}.`, "warning");
  }

  private async instructions(known: Knowledge): Promise<News | undefined> {
    if (this.obstacle()) return undefined;
    return standing(
      known,
      this.isOn ? followUpInstructions((await this.settings.read()).mode) : undefined,
      followUpsEnded,
    );
  }
}
