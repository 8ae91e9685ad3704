import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Command, CommandResult, CommandRunner, RunningScript, ShellScript } from "../../ports/command-runner.ts";
import { asTree, isWindows, killTree } from "./process-tree.ts";
import { type Shell, startScript, systemShell } from "./shell-script.ts";

const notInstalled = "is not installed, or not on the PATH";

export class ProcessRunner implements CommandRunner {
  private readonly running = new Set<ChildProcess>();

  constructor(private readonly shell: Shell = systemShell) {}

  start(script: ShellScript): RunningScript {
    return startScript(script, this.shell);
  }

  async run({ program, args, cwd, env, timeoutMs }: Command): Promise<CommandResult> {
    const path = isWindows ? findOnPath(`${program}.exe`) : program;
    if (!path) return unfinished(notInstalled);
    const child = spawn(path, args, {
      ...asTree,
      cwd,
      env: { ...process.env, ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    const deadline = new AbortController();
    const timeout = setTimeout(() => deadline.abort(), timeoutMs);
    this.running.add(child);
    try {
      const closed = once(child, "close", { signal: deadline.signal });
      const [[code, signal], stdout, stderr] = await Promise.all([closed, text(child.stdout), text(child.stderr)]);
      return code === null ? unfinished(`was ended by ${signal}`) : { kind: "exited", code, stdout, stderr };
    } catch (error) {
      killTree(child);
      // A process that has left the group would keep these open, and us alive.
      for (const stream of child.stdio) stream?.destroy();
      if (deadline.signal.aborted) return unfinished(`did not finish in ${timeoutMs / 1000}s`);
      if (!existsSync(cwd)) return unfinished(`cannot run, because ${cwd} is gone`);
      const { code } = error as NodeJS.ErrnoException;
      return unfinished(code === "ENOENT" ? notInstalled : `could not run (${code})`);
    } finally {
      clearTimeout(timeout);
      this.running.delete(child);
    }
  }

  /** Ends the programs that are still running, with their children. */
  stopAll(): void {
    for (const child of this.running) killTree(child);
  }
}

function unfinished(reason: string): CommandResult {
  return { kind: "unfinished", reason };
}

/** Left to itself, Windows looks in the working folder first, where a cloned project could have put a git.exe. */
function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").replaceAll('"', "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(existsSync);
}
