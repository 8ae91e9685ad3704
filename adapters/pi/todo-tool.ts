import type { AgentToolResult, Theme, ToolDefinition } from "@mariozechner/pi-coding-agent";
import { type Component, truncateToWidth } from "@mariozechner/pi-tui";
import { isObject } from "../../domain/is-object.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { excerpt } from "../../domain/text/plain-text.ts";
import { todoTool } from "../../domain/todos/tool.ts";
import { todoResultMark } from "./branch-index.ts";
import type { PiSession } from "./pi-session.ts";
import { textPane } from "./views/text-pane.ts";

const maxExpandedLines = 500;

export function defineTodoTool(session: PiSession): ToolDefinition {
  /** The latest call of the model's own, and of each script that it runs. A call waits for the one before it. */
  const latest = new Map<string | undefined, Promise<unknown>>();
  const perform = async (
    id: string,
    input: unknown,
    signal: AbortSignal | undefined,
  ): Promise<AgentToolResult<unknown>> => {
    // Completing a step runs its check, which must see what the reply's other calls do.
    const action = isObject(input) && input.action;
    if (action === "complete") await session.agent.calls.othersEnded(id, signal);
    if (signal?.aborted) throw new Error("The run was stopped, so this call changed nothing.");
    const result = await session.features.todos.call(input, signal);
    if (isRefusal(result)) throw new Error(result.reason);
    return {
      content: [{ type: "text", text: result.text }],
      details: { ...todoResultMark, event: result.event },
      // Otherwise the run has to be aborted, which Pi shows as an error.
      terminate: action === "block",
    };
  };
  return {
    ...todoTool,
    ...todoRenderers(() => session),
    label: "Todo",
    execute(id, input, signal, _onUpdate, context) {
      session.runner.keepToolContext(context);
      const caller = session.agent.calls.callerOf(id);
      const result = Promise.resolve(latest.get(caller)).then(() => perform(id, input, signal));
      latest.set(
        caller,
        result.catch(() => undefined),
      );
      return result;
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
