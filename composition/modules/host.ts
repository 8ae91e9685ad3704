import { ContainerModule } from "inversify";
import { Approvals } from "../../application/catalog/approvals.ts";
import { TaskConfig } from "../../application/catalog/task-config.ts";
import { Conversation } from "../../application/conversation.ts";
import { Dashboard } from "../../application/dashboard.ts";
import { Autoprompt } from "../../application/follow-ups/autoprompt.ts";
import { FollowUpSettingsFile } from "../../application/follow-ups/follow-up-settings.ts";
import { Gate } from "../../application/gate/gate.ts";
import { Overview } from "../../application/overview.ts";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { Builder } from "../../application/plan/builder.ts";
import { PlanContext } from "../../application/plan/plan-context.ts";
import { PlanFiles } from "../../application/plan/plan-files.ts";
import { PlanSettings } from "../../application/plan/plan-settings.ts";
import { Proposals } from "../../application/proposals/proposals.ts";
import { Briefing } from "../../application/shared/briefing.ts";
import { Checks } from "../../application/shared/checks.ts";
import { TurnCoordinator } from "../../application/shared/turn-coordinator.ts";
import { Chains } from "../../application/tasks/chains.ts";
import { Todos } from "../../application/todos/todos.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

export const hostModule = new ContainerModule(({ bind }) => {
  service(bind, Dashboard, [PlanMode, PlanFiles, Builder, Todos, TurnCoordinator, Port.clock, Port.ui]);
  service(bind, Overview, [
    TurnCoordinator,
    Chains,
    Checks,
    Approvals,
    Dashboard,
    Todos,
    Autoprompt,
    TaskConfig,
    PlanSettings,
    FollowUpSettingsFile,
    Port.history,
    Port.ui,
  ]);
  service(bind, Conversation, [PlanContext, TaskConfig, Briefing, Gate, Proposals, Chains, Dashboard, Port.ui]);
});
