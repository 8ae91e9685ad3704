import type { Command, CommandResult, CommandRunner, RunningScript, ShellScript } from "../../ports/command-runner.ts";

type ScriptResult = Awaited<RunningScript["result"]>;
export type Shell = (script: string) => ScriptResult | Promise<ScriptResult>;

/** Starts no process: `shell` says what each check does, and no program is installed. */
export class ScriptedCommands implements CommandRunner {
  readonly scripts: string[] = [];

  constructor(private readonly shell: Shell = () => ({ code: 127, output: "This command is not scripted." })) {}

  async run(_command: Command): Promise<CommandResult> {
    return { kind: "unfinished", reason: "is not installed" };
  }

  start({ script }: ShellScript): RunningScript {
    this.scripts.push(script);
    let stop = (): void => undefined;
    const stopped = new Promise<ScriptResult>((resolve) => {
      stop = () => resolve({ output: "" });
    });
    return { result: Promise.race([this.shell(script), stopped]), stop };
  }
}
