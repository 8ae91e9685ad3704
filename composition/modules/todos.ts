import { ContainerModule } from "inversify";
import { PlanMode } from "../../application/phase/plan-mode.ts";
import { Briefing } from "../../application/shared/briefing.ts";
import { Todos } from "../../application/todos/todos.ts";
import { service } from "../service.ts";
import { Port } from "../tokens.ts";

export const todoModule = new ContainerModule(({ bind }) => {
  service(bind, Todos, [PlanMode, Briefing, Port.session, Port.clock, Port.ui]);
});
