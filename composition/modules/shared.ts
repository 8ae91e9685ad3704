import { ContainerModule } from "inversify";
import { AutoTurns } from "../../application/follow-ups/auto-turns.ts";
import { FollowUpSettingsFile } from "../../application/follow-ups/follow-up-settings.ts";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { Briefing } from "../../application/shared/briefing.ts";
import { Checks } from "../../application/shared/checks.ts";
import { ModelSwitch } from "../../application/shared/model-switch.ts";
import { TurnCoordinator } from "../../application/shared/turn-coordinator.ts";
import { Workspace } from "../../application/shared/workspace.ts";
import { Todos } from "../../application/todos/todos.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

export const sharedModule = new ContainerModule(({ bind }) => {
  service(bind, TurnCoordinator, [Port.agent, Port.clock]);
  service(bind, Briefing, [Port.session, Port.ui]);
  service(bind, Workspace, [Port.project, Port.tree, Port.history, Port.files, Port.clock, Port.ui]);
  service(bind, ModelSwitch, [Port.models, Port.session, Port.ui]);
  service(bind, AutoTurns, [FollowUpSettingsFile, Workspace, Todos, TurnCoordinator, Port.session, Port.ui]);
  service(bind, Checks, [Port.commands, PlanMode, Port.project, Port.clock, Port.ui]);
});
