import type { ToolCallEvent, ToolResultEvent } from "@mariozechner/pi-coding-agent";
import type { SandboxedCall } from "../../application/gate/read-only-bash.ts";
import { inBackground } from "../../application/shared/outcome.ts";
import { type Refusal, refuse } from "../../domain/refusal.ts";
import type { SandboxKind } from "../../domain/sandbox/sandbox.ts";
import type { Sandbox, SandboxedCommand } from "../../ports/sandbox.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Host } from "./host.ts";
import { launchAsPi } from "./pi-shell.ts";
import { textOf } from "./run-outcome.ts";

/** What Pi 1 adds to a result, for codemode scripts. */
interface NewerResult {
  readonly structuredContent?: unknown;
  readonly parentToolCallId?: string;
}

type NotedResult = Pick<ToolResultEvent & NewerResult, "content" | "structuredContent">;

/** The machine's sandbox around Pi's own bash tool. Nothing of it is loaded before its first use. */
export class PiSandbox implements Sandbox {
  private loaded: Promise<Sandbox> | undefined;
  private readonly running = new Map<string, SandboxedCall>();
  private readonly notesOfScripts = new Map<string, ReadonlySet<string>>();

  constructor(
    private readonly host: Host,
    ui: Ui,
  ) {
    host.pi.on("tool_result", (result) => this.addNotes(result));
    // A call that another extension blocks after us ends without a result.
    host.pi.on("tool_execution_end", ({ toolCallId }) => {
      const call = this.take(toolCallId);
      if (call) inBackground(ui, call.finish(""));
    });
    host.pi.on("session_shutdown", () => this.close());
    host.onClose(() => inBackground(ui, this.close()));
  }

  async open(): Promise<SandboxKind | Refusal> {
    if (this.host.traitsOf("bash")?.isBuiltIn !== false) return (await this.load()).open();
    return refuse("Another extension supplies bash, and may run it elsewhere. Disable that extension to get one.");
  }

  async wrap(command: string): Promise<SandboxedCommand> {
    return (await this.load()).wrap(command);
  }

  async scratchNames(): Promise<readonly string[]> {
    return (await this.load()).scratchNames();
  }

  async close(): Promise<void> {
    await (await this.loaded)?.close();
  }

  /** Pi runs the changed input, while the screen and the history keep the command as it was written. */
  apply({ toolCallId, input }: ToolCallEvent, call: SandboxedCall): void {
    Object.assign(input, { command: call.command });
    this.running.set(toolCallId, call);
  }

  /** A script may parse a call's output or drop it, so the note on such a call goes on the script's own result. */
  private async addNotes(result: ToolResultEvent & NewerResult): Promise<NotedResult | undefined> {
    const { toolCallId, parentToolCallId, content, structuredContent } = result;
    const own = await this.take(toolCallId)?.finish(textOf(content));
    const notes = [...(this.notesOfScripts.get(toolCallId) ?? []), ...(own ? [own] : [])];
    this.notesOfScripts.delete(toolCallId);
    if (notes.length === 0) return undefined;
    if (parentToolCallId) {
      this.notesOfScripts.set(
        parentToolCallId,
        new Set([...(this.notesOfScripts.get(parentToolCallId) ?? []), ...notes]),
      );
      return undefined;
    }
    return { content: [...content, { type: "text", text: notes.join("\n") }], structuredContent };
  }

  private take(id: string): SandboxedCall | undefined {
    const call = this.running.get(id);
    this.running.delete(id);
    return call;
  }

  private load(): Promise<Sandbox> {
    const { host } = this;
    this.loaded ??= import("../sandbox/system-sandbox.ts").then(
      ({ SystemSandbox }) =>
        new SystemSandbox({ cwd: host.cwd, homeDir: host.homeDir, shell: (script) => launchAsPi(host, script) }),
    );
    return this.loaded;
  }
}
