import { ContainerModule } from "inversify";
import { ApprovalFile } from "../../application/catalog/approval-file.ts";
import { Approvals } from "../../application/catalog/approvals.ts";
import { Library } from "../../application/catalog/library.ts";
import { Messages } from "../../application/catalog/messages.ts";
import { PromptLibrary } from "../../application/catalog/prompt-library.ts";
import { TaskConfig } from "../../application/catalog/task-config.ts";
import { JobCommands } from "../../application/jobs/job-commands.ts";
import { Jobs } from "../../application/jobs/jobs.ts";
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
  service(bind, PromptLibrary, [Port.prompts, Port.project, Port.files, Port.clock, Port.ui]);
  service(bind, Library, [TaskConfig, PromptLibrary]);
  service(bind, ApprovalFile, [Port.project, Port.files]);
  service(bind, Approvals, [ApprovalFile, Library, Port.ui]);
  service(bind, Messages, [Library, Approvals, Workspace]);
  service(bind, CommitTasks, [SingleTasks, Port.history, Port.clock, Port.ui]);
  service(bind, Tasks, [
    Library,
    Approvals,
    Workspace,
    SingleTasks,
    CommitTasks,
    Chains,
    Proposals,
    Jobs,
    JobCommands,
    Port.ui,
  ]);
});
