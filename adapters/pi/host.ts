import { homedir } from "node:os";
import {
  type ExtensionAPI,
  type ExtensionContext,
  getAgentDir,
  SettingsManager,
  type ToolInfo,
} from "@mariozechner/pi-coding-agent";
import type { TUI } from "@mariozechner/pi-tui";
import type { ToolCall } from "../../domain/gate/call.ts";
import type { Cancel, Clock } from "../../ports/clock.ts";
import type { Project } from "../../ports/project.ts";
import { keepUpWithEvents } from "./event-queue.ts";
import { KeyWatch } from "./key-watch.ts";
import { piHas } from "./pi-version.ts";
import type { Message } from "./run-outcome.ts";
import { estimateSettling, type SettleSignals } from "./settle-estimate.ts";

/** What Pi 1 has and Pi 0.73, whose types we build against, lacks. */
interface NewerContext {
  readonly mode?: "tui" | "rpc" | "print" | "json";
  isProjectTrusted?(): boolean;
}

interface NewerEvents {
  on(event: "agent_settled", handler: (event: { readonly aborted?: boolean }) => void): void;
}

interface NewerTool extends ToolInfo {
  readonly annotations?: { readonly readOnlyHint?: boolean; readonly destructiveHint?: boolean };
}

interface NewerSettings {
  create(cwd: string, agentDir: string, options: { readonly projectTrusted: boolean }): SettingsManager;
}

interface FocusOfTui {
  getFocusedComponent?(): Focused | null;
  readonly focusedComponent?: Focused | null;
}

/** Of the components that can have the focus, only the editor has these. */
interface Focused {
  getText?(): string;
  isShowingAutocomplete?(): boolean;
}

const ownerKey = Symbol.for("pi-cadence.ownerOfProcess");
const shared = globalThis as { [ownerKey]?: Host };
const disposalPollMs = 1000;

/** One Pi session. It hides most of what differs between versions of Pi. */
export class Host implements Project {
  readonly cwd: string;
  readonly agentDir: string = getAgentDir();
  readonly homeDir: string = homedir();
  /** "batch" is print and JSON mode: nobody can answer, and Pi exits when the command returns. */
  readonly mode: "terminal" | "rpc" | "batch";
  /** False in a program that embeds Pi, and in a session that an extension opens beside Pi's own. */
  readonly ownsProcess: boolean;
  readonly keys: KeyWatch;
  private readonly closers = new Set<() => void>();
  private closed = false;

  /** Timers end with the session: Pi's objects throw once it is over, and from a timer that would crash Pi. */
  readonly clock: Clock;

  constructor(
    readonly pi: ExtensionAPI,
    readonly context: ExtensionContext & NewerContext,
    clock: Clock,
  ) {
    this.cwd = context.cwd;
    this.mode = modeOf(context);
    this.keys = new KeyWatch(this);
    this.ownsProcess = isPiProcess() && !shared[ownerKey]?.isOpen;
    if (this.ownsProcess) shared[ownerKey] = this;
    else this.watchForDisposal();
    this.clock = { ...clock, after: (milliseconds, action) => this.startTimer(clock, milliseconds, action) };
    if (!piHas("awaited events")) keepUpWithEvents(this);
  }

  /** `dispose()` in Pi's SDK ends a session without an event. The only sign is that its context throws. */
  get isOpen(): boolean {
    try {
      if (!this.closed) this.context.isIdle();
    } catch {
      this.close();
    }
    return !this.closed;
  }

  /** Whether stdout carries Pi's events as lines of JSON. Before Pi 0.78 only the arguments tell JSON mode from print. */
  get speaksJson(): boolean {
    const isJsonMode = process.argv.some((argument, index, all) => argument === "json" && all[index - 1] === "--mode");
    return this.ownsProcess && (this.mode === "rpc" || (this.mode === "batch" && isJsonMode));
  }

  isTrustedForThisRun(): boolean {
    return process.argv.some((argument) => argument === "--approve" || argument === "-a");
  }

  exitWithFailure(): void {
    if (this.mode === "batch" && this.ownsProcess) process.exitCode = 1;
  }

  isTrusted(): boolean {
    return this.isOpen && (this.context.isProjectTrusted?.() ?? true);
  }

  /** Pi's settings as they are on disk now. Pi 0.73 knows no trust, and ignores the option. */
  settings(): SettingsManager {
    const newer: NewerSettings = SettingsManager;
    return newer.create(this.cwd, this.agentDir, { projectTrusted: this.isTrusted() });
  }

  /** A setting of Pi 1. */
  externalEditor(): string | undefined {
    const settings = this.settings().getGlobalSettings();
    return "externalEditor" in settings && typeof settings.externalEditor === "string"
      ? settings.externalEditor.trim()
      : undefined;
  }

  /** Pi waits for the handler before each request of a run. What it returns is sent in place of the messages. */
  onRequest(handler: (messages: readonly Message[]) => Promise<Message[] | undefined> | undefined): void {
    // Where Pi has both events, a change in `context` would rewrite the system prompt, and so break the cache.
    const event = piHas("context_with_system") ? "context_with_system" : "context";
    this.pi.on(event as "context", async ({ messages }) => ({ messages: await handler(messages) }));
  }

  traitsOf(name: string): ToolCall["traits"] {
    const tool: NewerTool | undefined = this.pi.getAllTools().find((known) => known.name === name);
    if (!tool) return undefined;
    const { readOnlyHint, destructiveHint } = tool.annotations ?? {};
    return { readOnlyHint, destructiveHint, isBuiltIn: tool.sourceInfo.source === "builtin" };
  }

  watchSettling(onSettled: (aborted: boolean) => void): SettleSignals {
    if (!piHas("agent_settled")) return estimateSettling(this, onSettled);
    (this.pi as ExtensionAPI & NewerEvents).on("agent_settled", ({ aborted = false }) => onSettled(aborted));
    return { isCompacting: () => false, settleNow: () => undefined };
  }

  /** Pi 1 paints right after a key, which is before a view that the key opens, and then not for 16 ms. */
  paintSoon(tui: TUI & { renderNow?(): void }): void {
    setImmediate(() => this.isOpen && tui.renderNow?.());
  }

  /** Neither Pi says so outright. The editor's completion list counts as a dialog. */
  isEditorFocused(tui: TUI | undefined): boolean {
    const internals = tui as FocusOfTui | undefined;
    const focused = internals?.getFocusedComponent?.() ?? internals?.focusedComponent;
    return !focused || (focused.getText !== undefined && !focused.isShowingAutocomplete?.());
  }

  onClose(action: () => void): Cancel {
    this.closers.add(action);
    return () => this.closers.delete(action);
  }

  close(): void {
    this.closed = true;
    for (const action of [...this.closers]) action();
    this.closers.clear();
  }

  /** So that a check or a long timer does not outlive a session that was disposed of. */
  private watchForDisposal(): void {
    const poll = setInterval(() => this.isOpen, disposalPollMs).unref();
    this.onClose(() => clearInterval(poll));
  }

  private startTimer(clock: Clock, milliseconds: number, action: () => void): Cancel {
    if (this.closed) return () => undefined;
    const stop = clock.after(milliseconds, () => {
      forget();
      if (this.isOpen) action();
    });
    const forget = this.onClose(stop);
    return () => {
      forget();
      stop();
    };
  }
}

/** Pi's command line names the process, and marks the environment. A program that Pi starts inherits only the mark. */
function isPiProcess(): boolean {
  return process.title === "pi" || (process.env.PI_CODING_AGENT === "true" && process.title !== process.argv0);
}

function modeOf(context: ExtensionContext & NewerContext): Host["mode"] {
  if (!context.hasUI) return "batch";
  const isTerminal = context.mode ? context.mode === "tui" : context.ui.getAllThemes().length > 0;
  return isTerminal ? "terminal" : "rpc";
}

/** On /reload, Pi 1 redraws the conversation before the session starts, and so before our tool is registered. */
export function drawUnregisteredTool(pi: ExtensionAPI, name: string, renderers: object): void {
  const newer = pi as {
    registerToolRenderer?(resolve: (tool: string, next: () => object | undefined) => object | undefined): void;
  };
  newer.registerToolRenderer?.((tool, next) => next() ?? (tool === name ? renderers : undefined));
}
