import type { Refusal } from "../domain/refusal.ts";
import { type RunOutcome, type TurnOwner, type TurnResult, turnOwners } from "../domain/turns/run.ts";
import type { Agent, AgentEvent } from "../ports/agent.ts";
import type { Cancel, Clock } from "../ports/clock.ts";

/** Called when the turn has come, and again if another run got in first, so that it always sees fresh facts. */
export type Prepare = () => Promise<string | Refusal>;

export interface Turn {
  send(prepare: Prepare): Promise<TurnResult>;
  /** Lets the user send the prompt: `offer` shows it, and the user's next run is the result. */
  handToUser(prepare: Prepare, offer: (prompt: string, onDeclined: () => void) => Cancel): Promise<TurnResult>;
}

interface Claim {
  readonly rank: number;
  withdrawn: boolean;
}

interface Run {
  readonly startedAt: number;
  readonly by: "us" | "user" | "other";
  outcome?: RunOutcome & { readonly milliseconds: number };
}

/** A busy agent with no run, such as one compacting on request, does not say when it is done. */
const busyPollMs = 50;

/**
 * The only sender to the agent. Features claim the next turn, and the strongest claim gets it once the agent is
 * free. An abort or an interruption withdraws every claim, so one Esc stops all that was lined up.
 */
export class TurnCoordinator {
  private claims: readonly Claim[] = [];
  private latestRun: Run | undefined;
  private readonly waiters = new Set<() => void>();
  private readonly runListeners: (() => void)[] = [];

  constructor(
    private readonly agent: Agent,
    private readonly clock: Clock,
  ) {
    agent.subscribe((event) => this.observe(event));
  }

  /** Claims the turn for as long as `work` lasts. */
  async claim<Result>(owner: TurnOwner, work: (turn: Turn) => Promise<Result>): Promise<Result> {
    const claim: Claim = { rank: turnOwners.indexOf(owner), withdrawn: false };
    this.claims = [...this.claims, claim].sort((a, b) => a.rank - b.rank);
    try {
      return await work({
        send: (prepare) => this.take(claim, prepare, (prompt) => this.send(prompt)),
        handToUser: (prepare, offer) =>
          this.take(claim, prepare, (prompt) => this.awaitUser(claim, (decline) => offer(prompt, decline))),
      });
    } finally {
      this.claims = this.claims.filter((other) => other !== claim);
      this.wake();
    }
  }

  isBusy(): boolean {
    return this.isRunning() || this.agent.isBusy();
  }

  onRunStart(listener: () => void): void {
    this.runListeners.push(listener);
  }

  /** Resolves when every claim's work has ended. */
  finished(): Promise<void> {
    return this.until(() => this.claims.length === 0);
  }

  private async take(
    claim: Claim,
    prepare: Prepare,
    deliver: (prompt: string) => Promise<TurnResult>,
  ): Promise<TurnResult> {
    const hasTurn = (): boolean => this.claims[0] === claim && !this.isBusy();
    while (true) {
      await this.until(() => claim.withdrawn || hasTurn());
      if (claim.withdrawn) return { kind: "withdrawn" };
      const runBefore = this.latestRun;
      const prompt = await prepare();
      const isStillOurs = !claim.withdrawn && hasTurn() && this.latestRun === runBefore;
      if (isStillOurs) return typeof prompt === "string" ? deliver(prompt) : prompt;
    }
  }

  private send(prompt: string): Promise<TurnResult> {
    const run = this.begin("us");
    this.agent.send(prompt);
    return this.resultOf(run);
  }

  private async awaitUser(claim: Claim, offer: (decline: () => void) => Cancel): Promise<TurnResult> {
    const runBefore = this.latestRun;
    const stopOffering = offer(() => this.withdraw([claim]));
    let userRun: Run | undefined;
    await this.until(() => {
      if (this.latestRun !== runBefore && this.latestRun?.by === "user") userRun = this.latestRun;
      return claim.withdrawn || userRun !== undefined;
    });
    stopOffering();
    return userRun ? this.resultOf(userRun) : { kind: "withdrawn" };
  }

  private async resultOf(run: Run): Promise<TurnResult> {
    while (!run.outcome) await this.until(() => run.outcome !== undefined);
    return run.outcome;
  }

  private observe(event: AgentEvent): void {
    if (event.kind === "started") this.begin(event.by);
    else if (event.kind === "interrupted") this.withdraw(this.claims);
    else {
      const run = this.latestRun;
      if (run) run.outcome ??= { ...event.outcome, milliseconds: this.clock.now() - run.startedAt };
      this.withdraw(event.outcome.kind === "aborted" ? this.claims : []);
    }
  }

  private begin(by: Run["by"]): Run {
    const run = { startedAt: this.clock.now(), by };
    this.latestRun = run;
    for (const listener of this.runListeners) listener();
    this.wake();
    return run;
  }

  private isRunning(): boolean {
    return this.latestRun !== undefined && this.latestRun.outcome === undefined;
  }

  private withdraw(claims: readonly Claim[]): void {
    for (const claim of claims) claim.withdrawn = true;
    this.wake();
  }

  private wake(): void {
    for (const waiter of [...this.waiters]) waiter();
  }

  /** The condition is checked in step with each event, so that no short-lived state is missed. */
  private until(condition: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      let cancelPoll: Cancel | undefined;
      const check = (): void => {
        cancelPoll?.();
        if (condition()) {
          this.waiters.delete(check);
          resolve();
        } else if (!this.isRunning() && this.agent.isBusy()) {
          cancelPoll = this.clock.after(busyPollMs, check);
        }
      };
      this.waiters.add(check);
      check();
    });
  }
}
