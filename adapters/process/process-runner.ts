import { execFile } from "node:child_process";
import type { Command, CommandResult, CommandRunner } from "../../ports/command-runner.ts";
import { startScript } from "./shell-script.ts";

const maxOutputBytes = 256 * 1024 * 1024;

export const processRunner: CommandRunner = {
  start: startScript,

  run({ program, args, cwd, env, timeoutMs }: Command): Promise<CommandResult> {
    return new Promise((resolve) => {
      const options = { cwd, env: { ...process.env, ...env }, timeout: timeoutMs, maxBuffer: maxOutputBytes };
      const child = execFile(program, args, { ...options, windowsHide: true }, (error, stdout, stderr) => {
        const code = error ? error.code : 0;
        if (code === "ENOENT") resolve({ kind: "unfinished", reason: "is not installed, or not on the PATH" });
        else if (error?.killed) resolve({ kind: "unfinished", reason: `did not finish in ${timeoutMs / 1000}s` });
        else if (typeof code === "number") resolve({ kind: "exited", code, stdout, stderr });
        else resolve({ kind: "unfinished", reason: `could not run (${code ?? error?.signal})` });
      });
      child.stdin?.end();
    });
  },
};
