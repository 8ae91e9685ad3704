import { Container } from "inversify";
import { FunctionAgent } from "../adapters/agent/function-agent.ts";
import { GitCheckpoints } from "../adapters/checkpoints/git-checkpoints.ts";
import { GitStepCommits } from "../adapters/checkpoints/git-step-commits.ts";
import { systemClock } from "../adapters/clock/system-clock.ts";
import { NodeFileSystem } from "../adapters/filesystem/node-file-system.ts";
import { CommandHistory } from "../adapters/git/command-history.ts";
import { CommandWorkingTree } from "../adapters/git/command-working-tree.ts";
import { withFallback } from "../adapters/git/fallback-history.ts";
import { gitIn } from "../adapters/git/git-command.ts";
import { NodegitHistory } from "../adapters/git/nodegit-history.ts";
import { MemoryModels } from "../adapters/memory/memory-models.ts";
import { MemorySessionStore } from "../adapters/memory/memory-session-store.ts";
import { ProcessRunner } from "../adapters/process/process-runner.ts";
import { Conversation } from "../application/conversation.ts";
import type { Features } from "../application/features.ts";
import { Autoprompt } from "../application/follow-ups/autoprompt.ts";
import { FollowUps } from "../application/follow-ups/follow-ups.ts";
import { JobCommands } from "../application/jobs/job-commands.ts";
import { StepBoundary } from "../application/jobs/step-boundary.ts";
import { Reviews } from "../application/overnight/reviews.ts";
import { Overview } from "../application/overview.ts";
import { PlanMode } from "../application/phase/plan-mode.ts";
import { Builds } from "../application/plan/builds.ts";
import { PlanCommands } from "../application/plan/plan-commands.ts";
import { PlanWatch } from "../application/plan/plan-watch.ts";
import { TurnCoordinator } from "../application/shared/turn-coordinator.ts";
import { Reports } from "../application/tasks/reports.ts";
import { Tasks } from "../application/tasks/tasks.ts";
import { TodoCommands } from "../application/todo-commands.ts";
import type { Ports } from "../ports/ports.ts";
import { catalogModule } from "./modules/catalog.ts";
import { checkModule } from "./modules/checks.ts";
import { followUpModule } from "./modules/follow-ups.ts";
import { gateModule } from "./modules/gate.ts";
import { hostModule } from "./modules/host.ts";
import { jobModule } from "./modules/jobs.ts";
import { overnightModule } from "./modules/overnight.ts";
import { planModule } from "./modules/plan.ts";
import { sharedModule } from "./modules/shared.ts";
import { taskModule } from "./modules/tasks.ts";
import { allPorts, Port } from "./tokens.ts";

/** The host provides these three ports. The others default to Node's, a session in memory and no models to switch to. */
export type Adapters = Pick<Ports, "agent" | "project" | "ui"> & Partial<Ports>;

export function createCadence(adapters: Adapters): Features {
  const ports = withDefaults(adapters);
  const container = new Container();
  for (const name of Object.keys(Port) as (keyof Ports)[]) {
    container.bind<unknown>(Port[name]).toConstantValue(ports[name]);
  }
  container.bind(allPorts).toConstantValue(ports);
  container.load(
    sharedModule,
    gateModule,
    catalogModule,
    taskModule,
    planModule,
    checkModule,
    jobModule,
    overnightModule,
    followUpModule,
    hostModule,
  );
  const turns = container.get(TurnCoordinator);
  const conversation = container.get(Conversation);
  // These only listen, so nothing else asks for them.
  container.get(Reports);
  container.get(PlanWatch);
  container.get(Reviews);
  if (ports.agent instanceof FunctionAgent) ports.agent.attach(conversation, ports.session);
  return {
    conversation,
    tasks: container.get(Tasks),
    plan: container.get(PlanCommands),
    planMode: container.get(PlanMode),
    builds: container.get(Builds),
    jobs: container.get(JobCommands),
    todos: container.get(TodoCommands),
    autoprompt: container.get(Autoprompt),
    followUps: container.get(FollowUps),
    overview: container.get(Overview),
    async finished() {
      await container.get(StepBoundary).queue.drained();
      await turns.finished();
    },
  };
}

function withDefaults(adapters: Adapters): Ports {
  const { cwd } = adapters.project;
  const commands = adapters.commands ?? new ProcessRunner();
  const git = gitIn(cwd, commands);
  return {
    ...adapters,
    commands,
    checkpoints: adapters.checkpoints ?? new GitCheckpoints(adapters.project, commands),
    stepCommits: adapters.stepCommits ?? new GitStepCommits(adapters.project, commands),
    clock: adapters.clock ?? systemClock,
    files: adapters.files ?? new NodeFileSystem(),
    history: adapters.history ?? withFallback(new NodegitHistory(cwd), new CommandHistory(cwd, git)),
    models: adapters.models ?? new MemoryModels(),
    prompts: adapters.prompts ?? { list: () => [] },
    session: adapters.session ?? new MemorySessionStore(),
    tree: adapters.tree ?? new CommandWorkingTree(cwd, git),
  };
}
