import { spentOn } from "../../domain/limits/ledger.ts";
import { messageOf } from "../../domain/refusal.ts";
import { Signal } from "../../domain/signal.ts";
import {
  type EndedCall,
  type RunOutcome,
  type TurnOwner,
  type TurnResult,
  turnOwners,
} from "../../domain/turns/run.ts";
import { addUsage, noUsage, type RequestUsage, type Usage } from "../../domain/turns/usage.ts";
import type { Agent, AgentEvent } from "../../ports/agent.ts";
import type { Cancel, Clock } from "../../ports/clock.ts";
import type { EndedRun, Prepare, Run, RunOptions, Turn } from "./turn.ts";

interface Claim {
  readonly owner: TurnOwner;
  readonly withdrawal: Signal;
  isWithdrawn: boolean;
  /** Set while the prompt sits in the user's editor. Meanwhile the claim holds no one else up. */
  takeUserMessage?: (run: Run, divert?: () => string) => void;
  lastRun?: Run;
  passesOn?: boolean;
}

/** A busy agent with no run, such as one compacting on request, does not say when it is done. */
const busyPollMs = 50;

/**
 * The only sender to the agent. Features claim the next turn, and the strongest claim gets it once the agent is
 * free. An abort or an interruption withdraws every claim, so one Esc stops all that was lined up.
 */
export class TurnCoordinator {
  latestRun: Run | undefined;
  readonly runStarted = new Signal<Run>();
  readonly replied = new Signal<RequestUsage>();
  readonly runEnded = new Signal<EndedRun>();
  /** The user typed a message, other than a task from the editor, which began this run or joined it. */
  readonly userSpoke = new Signal<Run>();
  /** All that was lined up has been called off. "interrupted" is the user's Esc while the agent is idle. */
  readonly calledOff = new Signal<"stopped" | "interrupted" | "aborted" | "closed">();
  private readonly changed = new Signal();
  private readonly freeRunHandlers = new Map<TurnOwner, (run: EndedRun) => boolean>();
  private claims: readonly Claim[] = [];
  private isClosed = false;

  constructor(
    private readonly agent: Agent,
    private readonly clock: Clock,
  ) {
    agent.subscribe((event) => this.observe(event));
  }

  get currentRun(): Run | undefined {
    return this.latestRun?.result ? undefined : this.latestRun;
  }

  /** Who sends next, if anyone is waiting to. */
  get nextOwner(): TurnOwner | undefined {
    return this.activeClaim()?.owner;
  }

  isBusy(): boolean {
    return this.currentRun !== undefined || this.agent.isBusy();
  }

  /** Claims the turn for as long as `work` lasts. */
  async claim<Result>(owner: TurnOwner, work: (turn: Turn) => Promise<Result>): Promise<Result> {
    this.withdrawFollowUps();
    const claim: Claim = { owner, withdrawal: new Signal(), isWithdrawn: this.isClosed };
    this.claims = [...this.claims, claim].sort((a, b) => turnOwners.indexOf(a.owner) - turnOwners.indexOf(b.owner));
    try {
      return await work(this.turnFor(claim));
    } finally {
      this.claims = this.claims.filter((other) => other !== claim);
      if (claim.passesOn && !claim.isWithdrawn && claim.lastRun === this.latestRun) this.offerLatestRun();
      this.changed.emit();
    }
  }

  /** A settled run that nobody is acting on goes to the strongest owner whose `takes` says yes, and to no other. */
  onFreeRun(owner: TurnOwner, takes: (run: EndedRun) => boolean): void {
    this.freeRunHandlers.set(owner, takes);
  }

  /** Calls off all that is lined up. A run that is under way goes on. */
  stop(how: "stopped" | "interrupted" | "aborted" | "closed" = "stopped"): void {
    this.calledOff.emit(how);
    // A task that waits in the editor keeps its terms, such as being read-only, for as long as it is there.
    this.withdraw(
      this.claims.filter(({ owner, takeUserMessage }) => this.isClosed || !(takeUserMessage && owner === "user")),
    );
  }

  withdrawFollowUps(): void {
    this.withdraw(this.claims.filter(({ owner }) => owner === "follow-up"));
  }

  /** Resolves when every claim's work has ended. */
  finished(): Promise<void> {
    return this.until(() => this.claims.length === 0);
  }

  private turnFor(claim: Claim): Turn {
    return {
      send: (prepare, options = {}) =>
        this.take(claim, prepare, options, (prompt) => this.send(claim, prompt, options)),
      handToUser: (prepare, offer, options = {}) =>
        this.take(claim, prepare, {}, (prompt) => this.awaitUser(claim, (decline) => offer(prompt, decline), options)),
      ready: () => this.ready(claim),
      isWithdrawn: () => claim.isWithdrawn,
      onWithdrawn(listener: () => void): Cancel {
        if (claim.isWithdrawn) listener();
        return claim.withdrawal.on(listener);
      },
      passOn(run = claim.lastRun): void {
        claim.lastRun = run;
        claim.passesOn = true;
      },
    };
  }

  private async take(
    claim: Claim,
    prepare: Prepare,
    { setUp }: RunOptions,
    deliver: (prompt: string) => Promise<TurnResult>,
  ): Promise<TurnResult> {
    while (await this.ready(claim)) {
      const runBefore = this.latestRun;
      const isStillOurs = (): boolean => this.hasTurn(claim) && this.latestRun === runBefore;
      const prompt = await prepare();
      if (!isStillOurs()) continue;
      if (typeof prompt !== "string") return prompt;
      const tearDown = setUp && (await setUp().catch(messageOf));
      if (typeof tearDown === "string") {
        return { kind: "never-started", reason: tearDown, milliseconds: 0, usage: noUsage };
      }
      try {
        if (isStillOurs()) return await deliver(prompt);
      } finally {
        await tearDown?.();
      }
    }
    return { kind: "withdrawn" };
  }

  private send(
    claim: Claim,
    prompt: string,
    { terms = {}, caption, watcher, asUser }: RunOptions,
  ): Promise<TurnResult> {
    const run = this.begin({ ...(asUser ? { by: "typed", prompt } : { by: claim.owner }), terms, watcher });
    claim.lastRun = run;
    this.agent.send(prompt, caption);
    return this.resultOf(run);
  }

  private async awaitUser(
    claim: Claim,
    offer: (decline: () => void) => Cancel,
    options: RunOptions,
  ): Promise<TurnResult> {
    let taken: Promise<TurnResult> | undefined;
    const stopOffering = offer(() => this.withdraw([claim]));
    claim.takeUserMessage = (run, divert) => {
      claim.takeUserMessage = undefined;
      // A run that is under way has other terms, so the message waits for a turn of its own.
      const prompt = divert?.();
      taken =
        prompt === undefined ? this.adopt(run, claim, options) : this.turnFor(claim).send(async () => prompt, options);
    };
    this.changed.emit();
    await this.until(() => claim.isWithdrawn || taken !== undefined);
    claim.takeUserMessage = undefined;
    stopOffering();
    return taken ?? { kind: "withdrawn" };
  }

  private async adopt(run: Run, claim: Claim, { terms, setUp, watcher }: RunOptions): Promise<TurnResult> {
    claim.lastRun = run;
    run.terms = { ...run.terms, ...terms };
    run.watcher = watcher;
    watcher?.started?.();
    const tearDown = await setUp?.();
    return this.resultOf(run).finally(tearDown);
  }

  private hearUser(run: Run, divert?: () => string): void {
    const waiting = this.claims.find(({ takeUserMessage, isWithdrawn }) => takeUserMessage && !isWithdrawn);
    if (waiting) waiting.takeUserMessage?.(run, divert);
    else this.userSpoke.emit(run);
  }

  private async resultOf(run: Run): Promise<TurnResult> {
    while (!run.result) await this.until(() => run.result !== undefined);
    return run.result;
  }

  private observe(event: AgentEvent): void {
    const run = this.currentRun;
    if (event.kind === "started") {
      this.withdrawFollowUps();
      this.begin({ by: event.by === "user" ? "typed" : "other", terms: {}, prompt: event.prompt });
    } else if (event.kind === "interrupted" || event.kind === "closed") {
      this.isClosed ||= event.kind === "closed";
      this.stop(event.kind);
    } else if (run) {
      this.follow(run, event);
    }
    this.changed.emit();
  }

  private follow(run: Run, event: AgentEvent): void {
    switch (event.kind) {
      case "joined":
        this.hearUser(run, event.divert);
        break;
      case "delivered":
        this.userSpoke.emit(run);
        break;
      case "replied":
        run.isBetweenRequests = false;
        this.charge(run, event.usage, 1);
        this.replied.emit(event);
        break;
      case "spent":
        this.charge(run, event.usage, 0);
        if (run.isBetweenRequests) this.stopIfDue(run, []);
        break;
      case "calls ended":
        if (event.calls.length > 0) run.lastCalls = event.calls;
        run.isBetweenRequests = true;
        this.stopIfDue(run, event.calls);
        break;
      case "settled":
        this.end(run, event.outcome);
    }
  }

  private charge(run: Run, usage: Usage, requests: number): void {
    run.usage = addUsage(run.usage, usage);
    run.requests += requests;
    run.watcher?.spent(spentOn(usage, requests));
  }

  private stopIfDue(run: Run, calls: readonly EndedCall[]): void {
    if (run.stoppedFor !== undefined || !this.agent.stop) return;
    run.stoppedFor = run.watcher?.reasonToStop?.(calls);
    if (run.stoppedFor !== undefined) this.agent.stop();
  }

  private begin(start: Pick<Run, "by" | "terms" | "prompt" | "watcher">): Run {
    const run: Run = { ...start, startedAt: this.clock.now(), usage: noUsage, requests: 0, lastCalls: [] };
    this.latestRun = run;
    run.watcher?.started?.();
    if (run.by === "typed") this.hearUser(run);
    this.runStarted.emit(run);
    return run;
  }

  private end(run: Run, outcome: RunOutcome): void {
    const { usage, stoppedFor } = run;
    const milliseconds = this.clock.now() - run.startedAt;
    const reply = "reply" in outcome ? outcome.reply : "";
    const result = { ...(stoppedFor ? { kind: "aborted" as const, reply } : outcome), milliseconds, usage, stoppedFor };
    const isFree = (run.by === "typed" || run.by === "other") && !this.claims.some(({ lastRun }) => lastRun === run);
    this.runEnded.emit(Object.assign(run, { result }));
    if (outcome.kind === "aborted" && !stoppedFor) this.stop("aborted");
    if (isFree) this.offerLatestRun();
  }

  private offerLatestRun(): void {
    const run = this.latestRun;
    if (!run?.result || this.isClosed || this.activeClaim()) return;
    const ended = { ...run, result: run.result };
    turnOwners.some((owner) => this.freeRunHandlers.get(owner)?.(ended));
  }

  private activeClaim(): Claim | undefined {
    return this.claims.find(({ takeUserMessage, isWithdrawn }) => !takeUserMessage && !isWithdrawn);
  }

  private hasTurn(claim: Claim): boolean {
    return this.activeClaim() === claim && !this.isBusy();
  }

  private async ready(claim: Claim): Promise<boolean> {
    await this.until(() => claim.isWithdrawn || this.hasTurn(claim));
    return !claim.isWithdrawn;
  }

  private withdraw(claims: readonly Claim[]): void {
    for (const claim of claims.filter(({ isWithdrawn }) => !isWithdrawn)) {
      claim.isWithdrawn = true;
      claim.withdrawal.emit();
    }
    this.changed.emit();
  }

  private until(condition: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      let cancelPoll: Cancel | undefined;
      const check = (): void => {
        cancelPoll?.();
        if (condition()) {
          stopWatching();
          resolve();
        } else if (!this.currentRun && this.agent.isBusy()) {
          cancelPoll = this.clock.after(busyPollMs, check);
        }
      };
      const stopWatching = this.changed.on(check);
      check();
    });
  }
}
