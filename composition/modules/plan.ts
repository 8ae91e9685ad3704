import { ContainerModule } from "inversify";
import { Messages } from "../../application/catalog/messages.ts";
import { CheckRunner } from "../../application/checks/check-runner.ts";
import { JobCommands } from "../../application/jobs/job-commands.ts";
import { JobRunner } from "../../application/jobs/job-runner.ts";
import { JobStore } from "../../application/jobs/job-store.ts";
import { Jobs } from "../../application/jobs/jobs.ts";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { BuildDrafts } from "../../application/plan/build-drafts.ts";
import { Builds } from "../../application/plan/builds.ts";
import { PlanCommands } from "../../application/plan/plan-commands.ts";
import { PlanContext } from "../../application/plan/plan-context.ts";
import { PlanFiles } from "../../application/plan/plan-files.ts";
import { PlanSettings } from "../../application/plan/plan-settings.ts";
import { PlanWatch } from "../../application/plan/plan-watch.ts";
import { PlanWriter } from "../../application/plan/plan-writer.ts";
import { SavedPlans } from "../../application/plan/saved-plans.ts";
import { Briefing } from "../../application/shared/briefing.ts";
import { ModelSwitch } from "../../application/shared/model-switch.ts";
import { TurnCoordinator } from "../../application/shared/turn-coordinator.ts";
import { Todos } from "../../application/todos/todos.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

export const planModule = new ContainerModule(({ bind }) => {
  service(bind, PlanSettings, [Port.project, Port.files, Port.ui]);
  service(bind, PlanFiles, [PlanSettings, Port.project, Port.files, Port.clock]);
  service(bind, PlanContext, [
    PlanMode,
    PlanFiles,
    PlanSettings,
    JobStore,
    ModelSwitch,
    TurnCoordinator,
    Briefing,
    Port.ui,
  ]);
  service(bind, PlanWriter, [PlanMode, PlanFiles, PlanSettings, TurnCoordinator, Briefing, Port.session, Port.ui]);
  service(bind, SavedPlans, [PlanMode, PlanFiles, Todos, JobStore, TurnCoordinator, Port.ui]);
  service(bind, BuildDrafts, [
    PlanMode,
    PlanFiles,
    SavedPlans,
    PlanSettings,
    JobStore,
    Todos,
    CheckRunner,
    ModelSwitch,
  ]);
  service(bind, Builds, [BuildDrafts, PlanMode, Todos, Jobs, JobCommands, ModelSwitch, TurnCoordinator, Port.ui]);
  service(bind, PlanWatch, [PlanFiles, JobStore, JobRunner]);
  service(bind, PlanCommands, [
    PlanMode,
    PlanContext,
    SavedPlans,
    PlanWriter,
    Builds,
    Jobs,
    Messages,
    TurnCoordinator,
    Port.ui,
  ]);
});
