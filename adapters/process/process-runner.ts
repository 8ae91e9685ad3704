import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { messageOf } from "../../domain/refusal.ts";
import type { Command, CommandResult, CommandRunner, RunningScript, ShellScript } from "../../ports/command-runner.ts";
import { isWindows, startTree } from "./process-tree.ts";
import { type Shell, startScript, systemShell } from "./shell-script.ts";

const maxOutputMegabytes = 256;

export class ProcessRunner implements CommandRunner {
  constructor(private readonly shell: Shell = systemShell) {}

  start(script: ShellScript): RunningScript {
    return startScript(script, this.shell);
  }

  async run({ program: name, args, cwd, env, input, timeoutMs }: Command): Promise<CommandResult> {
    const program = findOnPath(name, env?.PATH ?? process.env.PATH ?? "");
    if (!program) return unfinished("is not installed, or not on the PATH");
    const stdout: string[] = [];
    const stderr: string[] = [];
    let room = maxOutputMegabytes * 2 ** 20;
    try {
      const keepIn =
        (kept: string[]) =>
        (text: string): void => {
          room -= Buffer.byteLength(text);
          if (room < 0) tree.stop();
          else kept.push(text);
        };
      const terms = { cwd, timeoutMs, onOutput: keepIn(stdout), onErrors: keepIn(stderr) };
      const tree = startTree({ program, args, env, input }, terms);
      const { code, timedOut } = await tree.ended;
      if (room < 0) return unfinished(`printed more than ${maxOutputMegabytes} MB`);
      if (timedOut) return unfinished(`did not finish in ${timeoutMs / 1000}s`);
      if (code === undefined) return unfinished("was killed");
      return { kind: "exited", code, stdout: stdout.join(""), stderr: stderr.join("") };
    } catch (error) {
      return unfinished(existsSync(cwd) ? `could not run (${messageOf(error)})` : `cannot run, because ${cwd} is gone`);
    }
  }
}

function unfinished(reason: string): CommandResult {
  return { kind: "unfinished", reason };
}

/** Never in the working folder, where Windows would look first and a cloned project could have put a git.exe. */
function findOnPath(name: string, path: string): string | undefined {
  const folders = path.replaceAll('"', "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, isWindows ? `${name}.exe` : name)).find(existsSync);
}
