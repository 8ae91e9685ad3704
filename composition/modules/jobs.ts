import { ContainerModule } from "inversify";
import { TaskConfig } from "../../application/catalog/task-config.ts";
import { CheckRunner } from "../../application/checks/check-runner.ts";
import { Guests } from "../../application/jobs/guests.ts";
import { Inspector } from "../../application/jobs/inspector.ts";
import { JobChecks } from "../../application/jobs/job-checks.ts";
import { JobCommands } from "../../application/jobs/job-commands.ts";
import { JobFiles } from "../../application/jobs/job-files.ts";
import { JobRunner } from "../../application/jobs/job-runner.ts";
import { JobStore } from "../../application/jobs/job-store.ts";
import { JobTurns } from "../../application/jobs/job-turns.ts";
import { Jobs } from "../../application/jobs/jobs.ts";
import { LimitWait } from "../../application/jobs/limit-wait.ts";
import { Rewinds } from "../../application/jobs/rewinds.ts";
import { StepBoundary } from "../../application/jobs/step-boundary.ts";
import { StepTodos } from "../../application/jobs/step-todos.ts";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { Bounds } from "../../application/shared/bounds.ts";
import { Briefing } from "../../application/shared/briefing.ts";
import { ModelSwitch } from "../../application/shared/model-switch.ts";
import { TurnCoordinator } from "../../application/shared/turn-coordinator.ts";
import { Workspace } from "../../application/shared/workspace.ts";
import { Todos } from "../../application/todos/todos.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

export const jobModule = new ContainerModule(({ bind }) => {
  service(bind, JobStore, [PlanMode, Todos, Port.session, Port.clock, Port.ui]);
  service(bind, JobFiles, [Port.checkpoints, Port.history, Port.files, Port.ui]);
  service(bind, JobChecks, [CheckRunner, PlanMode, TurnCoordinator, Port.ui]);
  service(bind, Inspector, [JobFiles, Port.checkpoints]);
  service(bind, StepBoundary, [JobChecks, JobFiles, Inspector, Todos, Port.stepCommits, Port.ui]);
  service(bind, JobTurns, [StepBoundary, JobFiles, ModelSwitch, TurnCoordinator, Port.clock]);
  service(bind, LimitWait, [JobFiles, TurnCoordinator, Port.clock, Port.ui]);
  service(bind, JobRunner, [
    StepBoundary,
    JobTurns,
    JobFiles,
    JobChecks,
    LimitWait,
    Bounds,
    Workspace,
    PlanMode,
    TurnCoordinator,
    Port.clock,
    Port.ui,
  ]);
  service(bind, Jobs, [
    JobStore,
    JobRunner,
    JobTurns,
    StepBoundary,
    JobFiles,
    Bounds,
    CheckRunner,
    TaskConfig,
    Briefing,
    Port.ui,
  ]);
  service(bind, Guests, [
    JobStore,
    Jobs,
    JobTurns,
    StepBoundary,
    JobFiles,
    PlanMode,
    TurnCoordinator,
    Briefing,
    Port.ui,
  ]);
  service(bind, StepTodos, [JobStore, Todos, StepBoundary, JobTurns, Guests, JobChecks, TurnCoordinator, Port.ui]);
  service(bind, Rewinds, [
    JobStore,
    JobFiles,
    Port.checkpoints,
    Todos,
    TurnCoordinator,
    Briefing,
    Port.session,
    Port.ui,
  ]);
  service(bind, JobCommands, [JobStore, Jobs, Rewinds, JobFiles, Port.checkpoints, Todos, TaskConfig, Port.ui]);
});
