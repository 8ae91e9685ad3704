import type { Conversation } from "../../application/conversation.ts";
import { messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { Signal } from "../../domain/signal.ts";
import type { EndedCall, RunOutcome } from "../../domain/turns/run.ts";
import { noUsage, type Usage } from "../../domain/turns/usage.ts";
import type { Agent, AgentEvent } from "../../ports/agent.ts";
import type { SessionStore } from "../../ports/session-store.ts";

/** One run, as a host that has no event system of its own sees it. */
export interface RunRequest {
  readonly prompt: string;
  /** To append to the conversation after the prompt. */
  readonly briefing: string | undefined;
  /** To ask before every tool call. A refusal's reason is the call's result. */
  permit(tool: string, input: unknown): Promise<Refusal | undefined>;
  /** To report what each request to the model used. */
  spend(usage: Partial<Usage>, model?: string): void;
  /**
   * To ask before each further request, with the last reply's calls and their results. On false the run must end.
   * A host that does not ask has its calls refused once a bound is reached.
   */
  proceed(calls?: readonly EndedCall[]): boolean;
  /**
   * To ask before each request, the first too, if builds are to have fresh steps. Given a text, drop every message so
   * far, this run's prompt and briefing too, and go on with that text as the only user message.
   */
  freshStart(): Promise<string | undefined>;
}

const stopped = refuse("This run has been stopped. Call no more tools, and end your reply.");

/** A string is the reply of a completed run, and a rejection is a failed one. */
export type Respond = (request: RunRequest) => string | RunOutcome | Promise<string | RunOutcome>;

/** The agent port for a host whose agent is one function. It makes the calls into `Conversation` that a host owes. */
export class FunctionAgent implements Agent {
  private readonly events = new Signal<AgentEvent>();
  private host: { readonly conversation: Conversation; readonly session: SessionStore } | undefined;
  private isRunning = false;
  private isStopped = false;

  constructor(private readonly respond: Respond) {}

  attach(conversation: Conversation, session: SessionStore): void {
    this.host = { conversation, session };
  }

  send(prompt: string): void {
    void this.run(prompt);
  }

  stop(): void {
    this.isStopped = true;
  }

  isBusy(): boolean {
    return this.isRunning;
  }

  subscribe(listener: (event: AgentEvent) => void): void {
    this.events.on(listener);
  }

  /** The user sends a prompt. Resolves when its run has settled. */
  async userSends(prompt: string): Promise<RunOutcome> {
    if (this.isRunning) return { kind: "never-started", reason: "The agent is already running." };
    this.isRunning = true;
    this.host?.conversation.userSaid(prompt);
    this.events.emit({ kind: "started", by: "user", prompt });
    return this.run(prompt);
  }

  /** The user has sent a message into the run that is under way. */
  userJoins(message = ""): void {
    this.host?.conversation.userSaid(message);
    this.events.emit({ kind: "joined" });
  }

  /** The user calls off whatever is lined up. */
  interrupt(): void {
    this.events.emit({ kind: "interrupted" });
  }

  /** Ends all timers and waiting work for good. */
  close(): void {
    this.events.emit({ kind: "closed" });
  }

  private async run(prompt: string): Promise<RunOutcome> {
    this.isRunning = true;
    this.isStopped = false;
    const outcome = await this.attempt(prompt).catch(
      (error: unknown): RunOutcome => ({ kind: "failed", reply: "", reason: messageOf(error) }),
    );
    this.isRunning = false;
    this.events.emit({ kind: "settled", outcome });
    return outcome;
  }

  private async attempt(prompt: string): Promise<RunOutcome> {
    if (!this.host) return { kind: "never-started", reason: "The agent has not been passed to createCadence." };
    const { conversation, session } = this.host;
    const refusal = await conversation.beforeRun();
    if (refusal) return { kind: "never-started", reason: refusal.reason };
    const briefing = await conversation.briefing();
    if (briefing) session.append(briefing.stream, briefing.note);
    let asksToProceed = false;
    const proceed = (calls: readonly EndedCall[] = []): boolean => {
      this.events.emit({ kind: "calls ended", calls });
      return !this.isStopped;
    };
    const answer = await this.respond({
      prompt,
      briefing: briefing?.text,
      permit: async (tool, input) =>
        (asksToProceed ? !this.isStopped : proceed()) ? conversation.beforeToolCall({ tool, input }) : stopped,
      proceed(calls) {
        asksToProceed = true;
        return proceed(calls);
      },
      async freshStart() {
        const fresh = await conversation.freshStart();
        if (fresh) session.append(fresh.stream, fresh.note);
        return fresh?.text;
      },
      spend: (usage, model = "unknown") =>
        this.events.emit({ kind: "replied", model, usage: { ...noUsage, ...usage } }),
    });
    const outcome: RunOutcome = typeof answer === "string" ? { kind: "completed", reply: answer } : answer;
    if (outcome.kind === "completed") conversation.afterReply(outcome.reply);
    return outcome;
  }
}
