import { Container } from "inversify";
import { systemClock } from "../adapters/clock/system-clock.ts";
import { nodeFileSystem } from "../adapters/filesystem/node-file-system.ts";
import { CommandHistory } from "../adapters/git/command-history.ts";
import { CommandWorkingTree } from "../adapters/git/command-working-tree.ts";
import { withFallback } from "../adapters/git/fallback-history.ts";
import { gitIn } from "../adapters/git/git-command.ts";
import { NodegitHistory } from "../adapters/git/nodegit-history.ts";
import { processRunner } from "../adapters/process/process-runner.ts";
import { Tasks } from "../application/tasks/tasks.ts";
import { TurnCoordinator } from "../application/turn-coordinator.ts";
import { sharedModule, taskModule } from "./modules.ts";
import { Port, type Ports } from "./tokens.ts";

/** The host provides these four ports. The others default to Node's. */
export type Adapters = Pick<Ports, "agent" | "project" | "session" | "ui"> & Partial<Ports>;

export interface Cadence {
  readonly tasks: Tasks;
  /** Resolves when nothing of ours is running or waiting for a turn. */
  finished(): Promise<void>;
}

export function createCadence(adapters: Adapters): Cadence {
  const ports = withDefaults(adapters);
  const container = new Container();
  for (const name of Object.keys(Port) as (keyof Ports)[])
    container.bind<unknown>(Port[name]).toConstantValue(ports[name]);
  container.load(sharedModule, taskModule);
  const turns = container.get(TurnCoordinator);
  return { tasks: container.get(Tasks), finished: () => turns.finished() };
}

function withDefaults(adapters: Adapters): Ports {
  const { cwd } = adapters.project;
  const commands = adapters.commands ?? processRunner;
  const git = gitIn(cwd, commands);
  return {
    ...adapters,
    commands,
    clock: adapters.clock ?? systemClock,
    files: adapters.files ?? nodeFileSystem,
    history: adapters.history ?? withFallback(new NodegitHistory(cwd), new CommandHistory(git)),
    tree: adapters.tree ?? new CommandWorkingTree(cwd, git),
  };
}
