import { ContainerModule } from "inversify";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { Bounds } from "../../application/shared/bounds.ts";
import { Briefing } from "../../application/shared/briefing.ts";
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
  service(bind, Bounds, [Port.project, Port.files, Port.models, Port.ui]);
  service(bind, PlanMode, [Port.session, Port.ui]);
  service(bind, Todos, [Port.session, Port.clock, Port.ui]);
});
