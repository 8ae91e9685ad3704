import { type ExecFileException, execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Command, CommandResult, CommandRunner, RunningScript, ShellScript } from "../../ports/command-runner.ts";
import { type Shell, startScript, systemShell } from "./shell-script.ts";

const maxOutputBytes = 256 * 2 ** 20;
const notInstalled = "is not installed, or not on the PATH";

export class ProcessRunner implements CommandRunner {
  constructor(private readonly shell: Shell = systemShell) {}

  start(script: ShellScript): RunningScript {
    return startScript(script, this.shell);
  }

  async run(command: Command): Promise<CommandResult> {
    const { program, args, cwd, env, timeoutMs } = command;
    const path = process.platform === "win32" ? findOnPath(`${program}.exe`) : program;
    if (!path) return { kind: "unfinished", reason: notInstalled };
    const limits = { timeout: timeoutMs, killSignal: "SIGKILL", maxBuffer: maxOutputBytes } as const;
    const options = { ...limits, cwd, env: { ...process.env, ...env }, windowsHide: true };
    return new Promise((resolve) => {
      const child = execFile(path, args, options, (error, stdout, stderr) => {
        if (error && (error.killed || typeof error.code !== "number"))
          resolve({ kind: "unfinished", reason: whyUnfinished(error, command) });
        else resolve({ kind: "exited", code: Number(error?.code ?? 0), stdout, stderr });
      });
      child.stdin?.end();
    });
  }
}

function whyUnfinished({ code, killed, signal }: ExecFileException, { cwd, timeoutMs }: Command): string {
  if (code === "ENOENT") return existsSync(cwd) ? notInstalled : `cannot run, because ${cwd} is gone`;
  return killed ? `did not finish in ${timeoutMs / 1000}s` : `could not run (${code ?? signal})`;
}

/** Left to itself, Windows looks in the working folder first, where a cloned project could have put a git.exe. */
function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").replaceAll('"', "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(existsSync);
}
