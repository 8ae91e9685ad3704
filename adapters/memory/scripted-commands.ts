import type { Exit } from "../../domain/checks/check.ts";
import type { Command, CommandResult, CommandRunner, RunningScript, ShellScript } from "../../ports/command-runner.ts";

export type Shell = (script: string) => Exit | Promise<Exit>;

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
    const stopped = new Promise<Exit>((resolve) => {
      stop = () => resolve({ output: "" });
    });
    return { result: Promise.race([this.shell(script), stopped]), stop };
  }
}
