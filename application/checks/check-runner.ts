import { type Attempt, attemptOf, type Check, type Exit, timeoutAdvice } from "../../domain/checks/check.ts";
import type { Purpose } from "../../domain/checks/folder.ts";
import { findProjectCommand } from "../../domain/checks/project-command.ts";
import { messageOf } from "../../domain/refusal.ts";
import { excerpt } from "../../domain/text/plain-text.ts";
import type { Clock } from "../../ports/clock.ts";
import type { CommandRunner, RunningScript } from "../../ports/command-runner.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";
import type { CheckLogs } from "./check-logs.ts";
import { readProjectFolders } from "./project-folders.ts";

export interface RunningCheck {
  /** Never rejects. */
  readonly result: Promise<Attempt>;
  stop(): void;
}

/** Runs a check and keeps its log. What follows from the result is the caller's to decide. */
export class CheckRunner {
  constructor(
    private readonly commands: CommandRunner,
    private readonly logs: CheckLogs,
    private readonly files: FileSystem,
    private readonly project: Project,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {}

  start({ command, timeoutSeconds }: Check): RunningCheck {
    const startedAt = this.clock.now();
    let script: RunningScript | undefined;
    let wasStopped = false;
    const run = async (): Promise<Exit> => {
      script = this.commands.start({ script: command, cwd: this.project.cwd, timeoutMs: timeoutSeconds * 1000 });
      const exit = await script.result;
      if (exit.gaveNoResult)
        this.ui.notify(`The agent's bash answered: ${excerpt(exit.output.slice(-400), 400)}`, "warning");
      const advice = exit.timedOut && timeoutAdvice(command);
      if (advice) this.ui.notify(advice, "warning");
      return exit;
    };
    const result = run()
      .catch((error: unknown): Exit => ({ didNotStart: true, output: messageOf(error) }))
      .then((exit) => this.withLog(attemptOf(exit, this.clock.now() - startedAt, wasStopped), exit.output));
    const stop = (): void => {
      wasStopped = true;
      script?.stop();
    };
    return { result, stop };
  }

  /** The project's own command, as a line for the shell in the working folder. */
  async projectCommand(purpose: Purpose): Promise<string | undefined> {
    return findProjectCommand(purpose, await readProjectFolders(this.files, this.project));
  }

  /** What to tell the user before a job with checks starts, if there is any doubt about where they run. */
  caveat(): string | undefined {
    return this.commands.caveat?.();
  }

  private async withLog(attempt: Attempt, output: string): Promise<Attempt> {
    if (attempt.output === "") return attempt;
    try {
      return { ...attempt, logPath: await this.logs.save(output, attempt.output) };
    } catch (error) {
      this.ui.notify(`The check's log could not be saved: ${messageOf(error)}`, "warning");
      return attempt;
    }
  }
}
