import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Features } from "../../application/features.ts";
import { piSettings } from "../../application/shared/json-file.ts";
import { inBackground, type Outcome, reportFailure } from "../../application/shared/outcome.ts";
import { isSuccess } from "../../domain/jobs/status.ts";
import type { Ports } from "../../ports/ports.ts";
import { systemClock } from "../clock/system-clock.ts";
import { NodeFileSystem } from "../filesystem/node-file-system.ts";
import { noteStop } from "./briefing-hooks.ts";
import { Display } from "./display.ts";
import { Host } from "./host.ts";
import { JobEvents } from "./job-events.ts";
import { PiAgent } from "./pi-agent.ts";
import { PiCommandRunner } from "./pi-command-runner.ts";
import { PiModels } from "./pi-models.ts";
import { PiPrompts } from "./pi-prompts.ts";
import { PiSandbox } from "./pi-sandbox.ts";
import { PiSessionStore } from "./pi-session-store.ts";
import { PiUi } from "./pi-ui.ts";

export type Build = (ports: Omit<Ports, "history" | "tree" | "checkpoints" | "stepCommits">) => Features;

/** How long an RPC command's response waits, so that a quick command's messages come before it. */
const rpcResponseMs = 200;
const launchMs = 150;

/** The features on Pi's adapters, for as long as one Pi session lasts. */
export class PiSession {
  readonly host: Host;
  readonly agent: PiAgent;
  readonly ui: PiUi;
  readonly store: PiSessionStore;
  readonly display: Display;
  readonly models: PiModels;
  readonly sandbox: PiSandbox;
  readonly runner: PiCommandRunner;
  /** The session was opened for a build to go on in. */
  isFreshBuild = false;
  readonly files = new NodeFileSystem();
  private readonly buildFeatures: () => Features;
  private readonly jobEvents: JobEvents;
  private built: Features | undefined;
  private commandsRunning = 0;

  constructor(pi: ExtensionAPI, context: ExtensionContext, build: Build) {
    const host = new Host(pi, context, systemClock);
    const { files } = this;
    this.runner = new PiCommandRunner(host);
    this.models = new PiModels(host, piSettings(host.agentDir, files));
    this.host = host;
    this.store = new PiSessionStore(host);
    this.display = new Display(host, this.store);
    this.agent = new PiAgent(host, this.display);
    this.ui = new PiUi(host);
    this.sandbox = new PiSandbox(host, this.ui);
    this.jobEvents = new JobEvents(this);
    this.buildFeatures = () =>
      build({
        project: host,
        agent: this.agent,
        ui: this.ui,
        session: this.store,
        clock: host.clock,
        files,
        commands: this.runner,
        models: this.models,
        prompts: new PiPrompts(host),
        reviewer: async (request) => (await import("./pi-reviewer.ts")).reviewInPi(host, request),
        sandbox: this.sandbox,
      });
    this.ui.terminal?.onInterrupt(() => this.agent.interrupt());
    pi.on("session_shutdown", async () => {
      if (host.mode === "batch" && this.commandsRunning === 0 && context.isIdle()) await this.awaitCheck();
      this.ui.clear();
      host.close();
      await this.built?.finished();
      await this.jobEvents.flushed();
    });
  }

  /** Built on first use, so that launching into an empty session does not wait for them. */
  get features(): Features {
    if (!this.built) {
      this.built = this.buildFeatures();
      this.built.jobs.subscribe((update) => this.jobEvents.pass(update));
      this.agent.announceRun();
    }
    return this.built;
  }

  /** For what can wait until Pi has drawn itself, which would also wipe a notice. Print mode draws nothing. */
  afterLaunch(work: () => unknown): void {
    const start = (): void => inBackground(this.ui, Promise.resolve().then(work));
    if (this.host.mode === "batch") start();
    else this.host.clock.after(launchMs, start);
  }

  /** Runs a command of ours, and resolves when Pi's handler should return in this mode. */
  async command(command: (features: Features) => Promise<Outcome>): Promise<void> {
    const { host } = this;
    this.commandsRunning++;
    const work = host.keys
      .catchUp()
      .then(() => command(this.features))
      .catch((error: unknown) => reportFailure(this.ui, error))
      .finally(() => this.commandsRunning--);
    // Print mode ends when the handler returns, while the terminal takes no input until it does.
    if (host.mode === "batch") {
      if ((await work) === "failed") host.exitWithFailure();
      await this.jobEvents.flushed();
      noteStop(this);
    }
    if (host.mode === "rpc") await Promise.race([work, new Promise((resolve) => setTimeout(resolve, rpcResponseMs))]);
  }

  /** Print mode ends with the last reply. If that has given a stopped job something to do, the job is still to come. */
  private async awaitCheck(): Promise<void> {
    // Pi 0.73 shuts down while the run's last events are still on their way to us.
    await new Promise(setImmediate);
    this.agent.settleNow();
    const stopListening = this.built?.jobs.subscribe((update) => {
      if (update.type === "result" && !isSuccess(update.result.status)) this.host.exitWithFailure();
    });
    await this.built?.finished();
    stopListening?.();
  }
}

/** Gives the session, which begins with the first call. Pi loads the extension anew for the next one. */
export type SessionOf = (context: ExtensionContext) => PiSession;
