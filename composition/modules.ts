import { ContainerModule } from "inversify";
import { Chains } from "../application/tasks/chains.ts";
import { Reports } from "../application/tasks/reports.ts";
import { TaskConfig } from "../application/tasks/task-config.ts";
import { Tasks } from "../application/tasks/tasks.ts";
import { TurnCoordinator } from "../application/turn-coordinator.ts";
import { Workspace } from "../application/workspace.ts";
import { service } from "./service.ts";
import { Port } from "./tokens.ts";

export const sharedModule = new ContainerModule(({ bind }) => {
  service(bind, TurnCoordinator, [Port.agent, Port.clock]);
  service(bind, Workspace, [Port.project, Port.tree, Port.history, Port.files, Port.clock, Port.ui]);
});

export const taskModule = new ContainerModule(({ bind }) => {
  service(bind, TaskConfig, [Port.project, Port.files, Port.ui]);
  service(bind, Reports, [Port.project, Port.files, Port.tree, Port.ui]);
  service(bind, Chains, [Workspace, TurnCoordinator, Reports, Port.clock, Port.ui]);
  service(bind, Tasks, [TaskConfig, Workspace, TurnCoordinator, Chains, Port.ui]);
});
