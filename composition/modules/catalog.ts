import { ContainerModule } from "inversify";
import { Approvals } from "../../application/catalog/approvals.ts";
import { TaskConfig } from "../../application/catalog/task-config.ts";
import { Proposals } from "../../application/proposals/proposals.ts";
import { Workspace } from "../../application/shared/workspace.ts";
import { Chains } from "../../application/tasks/chains.ts";
import { CommitTasks } from "../../application/tasks/commit-tasks.ts";
import { SingleTasks } from "../../application/tasks/single-tasks.ts";
import { Tasks } from "../../application/tasks/tasks.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

/** Finding and picking tasks. */
export const catalogModule = new ContainerModule(({ bind }) => {
  service(bind, TaskConfig, [Port.project, Port.files, Port.ui]);
  service(bind, Approvals, [Port.project, Port.files, Port.ui]);
  service(bind, CommitTasks, [SingleTasks, Port.history, Port.clock, Port.ui]);
  service(bind, Tasks, [TaskConfig, Workspace, SingleTasks, CommitTasks, Chains, Proposals, Port.ui]);
});
