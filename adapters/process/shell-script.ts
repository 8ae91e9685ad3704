import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import type { Exit } from "../../domain/checks/check.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { RunningScript, ShellScript } from "../../ports/command-runner.ts";
import { asTree, inSystem32, isWindows, killTree } from "./process-tree.ts";

/** How to start a shell so that it runs one script. */
export interface Launch {
  readonly program: string;
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
  /** For cmd.exe, which has its own rules for quotes. */
  readonly isVerbatim?: boolean;
}

export type Shell = (script: string) => Launch;

const keptCharacters = 8000;
/** How long output is awaited after the exit. A process that has left the group may keep the pipes open for ever. */
const drainMs = 500;
const cannotRun = 127;

// Descriptor 3 is a pipe from us. It closes however we end, even by SIGKILL, and then the whole group is killed.
const watched = '(read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec 3<&- 2>&1; exec "$@"';

export function systemShell(script: string): Launch {
  if (isWindows) return { program: inSystem32("cmd.exe"), args: ["/d", "/s", "/c", `"${script}"`], isVerbatim: true };
  return { program: existsSync("/bin/bash") ? "/bin/bash" : "sh", args: ["-c", script] };
}

export function startScript({ script, cwd, timeoutMs }: ShellScript, shell: Shell): RunningScript {
  try {
    return follow(launch(shell(script), cwd), timeoutMs);
  } catch (error) {
    return { result: Promise.resolve({ code: cannotRun, output: messageOf(error) }), stop: () => undefined };
  }
}

function launch({ program, args, env, input, isVerbatim }: Launch, cwd: string): ChildProcess {
  const options = { ...asTree, cwd, env: { ...process.env, ...env }, windowsVerbatimArguments: isVerbatim };
  const stdin = input === undefined ? "ignore" : "pipe";
  const child = isWindows
    ? spawn(program, args, { ...options, stdio: [stdin, "pipe", "pipe"] })
    : spawn("sh", ["-c", watched, "sh", program, ...args], { ...options, stdio: [stdin, "pipe", "pipe", "pipe"] });
  child.stdin?.on("error", () => undefined).end(input);
  return child;
}

function follow(child: ChildProcess, timeoutMs: number): RunningScript {
  let output = "";
  let timedOut = false;
  const append = (text: string): void => {
    output = (output + text).slice(-2 * keptCharacters);
  };
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", append);
  const stop = (): void => killTree(child);
  const timeout = setTimeout(() => {
    timedOut = true;
    stop();
  }, timeoutMs);

  const result = new Promise<Exit>((resolve) => {
    const finish = (code = child.exitCode ?? undefined): void => {
      clearTimeout(timeout);
      for (const stream of child.stdio) stream?.destroy();
      resolve({ code, timedOut, output: stripVTControlCharacters(output).slice(-keptCharacters) });
    };
    child.on("error", (error) => {
      append(error.message);
      finish(cannotRun);
    });
    child.on("exit", () => {
      clearTimeout(timeout);
      stop();
      setTimeout(finish, drainMs).unref();
    });
    child.on("close", () => finish());
  });
  return { result, stop };
}
