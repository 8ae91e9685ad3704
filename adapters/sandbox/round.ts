import { readFileSync } from "node:fs";
import { join } from "node:path";
import { shellQuoted } from "../../domain/checks/shell-quoted.ts";
import type { Aftermath } from "../../domain/sandbox/sandbox.ts";
import type { SandboxedCommand } from "../../ports/sandbox.ts";
import type { Confinement } from "./confinement.ts";
import { entriesOf, ifReadable } from "./paths.ts";
import { Scratch } from "./scratch.ts";

const spaceCheckMs = 200;

/** The commands that share one confinement and one temporary folder. */
export class Round {
  readonly scratch: Scratch;
  private readonly unfinished = new Set<() => void>();

  constructor(
    readonly confinement: Confinement,
    maxScratchBytes: number,
  ) {
    this.scratch = new Scratch(confinement.scratchBase, maxScratchBytes);
  }

  async wrap(command: string): Promise<SandboxedCommand> {
    const { scratch, confinement } = this;
    const folders = { temporary: scratch.temporary, own: scratch.take() };
    const line = await confinement.commandLine(command, folders);
    const pidFile = join(folders.own, "pid");
    let wasStopped = false;
    const stopWatching = this.watchSpace(() => {
      wasStopped = true;
      kill(pidFile, "leader");
      kill(pidFile, "group");
    });
    const finish = async (): Promise<Aftermath> => {
      stopWatching();
      // Seatbelt does not end what a command left running.
      if (confinement.kind === "seatbelt") kill(pidFile, "group");
      const isOver = wasStopped || (await scratch.isOverLimit());
      const discarded = await confinement.discarded(folders);
      if (isOver) await scratch.emptyTemporary();
      // The result need not wait for this.
      setImmediate(() => void scratch.release(folders.own));
      return { kind: confinement.kind, discarded, exceededBytes: isOver ? scratch.limitBytes : undefined };
    };
    // With `exec`, the sandbox is the process that the host ends on Esc or at a timeout.
    return { command: `echo $$ >${shellQuoted(pidFile)} && exec ${line}`, finish };
  }

  scratchNames(): string[] {
    const names = entriesOf(this.scratch.temporary).map(({ name }) => name);
    return names.filter((name) => !this.confinement.ownNames.includes(name));
  }

  end(): Promise<void> {
    for (const stopWatching of this.unfinished) stopWatching();
    return this.scratch.remove();
  }

  private watchSpace(onFull: () => void): () => void {
    const stop = (): void => {
      this.unfinished.delete(stop);
      clearTimeout(timer);
    };
    const timer = setTimeout(async () => {
      const isFull = await this.scratch.isOverLimit().catch(() => false);
      if (!this.unfinished.has(stop)) return;
      if (isFull) onFull();
      else timer.refresh();
    }, spaceCheckMs).unref();
    this.unfinished.add(stop);
    return stop;
  }
}

function kill(pidFile: string, whom: "leader" | "group"): void {
  const pid = Number(ifReadable(() => readFileSync(pidFile, "utf8")));
  try {
    if (pid > 1) process.kill(whom === "group" ? -pid : pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}
