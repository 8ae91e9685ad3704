import { ManualClock } from "../adapters/memory/manual-clock.ts";
import { MemoryCheckpoints } from "../adapters/memory/memory-checkpoints.ts";
import { MemoryFileSystem } from "../adapters/memory/memory-file-system.ts";
import { MemoryGit, type RepositoryState } from "../adapters/memory/memory-git.ts";
import { MemoryModels } from "../adapters/memory/memory-models.ts";
import { MemoryPrompts } from "../adapters/memory/memory-prompts.ts";
import { MemorySandbox } from "../adapters/memory/memory-sandbox.ts";
import { MemorySessionStore } from "../adapters/memory/memory-session-store.ts";
import { MemoryStepCommits } from "../adapters/memory/memory-step-commits.ts";
import { MemoryDialogs, MemoryTerminal, MemoryUi } from "../adapters/memory/memory-ui.ts";
import { type Script, ScriptedAgent } from "../adapters/memory/scripted-agent.ts";
import { ScriptedCommands, type Shell } from "../adapters/memory/scripted-commands.ts";
import { type ReviewScript, ScriptedReviewer } from "../adapters/memory/scripted-reviewer.ts";
import type { Features } from "../application/features.ts";
import { createCadence } from "./cadence.ts";

export interface HeadlessOptions {
  /** Texts by absolute path. The project is /project, and the user's settings are in /agent. */
  readonly files?: Readonly<Record<string, string>>;
  /** Over a clean repository on `main`. */
  readonly git?: RepositoryState;
  readonly script?: Script;
  /** What the reviewer answers. By default it finds nothing. */
  readonly review?: ReviewScript;
  /** What each check does. */
  readonly shell?: Shell;
  /** As in Pi: "print" has no one to ask, "rpc" has dialogs, and "terminal" also has an editor and views. Default: "print". */
  readonly mode?: "print" | "rpc" | "terminal";
  /** As `provider/id`. The first is the user's own. */
  readonly models?: readonly string[];
  /** To go on from an earlier run, as after a restart. */
  readonly session?: MemorySessionStore;
  readonly checkpoints?: MemoryCheckpoints;
  readonly stepCommits?: MemoryStepCommits;
  /** For tests that call `conversation.admitToolCall`. */
  readonly sandbox?: MemorySandbox;
  readonly trusted?: boolean;
}

export interface Headless extends Features {
  readonly checkpoints: MemoryCheckpoints;
  readonly stepCommits: MemoryStepCommits;
  readonly commands: ScriptedCommands;
  readonly models: MemoryModels;
  readonly agent: ScriptedAgent;
  readonly clock: ManualClock;
  readonly files: MemoryFileSystem;
  readonly git: MemoryGit;
  readonly prompts: MemoryPrompts;
  readonly reviewer: ScriptedReviewer;
  readonly session: MemorySessionStore;
  readonly ui: MemoryUi;
}

/** The features on in-memory adapters: no Pi, no disk, no process and no real time. */
export function createHeadless(options: HeadlessOptions = {}): Headless {
  const { mode = "print" } = options;
  const git = new MemoryGit({ root: "/project", branch: "main", ...options.git });
  const files = new MemoryFileSystem(options.files);
  const checkpoints = new MemoryCheckpoints(files, "/project", options.checkpoints?.store);
  const ports = {
    checkpoints,
    stepCommits: new MemoryStepCommits(checkpoints, options.stepCommits?.commits),
    agent: new ScriptedAgent(options.script),
    clock: new ManualClock(),
    commands: new ScriptedCommands(options.shell),
    files,
    models: new MemoryModels(options.models),
    prompts: new MemoryPrompts(),
    sandbox: options.sandbox,
    session: options.session ?? new MemorySessionStore(),
    ui: new MemoryUi(
      mode === "print" ? undefined : new MemoryDialogs(),
      mode === "terminal" ? new MemoryTerminal() : undefined,
    ),
  };
  const project = { cwd: "/project", agentDir: "/agent", homeDir: "/home", isTrusted: () => options.trusted ?? true };
  const reviewer = new ScriptedReviewer(options.review);
  const features = createCadence({ ...ports, project, history: git, tree: git, reviewer: reviewer.review });
  return { ...features, ...ports, git, reviewer };
}

export type { RepositoryState, ReviewScript, Script, Shell };
export {
  ManualClock,
  MemoryCheckpoints,
  MemoryDialogs,
  MemoryFileSystem,
  MemoryGit,
  MemoryModels,
  MemoryPrompts,
  MemorySandbox,
  MemorySessionStore,
  MemoryStepCommits,
  MemoryTerminal,
  MemoryUi,
  ScriptedAgent,
  ScriptedCommands,
  ScriptedReviewer,
};
