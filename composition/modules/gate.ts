import { ContainerModule } from "inversify";
import { Gate } from "../../application/gate/gate.ts";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { PlanSettings } from "../../application/plan/plan-settings.ts";
import { TurnCoordinator } from "../../application/shared/turn-coordinator.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

export const gateModule = new ContainerModule(({ bind }) => {
  service(bind, Gate, [PlanMode, PlanSettings, TurnCoordinator, Port.project, Port.files]);
});
