import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import type { Exit } from "../../domain/checks/check.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { RunningScript, ShellScript } from "../../ports/command-runner.ts";
import { OutputEnds } from "./output-ends.ts";
import { inSystem32, isWindows, type Launch, startTree } from "./process-tree.ts";

/** How to start a shell so that it runs this script. */
export type Shell = (script: string) => Launch;

/** Test runners take this to mean that they must run once, and neither watch nor ask. */
const unattended = { CI: "true" };

const notPosix = /\b(?:cmd|pwsh|powershell|fish|nu)(?:\.exe)?$/i;

export function systemShell(script: string): Launch {
  if (isWindows) return { program: inSystem32("cmd.exe"), args: ["/d", "/s", "/c", `"${script}"`], isVerbatim: true };
  return { program: existsSync("/bin/bash") ? "/bin/bash" : "sh", args: ["-c", script] };
}

export function startScript({ script, cwd, timeoutMs }: ShellScript, shell: Shell): RunningScript {
  let isStopped = false;
  let stopTree = (): void => undefined;
  const run = async (): Promise<Exit> => {
    const launch = await launchOf(script, shell);
    if (isStopped) return { output: "" };
    const output = new OutputEnds();
    const terms = { cwd, timeoutMs, onOutput: (text: string) => output.add(text) };
    const tree = startTree({ ...launch, env: { ...launch.env, ...unattended } }, terms);
    stopTree = tree.stop;
    return { ...(await tree.ended), output: stripVTControlCharacters(output.text()) };
  };
  return {
    result: run().catch((error: unknown) => ({ didNotStart: true, output: messageOf(error) })),
    stop: () => {
      isStopped = true;
      stopTree();
    },
  };
}

async function launchOf(script: string, shell: Shell): Promise<Launch> {
  const launch = shell(script);
  return notPosix.test(launch.program) ? launch : shell(await strictScript(script));
}

/** Sees to it that a pipeline fails when an earlier command in it fails. */
export async function strictScript(script: string): Promise<string> {
  if (!script.includes("|")) return script;
  const { withStrictPipelines } = await import("../../domain/checks/strict-pipelines.ts");
  return withStrictPipelines(script);
}
