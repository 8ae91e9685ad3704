import { randomUUID } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import type { AgentToolResult, ToolCallEvent } from "@mariozechner/pi-coding-agent";
import type { Exit } from "../../domain/checks/check.ts";
import { shellQuoted } from "../../domain/checks/shell-quoted.ts";
import { isObject } from "../../domain/is-object.ts";
import type { RunningScript, ShellScript } from "../../ports/command-runner.ts";
import { strictScript } from "../process/shell-script.ts";
import type { Host } from "./host.ts";
import { textOf } from "./run-outcome.ts";

type ToolResult = AgentToolResult<unknown> & { readonly structuredContent?: unknown };

/** What Pi 1 adds to the context of a tool. */
export interface ToolContext {
  readonly tools: readonly { readonly name: string }[];
  executeTool(name: string, input: object, options: { signal: AbortSignal }): Promise<{ result: ToolResult }>;
}

/** The tool is given a later timeout than ours, so that a default of its own does not end a long check. */
const graceSeconds = 5;

/** Runs scripts through the `bash` tool of another extension, in whatever folder and machine that uses. */
export class SuppliedBash {
  private readonly running = new Set<unknown>();

  constructor(private readonly host: Host) {}

  isRunning({ toolName, input }: ToolCallEvent): boolean {
    return toolName === "bash" && "command" in input && this.running.has(input.command);
  }

  start(script: ShellScript, context: ToolContext): RunningScript {
    const controller = new AbortController();
    const stop = (): void => controller.abort();
    // A tool may ignore its signal, so this does not wait for the call.
    const cutShort = new Promise<Exit>((resolve) => {
      controller.signal.addEventListener("abort", () => resolve({ output: "" }));
    });
    let timedOut = false;
    const stopTimer = this.host.clock.after(script.timeoutMs, () => {
      timedOut = true;
      stop();
    });
    const stopWatching = this.host.onClose(stop);
    const result = Promise.race([this.call(script, context, controller.signal), cutShort]).finally(() => {
      stopTimer();
      stopWatching();
    });
    return { result: result.then((exit) => ({ ...exit, timedOut })), stop };
  }

  /**
   * The shell prints the exit code itself. A tool may word a failure in any way, or report success for a command
   * that it has only sent to the background.
   */
  private async call({ script, timeoutMs }: ShellScript, context: ToolContext, signal: AbortSignal): Promise<Exit> {
    const mark = `cadence-check-${randomUUID()}`;
    const check = `export CI=true; eval ${shellQuoted(await strictScript(script))}`;
    const command = `( trap 'echo "${mark} $?"' EXIT; ( ${check} ) ) </dev/null 2>&1`;
    const timeout = Math.ceil(timeoutMs / 1000) + graceSeconds;
    this.running.add(command);
    try {
      const output = outputOf((await context.executeTool("bash", { command, timeout }, { signal })).result);
      const [ending, code] = new RegExp(`${mark} (\\d+)`).exec(output) ?? [];
      return ending ? { code: Number(code), output: output.replace(ending, "") } : { gaveNoResult: true, output };
    } finally {
      this.running.delete(command);
    }
  }
}

/** A tool that is built on Pi's own gives scripts more of the output than it gives the model. */
function outputOf({ content, structuredContent }: ToolResult): string {
  const whole = isObject(structuredContent) ? structuredContent.output : undefined;
  return stripVTControlCharacters(typeof whole === "string" ? whole : textOf(content));
}
