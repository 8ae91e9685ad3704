import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import type { Exit } from "../../domain/checks/check.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { RunningScript, ShellScript } from "../../ports/command-runner.ts";
import { inSystem32, isWindows, type Launch, startTree } from "./process-tree.ts";

/** How to start a shell so that it runs this script. */
export type Shell = (script: string) => Launch;

const keptCharacters = 8000;

export function systemShell(script: string): Launch {
  if (isWindows) return { program: inSystem32("cmd.exe"), args: ["/d", "/s", "/c", `"${script}"`], isVerbatim: true };
  return { program: existsSync("/bin/bash") ? "/bin/bash" : "sh", args: ["-c", script] };
}

export function startScript({ script, cwd, timeoutMs }: ShellScript, shell: Shell): RunningScript {
  let output = "";
  const onOutput = (text: string): void => {
    output = (output + text).slice(-2 * keptCharacters);
  };
  const notStarted = (error: unknown): Exit => ({ didNotStart: true, output: messageOf(error) });
  try {
    const { ended, stop } = startTree(shell(script), { cwd, timeoutMs, onOutput });
    const result = ended.then(
      (ending) => ({ ...ending, output: stripVTControlCharacters(output).slice(-keptCharacters) }),
      notStarted,
    );
    return { result, stop };
  } catch (error) {
    return { result: Promise.resolve(notStarted(error)), stop: () => undefined };
  }
}
