import type { Agent } from "./agent.ts";
import type { Checkpoints } from "./checkpoints.ts";
import type { Clock } from "./clock.ts";
import type { CommandRunner } from "./command-runner.ts";
import type { FileSystem } from "./file-system.ts";
import type { GitHistory, GitWorkingTree } from "./git.ts";
import type { Models } from "./models.ts";
import type { Project } from "./project.ts";
import type { Prompts } from "./prompts.ts";
import type { Reviewer } from "./reviewer.ts";
import type { Sandbox } from "./sandbox.ts";
import type { SessionStore } from "./session-store.ts";
import type { StepCommits } from "./step-commits.ts";
import type { Ui } from "./ui.ts";

/** All of the outside world. */
export interface Ports {
  readonly agent: Agent;
  readonly checkpoints: Checkpoints;
  readonly clock: Clock;
  readonly commands: CommandRunner;
  readonly files: FileSystem;
  readonly history: GitHistory;
  readonly models: Models;
  readonly project: Project;
  readonly prompts: Prompts;
  /** Without one, a build that asks for a review ends as "needs-review". */
  readonly reviewer?: Reviewer;
  /** Only from a host that asks `admitToolCall` before each call. */
  readonly sandbox?: Sandbox;
  readonly session: SessionStore;
  readonly stepCommits: StepCommits;
  readonly tree: GitWorkingTree;
  readonly ui: Ui;
}
