import { ContainerModule } from "inversify";
import { AutoTurns } from "../../application/follow-ups/auto-turns.ts";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { BuildCommand } from "../../application/plan/build-command.ts";
import { Builder } from "../../application/plan/builder.ts";
import { PlanCommands } from "../../application/plan/plan-commands.ts";
import { PlanContext } from "../../application/plan/plan-context.ts";
import { PlanFiles } from "../../application/plan/plan-files.ts";
import { PlanSettings } from "../../application/plan/plan-settings.ts";
import { PlanWriter } from "../../application/plan/plan-writer.ts";
import { SavedPlans } from "../../application/plan/saved-plans.ts";
import { Briefing } from "../../application/shared/briefing.ts";
import { Checks } from "../../application/shared/checks.ts";
import { ModelSwitch } from "../../application/shared/model-switch.ts";
import { TurnCoordinator } from "../../application/shared/turn-coordinator.ts";
import { Workspace } from "../../application/shared/workspace.ts";
import { Todos } from "../../application/todos/todos.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

export const planModule = new ContainerModule(({ bind }) => {
  service(bind, PlanMode, [Port.session, Port.ui]);
  service(bind, PlanSettings, [Port.project, Port.files, Port.ui]);
  service(bind, PlanFiles, [PlanSettings, Port.project, Port.files, Port.clock]);
  service(bind, PlanContext, [PlanMode, PlanFiles, PlanSettings, ModelSwitch, TurnCoordinator, Briefing, Port.ui]);
  service(bind, PlanWriter, [PlanMode, PlanFiles, PlanSettings, TurnCoordinator, Briefing, Port.session, Port.ui]);
  service(bind, SavedPlans, [PlanMode, PlanFiles, Todos, TurnCoordinator, Port.ui]);
  service(bind, Builder, [
    PlanMode,
    PlanFiles,
    Workspace,
    PlanSettings,
    Todos,
    AutoTurns,
    Checks,
    ModelSwitch,
    TurnCoordinator,
    Port.ui,
  ]);
  service(bind, BuildCommand, [
    PlanMode,
    PlanFiles,
    SavedPlans,
    PlanSettings,
    Todos,
    Builder,
    ModelSwitch,
    TurnCoordinator,
    Port.clock,
    Port.ui,
  ]);
  service(bind, PlanCommands, [PlanMode, PlanContext, SavedPlans, PlanWriter, BuildCommand, TurnCoordinator, Port.ui]);
});
