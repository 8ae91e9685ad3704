import type { Theme, ToolDefinition } from "@mariozechner/pi-coding-agent";
import { type Component, truncateToWidth } from "@mariozechner/pi-tui";
import { isObject } from "../../domain/config/fields.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { excerpt } from "../../domain/text/plain-text.ts";
import { todoTool } from "../../domain/todos/tool.ts";
import { todoResultMark } from "./branch-index.ts";
import type { PiSession } from "./pi-session.ts";
import { textPane } from "./views/text-pane.ts";

const maxExpandedLines = 500;

export function defineTodoTool(session: PiSession): ToolDefinition {
  return {
    ...todoTool,
    ...todoRenderers(() => session),
    label: "Todo",
    async execute(_id, input) {
      const result = session.features.todos.tool(input);
      if (isRefusal(result)) throw new Error(result.reason);
      return { content: [{ type: "text", text: result.text }], details: { ...todoResultMark, event: result.event } };
    },
  };
}

export function todoRenderers(
  session: () => PiSession | undefined,
): Pick<ToolDefinition, "renderCall" | "renderResult"> {
  const subject = (input: unknown): string => {
    const { action, id, text } = isObject(input) ? input : {};
    const about = text ?? (typeof id === "string" ? session()?.features.todos.list.byId.get(id)?.text : undefined);
    return excerpt([action, id, about].filter((part) => typeof part === "string").join(" "), 300);
  };
  return {
    renderCall: (input, theme) =>
      lines((width) => [
        truncateToWidth(`${theme.fg("toolTitle", theme.bold("todo"))} ${theme.fg("muted", subject(input))}`, width),
      ]),
    // The call's line says it all, unless there is an error or the user expands the row.
    renderResult({ content }, { expanded }, theme: Theme, { isError }) {
      const pane = textPane(content.map((part) => (part.type === "text" ? part.text : "")).join("\n"), theme);
      return lines((width) => (expanded || isError ? [...pane.render(width, maxExpandedLines)] : []));
    },
  };
}

function lines(render: (width: number) => string[]): Component {
  return { render, invalidate: () => undefined };
}
