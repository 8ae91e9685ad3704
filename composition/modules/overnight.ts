import { ContainerModule } from "inversify";
import { JobFiles } from "../../application/jobs/job-files.ts";
import { JobRunner } from "../../application/jobs/job-runner.ts";
import { JobStore } from "../../application/jobs/job-store.ts";
import { JobTurns } from "../../application/jobs/job-turns.ts";
import { FreshSteps } from "../../application/overnight/fresh-steps.ts";
import { Remarks } from "../../application/overnight/remarks.ts";
import { Reviews } from "../../application/overnight/reviews.ts";
import { PlanSettings } from "../../application/plan/plan-settings.ts";
import { Bounds } from "../../application/shared/bounds.ts";
import { Briefing } from "../../application/shared/briefing.ts";
import { ModelSwitch } from "../../application/shared/model-switch.ts";
import { TurnCoordinator } from "../../application/shared/turn-coordinator.ts";
import { Todos } from "../../application/todos/todos.ts";
import { service } from "../service.ts";
import { allPorts, Port } from "../tokens.ts";

export const overnightModule = new ContainerModule(({ bind }) => {
  service(bind, Remarks, [JobStore, JobTurns, Port.session, Port.ui]);
  service(bind, FreshSteps, [JobStore, JobTurns, Todos, Remarks, Briefing, Port.ui]);
  service(bind, Reviews, [JobRunner, JobFiles, Remarks, PlanSettings, ModelSwitch, Bounds, TurnCoordinator, allPorts]);
});
