import { messageOf } from "../../domain/refusal.ts";
import type { RunOutcome } from "../../domain/turns/run.ts";
import type { Agent, AgentEvent } from "../../ports/agent.ts";

/** A string is the reply of a completed run. */
export type Script = (prompt: string) => string | RunOutcome | Promise<string | RunOutcome>;

export class ScriptedAgent implements Agent {
  /** Every prompt that began a run, the user's too. */
  readonly prompts: string[] = [];
  private readonly listeners: ((event: AgentEvent) => void)[] = [];
  private busy = false;

  constructor(private readonly script: Script = () => "Done.") {}

  send(prompt: string): void {
    void this.run(prompt);
  }

  isBusy(): boolean {
    return this.busy;
  }

  subscribe(listener: (event: AgentEvent) => void): void {
    this.listeners.push(listener);
  }

  /** The user sends a prompt. Resolves when its run has settled. */
  userSends(prompt: string): Promise<void> {
    this.emit({ kind: "started", by: "user" });
    return this.run(prompt);
  }

  /** The user presses Esc between runs. */
  interrupt(): void {
    this.emit({ kind: "interrupted" });
  }

  private async run(prompt: string): Promise<void> {
    const wasBusy = this.busy;
    this.busy = true;
    this.prompts.push(prompt);
    const answer = await Promise.resolve()
      .then(() => (wasBusy ? Promise.reject(new Error("The agent is already running.")) : this.script(prompt)))
      .catch((error: unknown): RunOutcome => ({ kind: "failed", reply: "", reason: messageOf(error) }));
    this.busy = wasBusy;
    this.emit({ kind: "settled", outcome: typeof answer === "string" ? { kind: "completed", reply: answer } : answer });
  }

  private emit(event: AgentEvent): void {
    for (const listener of this.listeners) listener(event);
  }
}
