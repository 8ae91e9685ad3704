import { ContainerModule } from "inversify";
import { AutoTurns } from "../../application/follow-ups/auto-turns.ts";
import { Autoprompt } from "../../application/follow-ups/autoprompt.ts";
import { FollowUpHistory } from "../../application/follow-ups/follow-up-history.ts";
import { FollowUpSettingsFile } from "../../application/follow-ups/follow-up-settings.ts";
import { FollowUps } from "../../application/follow-ups/follow-ups.ts";
import { Gate } from "../../application/gate/gate.ts";
import { JobStore } from "../../application/jobs/job-store.ts";
import { Rewinds } from "../../application/jobs/rewinds.ts";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { Bounds } from "../../application/shared/bounds.ts";
import { Briefing } from "../../application/shared/briefing.ts";
import { TurnCoordinator } from "../../application/shared/turn-coordinator.ts";
import { Todos } from "../../application/todos/todos.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

export const followUpModule = new ContainerModule(({ bind }) => {
  service(bind, FollowUpSettingsFile, [Port.project, Port.files, Bounds, Port.ui]);
  service(bind, FollowUpHistory, [FollowUpSettingsFile, Port.project, Port.files, Port.clock, Port.ui]);
  service(bind, AutoTurns, [
    Bounds,
    Port.checkpoints,
    Rewinds,
    Port.history,
    Todos,
    TurnCoordinator,
    Port.session,
    Port.clock,
    Port.ui,
  ]);
  service(bind, FollowUps, [
    FollowUpSettingsFile,
    FollowUpHistory,
    Gate,
    AutoTurns,
    PlanMode,
    JobStore,
    TurnCoordinator,
    Briefing,
    Port.session,
    Port.clock,
    Port.ui,
  ]);
  service(bind, Autoprompt, [
    FollowUps,
    FollowUpSettingsFile,
    Bounds,
    FollowUpHistory,
    AutoTurns,
    TurnCoordinator,
    Port.session,
    Port.ui,
  ]);
});
