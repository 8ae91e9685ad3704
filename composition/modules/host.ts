import { ContainerModule } from "inversify";
import { Approvals } from "../../application/catalog/approvals.ts";
import { TaskConfig } from "../../application/catalog/task-config.ts";
import { Conversation } from "../../application/conversation.ts";
import { Dashboard } from "../../application/dashboard.ts";
import { Autoprompt } from "../../application/follow-ups/autoprompt.ts";
import { FollowUpSettingsFile } from "../../application/follow-ups/follow-up-settings.ts";
import { Gate } from "../../application/gate/gate.ts";
import { ReadOnlyBash } from "../../application/gate/read-only-bash.ts";
import { Guests } from "../../application/jobs/guests.ts";
import { JobChecks } from "../../application/jobs/job-checks.ts";
import { JobCommands } from "../../application/jobs/job-commands.ts";
import { JobStore } from "../../application/jobs/job-store.ts";
import { StepTodos } from "../../application/jobs/step-todos.ts";
import { FreshSteps } from "../../application/overnight/fresh-steps.ts";
import { Remarks } from "../../application/overnight/remarks.ts";
import { Overview } from "../../application/overview.ts";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { PlanContext } from "../../application/plan/plan-context.ts";
import { PlanFiles } from "../../application/plan/plan-files.ts";
import { PlanSettings } from "../../application/plan/plan-settings.ts";
import { Proposals } from "../../application/proposals/proposals.ts";
import { Briefing } from "../../application/shared/briefing.ts";
import { TurnCoordinator } from "../../application/shared/turn-coordinator.ts";
import { Chains } from "../../application/tasks/chains.ts";
import { TodoCommands } from "../../application/todo-commands.ts";
import { Todos } from "../../application/todos/todos.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

export const hostModule = new ContainerModule(({ bind }) => {
  service(bind, TodoCommands, [Todos, StepTodos, JobStore, Briefing, Port.ui]);
  service(bind, Dashboard, [PlanMode, PlanFiles, JobStore, Todos, TaskConfig, TurnCoordinator, Port.ui]);
  service(bind, Overview, [
    TurnCoordinator,
    JobCommands,
    Chains,
    JobChecks,
    Approvals,
    Dashboard,
    PlanMode,
    Todos,
    Autoprompt,
    TaskConfig,
    PlanSettings,
    FollowUpSettingsFile,
    ReadOnlyBash,
    Port.history,
    Port.ui,
  ]);
  service(bind, Conversation, [
    PlanContext,
    TaskConfig,
    Briefing,
    FreshSteps,
    Remarks,
    Gate,
    Guests,
    Proposals,
    Chains,
    Dashboard,
    Port.ui,
  ]);
});
