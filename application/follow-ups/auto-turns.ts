import {
  agentHasAsked,
  boundReached,
  charge,
  emptyLedger,
  type Ledger,
  turnsUsedUp,
} from "../../domain/limits/ledger.ts";
import { evolveLoop, type LoopEvent, loopEventSchema } from "../../domain/limits/loop.ts";
import { Repeats } from "../../domain/limits/repeats.ts";
import { counted } from "../../domain/text/plain-text.ts";
import { isSettled, type TurnResult } from "../../domain/turns/run.ts";
import { formatSpending } from "../../domain/turns/usage.ts";
import type { Checkpoints } from "../../ports/checkpoints.ts";
import type { Clock } from "../../ports/clock.ts";
import type { GitHistory } from "../../ports/git.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Rewinds } from "../jobs/rewinds.ts";
import type { Bounds } from "../shared/bounds.ts";
import { evolving, Stream } from "../shared/stream.ts";
import type { Prepare, RunOptions, Turn, Watcher } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Todos } from "../todos/todos.ts";

/** Counts and bounds the turns that a countdown starts. */
export class AutoTurns {
  private readonly stored: Stream<Ledger, LoopEvent>;

  constructor(
    private readonly bounds: Bounds,
    private readonly checkpoints: Checkpoints,
    private readonly rewinds: Rewinds,
    private readonly history: GitHistory,
    private readonly todos: Todos,
    turns: TurnCoordinator,
    session: SessionStore,
    private readonly clock: Clock,
    ui: Ui,
  ) {
    this.stored = new Stream(evolving("cadence-loop", loopEventSchema, emptyLedger, evolveLoop), session, ui);
    turns.userSpoke.on(() => this.reset());
    turns.runStarted.on(({ by }) => (by === "user" || by === "typed") && this.reset());
  }

  /** The user has spoken, so the count starts again. */
  reset(): void {
    if (this.stored.state !== emptyLedger) this.stored.record({ kind: "user spoke" });
  }

  async reasonToPause(agentAsked: boolean): Promise<string | undefined> {
    if (agentAsked) return agentHasAsked;
    const limits = await this.bounds.read();
    await this.bounds.warnIfUnpriced();
    return turnsUsedUp(this.stored.state, limits) ?? boundReached({ ...this.stored.state, stepRequests: 0 }, limits);
  }

  describeSpent(): string {
    const { turns, spent } = this.stored.state;
    return `${counted(turns, "automatic turn")}, ${formatSpending(spent)}`;
  }

  /** Sends one automatic turn between two checkpoints, and records what it spent and achieved. */
  async send(turn: Turn, prepare: Prepare, options: RunOptions = {}): Promise<TurnResult> {
    let before: Snapshot = {};
    let closedTodo = false;
    const stopListening = this.todos.changed.on((event) => {
      closedTodo ||= event?.kind === "completed" || event?.kind === "cancelled";
    });
    const prepareAfterSnapshot: Prepare = async () => {
      // First, as it may be slow, and `prepare` has the last word.
      before = await this.snapshot();
      return prepare();
    };
    const watcher = await this.watcher();
    const result = await turn.send(prepareAfterSnapshot, { ...options, watcher }).finally(stopListening);
    if (!isSettled(result)) return result;
    const after = await this.snapshot();
    const madeProgress = closedTodo || after.checkpoint !== before.checkpoint || after.head !== before.head;
    this.stored.record({ kind: "automatic turn", madeProgress });
    this.rewinds.noteFollowUp(before.checkpoint, after.checkpoint);
    return result;
  }

  private async watcher(): Promise<Watcher> {
    const { clock } = this;
    const limits = await this.bounds.read();
    const repeats = new Repeats();
    let chargedUntil = 0;
    const lap = (): number => {
      const since = chargedUntil;
      chargedUntil = clock.now();
      return chargedUntil - since;
    };
    return {
      started: lap,
      spent: (spent) => this.stored.record({ kind: "spent", ...spent, milliseconds: lap() }),
      reasonToStop: (calls) =>
        boundReached(charge(this.stored.state, { milliseconds: clock.now() - chargedUntil }), limits) ??
        repeats.count(calls, limits),
    };
  }

  private async snapshot(): Promise<Snapshot> {
    const [checkpoint, commits] = await Promise.all([
      this.checkpoints.take().catch(() => undefined),
      this.history.commits({ count: 1 }).catch(() => []),
    ]);
    return { checkpoint: checkpoint?.id, head: commits[0]?.hash };
  }
}

/** What cannot be read counts as unchanged, which only makes the loop pause sooner. */
interface Snapshot {
  readonly checkpoint?: string;
  readonly head?: string;
}
