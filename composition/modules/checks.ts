import { ContainerModule } from "inversify";
import { CheckLogs } from "../../application/checks/check-logs.ts";
import { CheckRunner } from "../../application/checks/check-runner.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

export const checkModule = new ContainerModule(({ bind }) => {
  service(bind, CheckLogs, [Port.files, Port.project, Port.clock]);
  service(bind, CheckRunner, [Port.commands, CheckLogs, Port.files, Port.project, Port.clock, Port.ui]);
});
