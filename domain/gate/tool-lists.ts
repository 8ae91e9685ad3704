import picomatch from "picomatch/posix.js";
import type { PlanConfig } from "../plans/config.ts";
import { todoTool } from "../todos/tool.ts";
import type { ToolCall } from "./call.ts";

/** PowerShell scripts cannot be judged. */
const neverAllowed = ["powershell"];
const onlyAsk = ["ask_user_question", "AskUserQuestion", "ask_user", "ask_question", "question", "questionnaire"];
/** Each call that these make or find comes to the gate too, provided that they are the host's own. */
const gatedInside = ["codemode", "tool_search"];
const ofMcp = ["mcp__*", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"];

/** Letter case does not matter, and a `*` stands for any text. */
function isAmong(patterns: readonly string[], name: string): boolean {
  return patterns.some((pattern) =>
    pattern.includes("*")
      ? picomatch.isMatch(name, pattern, { nocase: true, nonegate: true, bash: true, dot: true })
      : pattern.toLowerCase() === name.toLowerCase(),
  );
}

/** These need no entry in `allowedTools`, which most users' files spell out as it once was. */
function isHarmless({ tool, traits = {} }: ToolCall): boolean {
  if (isAmong(gatedInside, tool)) return traits.isBuiltIn === true;
  if (isAmong(ofMcp, tool)) return traits.readOnlyHint === true && !traits.destructiveHint;
  return isAmong(onlyAsk, tool);
}

/** Why a read-only run may not use this tool, or undefined if it may. */
export function objectionToTool(call: ToolCall, config: PlanConfig): string | undefined {
  const blocked = [...config.blockedTools, ...neverAllowed];
  const allowed = [...config.allowedTools, ...config.extraTools, todoTool.name];
  const mayUse = (each: ToolCall): boolean =>
    !isAmong(blocked, each.tool) && (isAmong(allowed, each.tool) || isHarmless(each));
  if (mayUse(call)) return undefined;
  const usable = call.activeTools?.filter((tool) => mayUse({ tool, input: {} })) ?? [];
  return `The ${call.tool} tool is not allowed.${usable.length > 0 ? ` You can use: ${usable.join(", ")}.` : ""}`;
}
