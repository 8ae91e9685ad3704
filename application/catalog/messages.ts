import { isRefusal, type Refusal } from "../../domain/refusal.ts";
import { checkGuards, guardNeeds } from "../../domain/tasks/guards.ts";
import { promptNeeds, renderPrompt } from "../../domain/tasks/placeholders.ts";
import { calledTask, slashCall } from "../../domain/tasks/slash.ts";
import type { Workspace } from "../shared/workspace.ts";
import type { Approvals } from "./approvals.ts";
import type { Library } from "./library.ts";

/** Messages that a command sends for the user, and that Pi therefore does not expand. */
export class Messages {
  constructor(
    private readonly library: Library,
    private readonly approvals: Approvals,
    private readonly workspace: Workspace,
  ) {}

  /** A message that names a template or a skill, as if it had been typed. Any other comes back as it is. */
  async expand(message: string): Promise<string | Refusal> {
    const call = slashCall(message);
    if (!call) return message;
    const catalog = await this.approvals.settle((await this.library.load()).catalog, [call.name]);
    if (isRefusal(catalog)) return catalog;
    const task = calledTask({ name: call.name, typed: "" }, catalog.slashNames);
    if (isRefusal(task)) return task;
    const facts = await this.workspace.read([...guardNeeds(task), ...promptNeeds(task.prompt)]);
    return checkGuards(task, facts) ?? renderPrompt(task.prompt, facts, { args: call.typed.trim() });
  }
}
