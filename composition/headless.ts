import { ManualClock } from "../adapters/memory/manual-clock.ts";
import { MemoryFileSystem } from "../adapters/memory/memory-file-system.ts";
import { MemoryGit, type RepositoryState } from "../adapters/memory/memory-git.ts";
import { MemorySessionStore } from "../adapters/memory/memory-session-store.ts";
import { MemoryTerminal, MemoryUi } from "../adapters/memory/memory-ui.ts";
import { type Script, ScriptedAgent } from "../adapters/memory/scripted-agent.ts";
import { ScriptedCommands } from "../adapters/memory/scripted-commands.ts";
import { type Cadence, createCadence } from "./cadence.ts";

export interface HeadlessOptions {
  /** Texts by absolute path. The project is /project, and the user's settings are in /agent. */
  readonly files?: Readonly<Record<string, string>>;
  /** Over a clean repository on `main`. */
  readonly git?: RepositoryState;
  readonly script?: Script;
  /** Whether there is an editor and views, as in Pi's terminal. */
  readonly terminal?: boolean;
  readonly trusted?: boolean;
}

export interface Headless extends Cadence {
  readonly agent: ScriptedAgent;
  readonly clock: ManualClock;
  readonly files: MemoryFileSystem;
  readonly git: MemoryGit;
  readonly session: MemorySessionStore;
  readonly ui: MemoryUi;
}

/** The features on in-memory adapters: no Pi, no disk, no process and no real time. */
export function createHeadless(options: HeadlessOptions = {}): Headless {
  const git = new MemoryGit({ root: "/project", branch: "main", ...options.git });
  const ports = {
    agent: new ScriptedAgent(options.script),
    clock: new ManualClock(),
    commands: new ScriptedCommands(() => ({ kind: "unfinished", reason: "is not scripted" })),
    files: new MemoryFileSystem(options.files),
    session: new MemorySessionStore(),
    ui: new MemoryUi(options.terminal ? new MemoryTerminal() : undefined),
  };
  const project = { cwd: "/project", agentDir: "/agent", isTrusted: () => options.trusted ?? true };
  return { ...createCadence({ ...ports, project, history: git, tree: git }), ...ports, git };
}
