import { judgeCommand } from "../bash/judge-command.ts";
import { isObject } from "../config/fields.ts";
import type { PlanConfig } from "../plans/config.ts";
import { todoTool } from "../todos/tool.ts";
import type { ToolCall } from "./call.ts";

/** Why a read-only run may not make this call, or undefined if it may. */
export function objectionTo({ tool, input }: ToolCall, config: PlanConfig): string | undefined {
  const among = (names: readonly string[], name: string): boolean =>
    names.some((listed) => listed.toLowerCase() === name.toLowerCase());
  // PowerShell scripts cannot be judged.
  const allowed = [...config.allowedTools, todoTool.name].filter(
    (name) => !among([...config.blockedTools, "powershell"], name),
  );
  if (!among(allowed, tool)) {
    return `The ${tool} tool is not allowed. You can use, where available: ${allowed.join(", ")}.`;
  }
  if (!among(["bash"], tool)) return undefined;
  if (!isObject(input) || typeof input.command !== "string") return 'The bash tool needs a "command".';
  const verdict = judgeCommand(input.command, { allowedCommands: config.allowedCommands });
  return verdict.allowed ? undefined : (verdict.reason ?? "The command could change something.");
}
