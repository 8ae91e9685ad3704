import type { Refusal } from "../domain/refusal.ts";
import type { Aftermath, SandboxKind } from "../domain/sandbox/sandbox.ts";

export interface SandboxedCommand {
  /** For the host's shell to run once, in place of the command as it was written. */
  readonly command: string;
  /** Throws away what it wrote. To call when it has ended, however it ended. */
  finish(): Promise<Aftermath>;
}

/** Runs commands so that nothing they do lasts. A round is one stretch of read-only work. */
export interface Sandbox {
  /** Begins a round, unless one is under way, by proving that a write cannot get out. A refusal says how to get a sandbox. */
  open(): Promise<SandboxKind | Refusal>;
  /** Rejects if there is no sandbox. */
  wrap(command: string): Promise<SandboxedCommand>;
  /** The entries that this round's commands have left in their temporary folder. */
  scratchNames(): Promise<readonly string[]>;
  /** Ends the round, and removes its scratch space. */
  close(): Promise<void>;
}
