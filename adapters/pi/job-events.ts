import { Writable } from "node:stream";
import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import type { JobUpdate } from "../../domain/jobs/result.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { PiSession } from "./pi-session.ts";

const flag = "cadence-result";
const channel = "pi-cadence:job";
/** The flag stays set through /new and /reload, but only the launch finds another run's file. */
const cleared = Symbol.for("pi-cadence.resultFileCleared");
const shared = globalThis as { [cleared]?: true };

export function registerResultFlag(pi: ExtensionAPI): void {
  pi.registerFlag(flag, { description: "Write the last job's result to this file, as JSON", type: "string" });
}

/** Passes what happens to jobs on: to other extensions, to a JSON or RPC client, and to the result file. */
export class JobEvents {
  private readonly path: string | undefined;
  private written: Promise<void> = Promise.resolve();

  constructor(private readonly session: Pick<PiSession, "host" | "files" | "ui">) {
    const { host, files } = session;
    const given = host.ownsProcess && host.pi.getFlag(flag);
    this.path = typeof given === "string" && given !== "" ? files.join(host.cwd, given) : undefined;
    if (this.path && !shared[cleared]) this.clear();
    if (this.path) shared[cleared] = true;
  }

  /** Resolves when the result file is up to date. */
  flushed(): Promise<void> {
    return this.written;
  }

  pass(update: JobUpdate): void {
    const { host, files } = this.session;
    if (host.isOpen) host.pi.events.emit(channel, update);
    if (host.speaksJson) {
      // Pi sends extensions' writes to stderr. This goes through the same stream as Pi's events, so no line is split.
      const line = `${JSON.stringify({ ...update, type: `cadence_${update.type}` })}\n`;
      Writable.prototype.write.call(process.stdout, line, "utf8");
    }
    if (update.type === "started") this.clear();
    if (update.type === "result")
      this.change((path) => files.write(path, `${JSON.stringify(update.result, null, 2)}\n`));
  }

  /** An earlier result must not pass for that of a job which is killed, or never starts. */
  private clear(): void {
    this.change((path) => this.session.files.remove(path));
  }

  private change(action: (path: string) => Promise<void>): void {
    const { path, session } = this;
    if (!path) return;
    this.written = this.written
      .then(() => action(path))
      .catch((error: unknown) => {
        session.ui.notify(`--${flag} ${path} could not be written: ${messageOf(error)}`, "warning");
        session.host.exitWithFailure();
      });
  }
}
