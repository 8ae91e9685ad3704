import { FunctionAgent, type Respond, type RunRequest } from "../agent/function-agent.ts";

export type Script = (prompt: string, run: RunRequest) => ReturnType<Respond>;

/** Answers from a script, and keeps what it was sent. */
export class ScriptedAgent extends FunctionAgent {
  /** Every prompt that began a run, the user's too. */
  readonly prompts: string[] = [];
  /** The briefing of each of those runs. */
  readonly briefings: (string | undefined)[] = [];

  constructor(script: Script = () => "Done.") {
    super((run) => {
      this.prompts.push(run.prompt);
      this.briefings.push(run.briefing);
      return script(run.prompt, run);
    });
  }
}
