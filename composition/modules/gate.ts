import { ContainerModule } from "inversify";
import { ApprovalFile } from "../../application/catalog/approval-file.ts";
import { Gate } from "../../application/gate/gate.ts";
import { ReadOnlyBash } from "../../application/gate/read-only-bash.ts";
import { RunPermissions } from "../../application/gate/run-permissions.ts";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { PlanSettings } from "../../application/plan/plan-settings.ts";
import { Briefing } from "../../application/shared/briefing.ts";
import { TurnCoordinator } from "../../application/shared/turn-coordinator.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

export const gateModule = new ContainerModule(({ bind }) => {
  service(bind, RunPermissions, [ApprovalFile, Port.ui]);
  service(bind, ReadOnlyBash, [
    Port.sandbox,
    RunPermissions,
    PlanMode,
    PlanSettings,
    TurnCoordinator,
    Briefing,
    Port.ui,
  ]);
  service(bind, Gate, [
    PlanMode,
    PlanSettings,
    TurnCoordinator,
    ReadOnlyBash,
    RunPermissions,
    Port.project,
    Port.files,
  ]);
});
