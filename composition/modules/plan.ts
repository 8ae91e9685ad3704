import { ContainerModule } from "inversify";
import { Messages } from "../../application/catalog/messages.ts";
import { TaskConfig } from "../../application/catalog/task-config.ts";
import { CheckRunner } from "../../application/checks/check-runner.ts";
import { JobCommands } from "../../application/jobs/job-commands.ts";
import { JobRunner } from "../../application/jobs/job-runner.ts";
import { JobStore } from "../../application/jobs/job-store.ts";
import { JobTurns } from "../../application/jobs/job-turns.ts";
import { Jobs } from "../../application/jobs/jobs.ts";
import { StepBoundary } from "../../application/jobs/step-boundary.ts";
import { StepTodos } from "../../application/jobs/step-todos.ts";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { BuildApproval } from "../../application/plan/build-approval.ts";
import { BuildDrafts } from "../../application/plan/build-drafts.ts";
import { BuildRecords } from "../../application/plan/build-records.ts";
import { Builds } from "../../application/plan/builds.ts";
import { PlanCommands } from "../../application/plan/plan-commands.ts";
import { PlanContext } from "../../application/plan/plan-context.ts";
import { PlanEdits } from "../../application/plan/plan-edits.ts";
import { PlanFiles } from "../../application/plan/plan-files.ts";
import { PlanReviews } from "../../application/plan/plan-reviews.ts";
import { PlanSettings } from "../../application/plan/plan-settings.ts";
import { PlanTicks } from "../../application/plan/plan-ticks.ts";
import { PlanVersions } from "../../application/plan/plan-versions.ts";
import { PlanWatch } from "../../application/plan/plan-watch.ts";
import { PlanWriter } from "../../application/plan/plan-writer.ts";
import { Planning } from "../../application/plan/planning.ts";
import { Presentations } from "../../application/plan/presentations.ts";
import { SavedPlans } from "../../application/plan/saved-plans.ts";
import { Questions } from "../../application/questions/questions.ts";
import { Briefing } from "../../application/shared/briefing.ts";
import { ModelSwitch } from "../../application/shared/model-switch.ts";
import { TurnCoordinator } from "../../application/shared/turn-coordinator.ts";
import { Workspace } from "../../application/shared/workspace.ts";
import { Todos } from "../../application/todos/todos.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

export const planModule = new ContainerModule(({ bind }) => {
  service(bind, PlanSettings, [Port.project, Port.files, Port.ui]);
  service(bind, PlanFiles, [PlanSettings, Port.project, Port.files, Port.clock]);
  service(bind, BuildRecords, [Port.project, Port.files, Port.ui]);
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
  service(bind, SavedPlans, [PlanMode, PlanFiles, BuildRecords, Todos, JobStore, Port.ui]);
  service(bind, PlanEdits, [PlanFiles, BuildRecords, Workspace]);
  service(bind, PlanTicks, [PlanFiles, Todos, StepTodos, Port.ui]);
  service(bind, PlanWatch, [
    PlanTicks,
    PlanEdits,
    BuildRecords,
    JobStore,
    StepBoundary,
    JobRunner,
    PlanMode,
    TurnCoordinator,
    Port.clock,
    Port.ui,
  ]);
  service(bind, PlanVersions, [PlanMode, PlanFiles, BuildRecords, PlanWatch, JobStore, TurnCoordinator, Port.ui]);
  service(bind, BuildDrafts, [
    PlanMode,
    PlanFiles,
    BuildRecords,
    PlanSettings,
    JobStore,
    Todos,
    CheckRunner,
    ModelSwitch,
  ]);
  service(bind, BuildApproval, [BuildDrafts, PlanEdits, PlanWriter, PlanMode, Port.ui]);
  service(bind, Builds, [
    BuildDrafts,
    BuildApproval,
    SavedPlans,
    PlanWatch,
    PlanMode,
    Todos,
    Jobs,
    JobCommands,
    ModelSwitch,
    TurnCoordinator,
    Port.ui,
  ]);
  service(bind, Planning, [PlanMode, PlanContext, JobStore, Messages, TurnCoordinator, Port.ui]);
  service(bind, PlanReviews, [
    BuildDrafts,
    BuildApproval,
    Builds,
    Planning,
    PlanVersions,
    PlanFiles,
    PlanMode,
    TaskConfig,
    JobStore,
    TurnCoordinator,
    Port.ui,
  ]);
  service(bind, Questions, [PlanMode, JobStore, JobTurns, TurnCoordinator, Briefing, Port.ui]);
  service(bind, Presentations, [PlanMode, PlanFiles, PlanReviews, Questions, TurnCoordinator, Port.ui]);
  service(bind, PlanCommands, [
    PlanMode,
    Planning,
    Presentations,
    PlanReviews,
    SavedPlans,
    PlanVersions,
    PlanWriter,
    Builds,
    Jobs,
    Port.ui,
  ]);
});
