import { judgeScript } from "../bash/judge-command.ts";
import type { ShellScript } from "../bash/shell-script.ts";
import type { PlanConfig } from "../plans/config.ts";
import { todoTool } from "../todos/tool.ts";
import { objectionToLsp } from "./actions.ts";
import type { ToolCall } from "./call.ts";

function among(names: readonly string[], name: string): boolean {
  return names.some((listed) => listed.toLowerCase() === name.toLowerCase());
}

/** Why a read-only run may not make this call, or undefined if it may. */
export function objectionToWriting(
  { tool, input }: ToolCall,
  script: ShellScript | undefined,
  config: PlanConfig,
): string | undefined {
  // PowerShell scripts cannot be judged.
  const allowed = [...config.allowedTools, todoTool.name].filter(
    (name) => !among([...config.blockedTools, "powershell"], name),
  );
  if (!among(allowed, tool)) {
    return `The ${tool} tool is not allowed. You can use, where available: ${allowed.join(", ")}.`;
  }
  if (among(["lsp"], tool)) return objectionToLsp(input);
  if (!among(["bash"], tool)) return undefined;
  if (!script) return 'The bash tool needs a "command".';
  return judgeScript(script, { allowedCommands: config.allowedCommands }).reason;
}
