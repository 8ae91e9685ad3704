import { ContainerModule } from "inversify";
import { Approvals } from "../../application/catalog/approvals.ts";
import { TaskConfig } from "../../application/catalog/task-config.ts";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { Proposals } from "../../application/proposals/proposals.ts";
import { Questionnaires } from "../../application/proposals/questionnaires.ts";
import { Checks } from "../../application/shared/checks.ts";
import { ModelSwitch } from "../../application/shared/model-switch.ts";
import { TurnCoordinator } from "../../application/shared/turn-coordinator.ts";
import { Workspace } from "../../application/shared/workspace.ts";
import { ChainRecord } from "../../application/tasks/chain-record.ts";
import { Chains } from "../../application/tasks/chains.ts";
import { SingleTasks } from "../../application/tasks/single-tasks.ts";
import { TaskRunner } from "../../application/tasks/task-runner.ts";
import { Todos } from "../../application/todos/todos.ts";
import { service } from "../service.ts";
import { allPorts, Port } from "../tokens.ts";

export const taskModule = new ContainerModule(({ bind }) => {
  service(bind, TaskRunner, [ModelSwitch, Checks, Approvals, PlanMode, Port.ui]);
  service(bind, SingleTasks, [TaskRunner, Workspace, TurnCoordinator, Proposals, Port.ui]);
  service(bind, ChainRecord, [Port.session, Port.ui]);
  service(bind, Chains, [TaskRunner, Workspace, TurnCoordinator, PlanMode, ChainRecord, allPorts]);
  service(bind, Questionnaires, [TaskConfig, PlanMode, Todos, Port.ui]);
  service(bind, Proposals, [TaskConfig, TurnCoordinator, Questionnaires, Port.session, Port.ui]);
});
