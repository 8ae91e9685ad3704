import type { Exit } from "../domain/checks/check.ts";

export interface Command {
  readonly program: string;
  /** Passed as they are: no shell reads them. */
  readonly args: readonly string[];
  readonly cwd: string;
  /** Added to the host's environment. An undefined value takes the variable out. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Written to its standard input, which is then closed. */
  readonly input?: string;
  readonly timeoutMs: number;
}

export type CommandResult =
  | { readonly kind: "exited"; readonly code: number; readonly stdout: string; readonly stderr: string }
  /** It could not start, or was stopped. The reason follows the program's name in a sentence. */
  | { readonly kind: "unfinished"; readonly reason: string };

/** A line that the user wrote for the shell. */
export interface ShellScript {
  readonly script: string;
  readonly cwd: string;
  readonly timeoutMs: number;
}

export interface RunningScript {
  /** `output` is stdout and stderr together, without escape codes. A very long one may lack its middle. */
  readonly result: Promise<Exit>;
  /** Ends the script and every process that it started. */
  stop(): void;
}

export interface CommandRunner {
  run(command: Command): Promise<CommandResult>;
  start(script: ShellScript): RunningScript;
  /** Tells the user where scripts run, if the agent's own commands may run on another machine. */
  caveat?(): string | undefined;
}
