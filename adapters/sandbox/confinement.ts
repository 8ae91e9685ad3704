import type { DiscardedChange, SandboxKind } from "../../domain/sandbox/sandbox.ts";
import type { Shell } from "../process/shell-script.ts";

/** Where commands run, and in what. */
export interface Site {
  readonly cwd: string;
  readonly homeDir: string;
  readonly env: NodeJS.ProcessEnv;
  readonly shell: Shell;
}

export interface Folders {
  /** The round's temporary folder. */
  readonly temporary: string;
  /** Empty, and this command's alone. */
  readonly own: string;
}

/** One way to confine a command. None is used before it has passed the proof. */
export interface Confinement {
  readonly kind: SandboxKind;
  /** The folder in which to make the scratch space. */
  readonly scratchBase: string;
  /** Entries that it makes in the temporary folder for its own use. */
  readonly ownNames: readonly string[];
  /** A program and its arguments, as a line for a shell. */
  commandLine(command: string, folders: Folders): Promise<string>;
  discarded(folders: Folders): Promise<DiscardedChange[]>;
}
