import { isObject } from "../../is-object.ts";
import { actionOf } from "../actions.ts";
import type { ToolCall } from "../call.ts";
import { overwriting } from "./files.ts";
import { type Finding, type Places, when } from "./finding.ts";
import { wordsOfName } from "./names.ts";

const reads = /^(get|list|read|search|find|view|show|describe|check|fetch|status|logs)$/;
const changes = /^(create|update|delete|remove|drop|merge|close|send|post|add|set|apply|cancel|trigger)$/;

/** The hazards that show in what a tool says of itself, in its name, and in the action that it is asked for. */
export function hazardsOfTool({ tool, input, traits }: ToolCall, places: Places): Finding[] {
  if (/^(write|edit)$/.test(tool) && isObject(input) && typeof input.path === "string") {
    // Pi drops a leading @, which models copy from the user's attachments.
    const path = input.path.replace(/^@/, "").replace(/^~(?=\/)/, () => places.home);
    return overwriting(path, places.project, places);
  }
  // Pi's own tools edit the project and run commands, which are judged for what they are.
  if (traits?.readOnlyHint || /^(bash|powershell|edit|todo)$/.test(tool)) return [];
  const words = wordsOfName(`${tool.split("__").at(-1)} ${actionOf(input) ?? ""}`);
  const has = (pattern: RegExp): boolean =>
    !words.some((word) => reads.test(word)) && words.some((word) => pattern.test(word));
  return [
    ...when(has(/^(push|publish|deploy)$/), "publishes"),
    ...when(traits?.destructiveHint === true, "isMarkedDestructive"),
    ...when(tool.startsWith("mcp__") && has(changes), "changesService"),
  ];
}
