import type { ServiceIdentifier } from "inversify";
import type { Agent } from "../ports/agent.ts";
import type { Clock } from "../ports/clock.ts";
import type { CommandRunner } from "../ports/command-runner.ts";
import type { FileSystem } from "../ports/file-system.ts";
import type { GitHistory, GitWorkingTree } from "../ports/git.ts";
import type { Project } from "../ports/project.ts";
import type { SessionStore } from "../ports/session-store.ts";
import type { Ui } from "../ports/ui.ts";

export interface Ports {
  readonly agent: Agent;
  readonly clock: Clock;
  readonly commands: CommandRunner;
  readonly files: FileSystem;
  readonly history: GitHistory;
  readonly project: Project;
  readonly session: SessionStore;
  readonly tree: GitWorkingTree;
  readonly ui: Ui;
}

export const Port: { readonly [Name in keyof Ports]: ServiceIdentifier<Ports[Name]> } = {
  agent: Symbol("agent"),
  clock: Symbol("clock"),
  commands: Symbol("commands"),
  files: Symbol("files"),
  history: Symbol("history"),
  project: Symbol("project"),
  session: Symbol("session"),
  tree: Symbol("tree"),
  ui: Symbol("ui"),
};
