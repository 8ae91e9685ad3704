import type { Command, CommandResult, CommandRunner } from "../../ports/command-runner.ts";

/** Starts no process: `script` says what each command does. */
export class ScriptedCommands implements CommandRunner {
  readonly ran: Command[] = [];

  constructor(private readonly script: (command: Command) => CommandResult | Promise<CommandResult>) {}

  async run(command: Command): Promise<CommandResult> {
    this.ran.push(command);
    return this.script(command);
  }
}
