import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import type { RunningScript, ShellScript } from "../../ports/command-runner.ts";

const keptCharacters = 8000;
/** How long output is awaited after the exit. A process that has left the group may keep the pipes open for ever. */
const drainMs = 500;

// Descriptor 3 is a pipe from us. It closes however we end, even by SIGKILL, and then the whole group is killed.
const watched = '(read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec 3<&- 2>&1; exec "$0" -c "$1"';

export function startScript({ script, cwd, timeoutMs }: ShellScript): RunningScript {
  const shell = existsSync("/bin/bash") ? "/bin/bash" : "sh";
  const child =
    process.platform === "win32"
      ? spawn(script, { cwd, shell: true, windowsHide: true, stdio: ["ignore", "pipe", "pipe"] })
      : spawn("sh", ["-c", watched, shell, script], { cwd, detached: true, stdio: ["ignore", "pipe", "pipe", "pipe"] });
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

  const result: RunningScript["result"] = new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timeout);
      for (const stream of child.stdio) stream?.destroy();
      resolve({
        code: child.exitCode ?? undefined,
        timedOut,
        output: stripVTControlCharacters(output).slice(-keptCharacters),
      });
    };
    child.on("error", (error) => {
      append(error.message);
      finish();
    });
    child.on("exit", () => {
      clearTimeout(timeout);
      stop();
      setTimeout(finish, drainMs).unref();
    });
    child.on("close", finish);
  });
  return { result, stop };
}

function killTree({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === "win32") {
    if (exitCode === null) {
      spawn("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true }).on("error", () => undefined);
    }
    return;
  }
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // The group has ended already.
  }
}
