import type { ToolCallEvent } from "@mariozechner/pi-coding-agent";
import type { Command, CommandResult, CommandRunner, RunningScript, ShellScript } from "../../ports/command-runner.ts";
import { ProcessRunner } from "../process/process-runner.ts";
import type { Host } from "./host.ts";
import { launchAsPi } from "./pi-shell.ts";
import { piHas } from "./pi-version.ts";
import { SuppliedBash, type ToolContext } from "./supplied-bash.ts";

/** Runs checks where the agent's own commands run, as far as Pi allows, and says where that was. */
export class PiCommandRunner implements CommandRunner {
  private readonly local: ProcessRunner;
  private readonly supplied: SuppliedBash;
  private toolContext: ToolContext | undefined;

  constructor(private readonly host: Host) {
    this.local = new ProcessRunner((script) => launchAsPi(host, script));
    this.supplied = new SuppliedBash(host);
  }

  /**
   * Pi 1 lets an extension call another's tool only through the context that a tool of its own was given.
   * That lasts as long as the session, so it also serves the checks between runs.
   */
  keepToolContext(context: object): void {
    if (piHas("executeTool")) this.toolContext = context as ToolContext;
  }

  /** The user has approved a check, so the call that runs it is not for our gate to judge. */
  isCheck(call: ToolCallEvent): boolean {
    return this.supplied.isRunning(call);
  }

  run(command: Command): Promise<CommandResult> {
    return this.local.run(command);
  }

  start(script: ShellScript): RunningScript {
    if (!this.isBashSupplied()) return this.local.start(script);
    const context = this.canCallBash() ? this.toolContext : undefined;
    const { result, stop } = context ? this.supplied.start(script, context) : this.local.start(script);
    return { result: result.then((exit) => ({ ...exit, ranIn: context ? "agent's bash" : "local shell" })), stop };
  }

  caveat(): string | undefined {
    if (!this.isBashSupplied()) return undefined;
    const opening = "Another extension supplies the agent's bash";
    const advice = "If the agent works elsewhere, give a check that goes there, such as one that starts with ssh.";
    if (!this.canCallBash()) return `${opening}, but checks run on this machine, in Pi's own shell. ${advice}`;
    if (this.toolContext) return `${opening}, and checks run through it.`;
    return `${opening}. Checks run through it once the agent has called the todo tool, as it does for each step of a build. Until then Pi does not allow that, and they run on this machine.`;
  }

  private isBashSupplied(): boolean {
    return this.host.traitsOf("bash")?.isBuiltIn === false;
  }

  private canCallBash(): boolean {
    if (this.toolContext) return this.toolContext.tools.some(({ name }) => name === "bash");
    return piHas("executeTool") && this.host.pi.getActiveTools().includes("bash");
  }
}
