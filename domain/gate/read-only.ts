import { judgeScript } from "../bash/judge-command.ts";
import type { ShellScript } from "../bash/shell-script.ts";
import type { PlanConfig } from "../plans/config.ts";
import { mayUseScratch } from "../sandbox/sandbox.ts";
import { objectionToLsp } from "./actions.ts";
import type { ToolCall, Verdict } from "./call.ts";
import { type ProjectRun, projectRunOf } from "./project-runs.ts";
import { objectionToTool } from "./tool-lists.ts";

/** What the host can do for a command that the policy does not pass. */
export interface ReadOnlyMeans {
  /** Present if there is one. `scratchNames` are the entries of its temporary folder. */
  readonly sandbox?: { readonly scratchNames: readonly string[] };
}

export function verdictWhileReadOnly(
  call: ToolCall,
  script: ShellScript | undefined,
  config: PlanConfig,
  { sandbox }: ReadOnlyMeans,
): Verdict {
  const tool = call.tool.toLowerCase();
  const reason = objectionToTool(call, config) ?? (tool === "lsp" ? objectionToLsp(call.input) : undefined);
  if (reason) return { kind: "refuse", reason: `Describe changes instead of making them. ${reason}` };
  if (tool !== "bash") return { kind: "allow" };
  if (!script) return { kind: "refuse", reason: 'The bash tool needs a "command".' };
  // Another extension's bash may run on another machine, where our sandbox is not.
  if (!sandbox || call.traits?.isBuiltIn === false) return withoutSandbox(script, config);
  const needsScratch = mayUseScratch(script.source, sandbox.scratchNames);
  // What the user allows runs outside, whatever it names.
  const runsOutside = judgeScript(script, config).allowed && !(needsScratch && judgeScript(script).allowed);
  return runsOutside ? { kind: "allow" } : { kind: "sandbox", command: script.source };
}

function withoutSandbox(script: ShellScript, config: PlanConfig): Verdict {
  const { reason } = judgeScript(script, config);
  if (reason === undefined) return { kind: "allow" };
  const runs: ProjectRun[] = [];
  const apartFromRuns = judgeScript(script, config, (words) => {
    const run = projectRunOf(words);
    if (run) runs.push(run);
    return run !== undefined;
  });
  if (!apartFromRuns.allowed) {
    return { kind: "refuse", reason: `${reason} If it was to change something, describe the change instead.` };
  }
  const names = runs.map(({ name }) => name);
  return {
    kind: "ask",
    command: script.source,
    names: names.every((name) => name !== undefined) ? [...new Set(names)] : undefined,
    reason:
      "Blocked: a test, build or script may write, and the user has not allowed this one. Read the code and its tests instead, and say which command should be run later.",
  };
}
