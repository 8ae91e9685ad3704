import {
  describeSpent,
  evolveSpent,
  type LoopEvent,
  loopEventSchema,
  nothingSpent,
  reasonOfCost,
  reasonToPause,
  type Spent,
} from "../../domain/loop/bounds.ts";
import { refuse } from "../../domain/refusal.ts";
import { isSettled, type TurnResult } from "../../domain/turns/run.ts";
import { totalTokens } from "../../domain/turns/usage.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import { evolving, Stream } from "../shared/stream.ts";
import type { Prepare, Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Workspace } from "../shared/workspace.ts";
import type { Todos } from "../todos/todos.ts";
import type { FollowUpSettingsFile } from "./follow-up-settings.ts";

/** Counts and bounds the turns that start by themselves, for follow-ups and builds alike. */
export class AutoTurns {
  private readonly stored: Stream<Spent, LoopEvent>;

  constructor(
    private readonly settings: FollowUpSettingsFile,
    private readonly workspace: Workspace,
    private readonly todos: Todos,
    turns: TurnCoordinator,
    session: SessionStore,
    ui: Ui,
  ) {
    this.stored = new Stream(evolving("cadence-loop", loopEventSchema, nothingSpent, evolveSpent), session, ui);
    turns.userSpoke.on(() => this.reset());
    turns.runStarted.on(({ by }) => by === "user" && this.reset());
  }

  /** The user has spoken, so the count starts again. */
  reset(): void {
    if (this.stored.state !== nothingSpent) this.stored.record({ kind: "user spoke" });
  }

  async reasonToPause(agentAsked: boolean): Promise<string | undefined> {
    return reasonToPause(this.stored.state, await this.settings.read(), agentAsked);
  }

  describeSpent(): string {
    return describeSpent(this.stored.state);
  }

  /** A build's first turn is the user's own, but its cost counts toward `maxCost`. */
  addCostOf(result: TurnResult): void {
    if (isSettled(result)) {
      this.stored.record({ kind: "opening turn", tokens: totalTokens(result.usage), cost: result.usage.cost });
    }
  }

  /** The same turn, for repairs: `retries` bounds their number, and `maxCost` holds for them too. */
  withinCost(turn: Turn): Turn {
    const send: Turn["send"] = async (prepare, options) => {
      const reason = reasonOfCost(this.stored.state, await this.settings.read());
      const result = reason ? refuse(reason) : await turn.send(prepare, options);
      this.addCostOf(result);
      return result;
    };
    return { ...turn, send };
  }

  /** Sends one automatic turn and records what it spent and achieved. Closing one of `freeSteps` makes it free. */
  async send(turn: Turn, prepare: Prepare, freeSteps: readonly string[] = []): Promise<TurnResult> {
    let before = "";
    const closed: string[] = [];
    const stopListening = this.todos.changed.on((event) => {
      if (event?.kind === "completed" || event?.kind === "cancelled") closed.push(event.id);
    });
    const result = await turn
      .send(async () => {
        // First, as it may be slow, and `prepare` has the last word.
        before = await this.workspace.contentVersion();
        return prepare();
      })
      .finally(stopListening);
    if (!isSettled(result)) return result;
    this.stored.record({
      kind: "automatic turn",
      tokens: totalTokens(result.usage),
      cost: result.usage.cost,
      madeProgress: closed.length > 0 || (await this.workspace.contentVersion()) !== before,
      isFree: closed.some((id) => freeSteps.includes(id)),
    });
    return result;
  }
}
