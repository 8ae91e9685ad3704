import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Outcome } from "../../application/outcome.ts";
import { messageOf } from "../../domain/refusal.ts";
import { systemClock } from "../clock/system-clock.ts";
import { Host } from "./host.ts";
import { PiAgent } from "./pi-agent.ts";
import { PiSessionStore } from "./pi-session-store.ts";
import { PiUi } from "./pi-ui.ts";

/** The ports that Pi provides. */
export interface PiPorts {
  readonly project: Host;
  readonly agent: PiAgent;
  readonly ui: PiUi;
  readonly session: PiSessionStore;
  readonly clock: Host["clock"];
}

export interface PiSession<Features> {
  readonly host: Host;
  readonly ui: PiUi;
  readonly features: Features;
}

/** How long an RPC command's response waits, so that a quick command's messages come before it. */
const rpcResponseMs = 200;

/** Builds the features when Pi's session starts, and ends them with it. Pi loads the extension anew for the next. */
export class Sessions<Features> {
  current: PiSession<Features> | undefined;

  constructor(
    private readonly pi: ExtensionAPI,
    private readonly build: (ports: PiPorts) => Features & { finished(): Promise<void> },
  ) {
    pi.on("session_start", (_event, context) => void this.open(context));
  }

  open(context: ExtensionContext): PiSession<Features> {
    if (this.current) return this.current;
    const host = new Host(this.pi, context, systemClock);
    const [agent, ui] = [new PiAgent(host), new PiUi(host)];
    ui.terminal?.onEscape(() => agent.interrupt());
    const features = this.build({ project: host, agent, ui, session: new PiSessionStore(host), clock: host.clock });
    this.pi.on("session_shutdown", () => {
      host.close();
      return features.finished();
    });
    this.current = { host, ui, features };
    return this.current;
  }

  /** Runs a command of ours, and resolves when Pi's handler should return in this mode. */
  async command(context: ExtensionContext, command: (features: Features) => Promise<Outcome>): Promise<void> {
    const { host, ui, features } = this.open(context);
    const work = command(features).catch((error: unknown): Outcome => {
      ui.notify(`pi-cadence failed: ${messageOf(error)}`, "error");
      return "failed";
    });
    // Print mode ends when the handler returns, while the terminal takes no input until it does.
    if (host.mode === "batch" && (await work) === "failed") process.exitCode = 1;
    if (host.mode === "rpc") {
      await Promise.race([work, new Promise<void>((resolve) => host.clock.after(rpcResponseMs, resolve))]);
    }
  }
}
