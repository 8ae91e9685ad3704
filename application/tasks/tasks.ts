import { resolveSteps } from "../../domain/chains/steps.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import { type Completion, complete } from "../../domain/tasks/completion.ts";
import { conditionNeeds } from "../../domain/tasks/conditions.ts";
import { checkGuards, guardNeeds } from "../../domain/tasks/guards.ts";
import { listChains, listTasks } from "../../domain/tasks/listing.ts";
import { buildMenu, findTask, type Menu } from "../../domain/tasks/menu.ts";
import { promptNeeds, renderPrompt } from "../../domain/tasks/placeholders.ts";
import { parseRequest } from "../../domain/tasks/request.ts";
import { runsAtOnce, type Task } from "../../domain/tasks/task.ts";
import { verdictOf } from "../../domain/turns/verdict.ts";
import type { Ui } from "../../ports/ui.ts";
import { type Outcome, tell } from "../outcome.ts";
import type { TurnCoordinator } from "../turn-coordinator.ts";
import type { Workspace } from "../workspace.ts";
import type { Chains } from "./chains.ts";
import type { TaskConfig } from "./task-config.ts";

/** The /do-always command. */
export class Tasks {
  constructor(
    private readonly config: TaskConfig,
    private readonly workspace: Workspace,
    private readonly turns: TurnCoordinator,
    private readonly chains: Chains,
    private readonly ui: Ui,
  ) {}

  /** Resolves when all that the command started has ended. */
  async command(typed: string): Promise<Outcome> {
    const request = parseRequest(typed);
    const menu = await this.menuOf(await this.catalog());
    switch (request.kind) {
      case "select":
        return this.select(menu);
      case "list":
        return tell(this.ui, listTasks(menu));
      case "list-chains":
        return tell(this.ui, listChains(menu.catalog));
      case "list-details": {
        const facts = await this.workspace.read(menu.listed.flatMap((task) => promptNeeds(task.prompt)));
        return tell(
          this.ui,
          listTasks(menu, (task) => renderPrompt(task.prompt, facts)),
        );
      }
      case "task": {
        const task = findTask(menu, request.query);
        return isRefusal(task) ? tell(this.ui, task) : this.run(task, menu.catalog);
      }
      case "chain": {
        const steps = resolveSteps(menu, request.steps);
        return isRefusal(steps) ? tell(this.ui, steps) : this.chains.run(steps, menu.catalog);
      }
    }
  }

  async completions(typed: string): Promise<Completion[]> {
    const { catalog } = await this.config.load();
    return complete(await this.menuOf(catalog), typed);
  }

  async shortcut(): Promise<string | undefined> {
    return (await this.catalog()).shortcut;
  }

  private async catalog(): Promise<Catalog> {
    const { catalog, notices } = await this.config.load();
    for (const notice of notices) this.ui.notify(notice, "warning");
    return catalog;
  }

  private async menuOf(catalog: Catalog): Promise<Menu> {
    return buildMenu(catalog, await this.workspace.read(catalog.tasks.flatMap(conditionNeeds)));
  }

  private async select(menu: Menu): Promise<Outcome> {
    if (!this.ui.terminal || menu.listed.length === 0) return tell(this.ui, listTasks(menu));
    const pick = await this.ui.terminal.pickTasks(menu, async ({ prompt }) =>
      renderPrompt(prompt, await this.workspace.read(promptNeeds(prompt))),
    );
    if (!pick) return "done";
    return pick.kind === "task" ? this.run(pick.task, menu.catalog) : this.chains.run(pick.steps, menu.catalog);
  }

  private async run(task: Task, { markers }: Catalog): Promise<Outcome> {
    if (task.browser)
      return tell(this.ui, refuse(`"${task.name}" needs the commit browser, which this version lacks.`));
    if (task.prompt.trim() === "") return tell(this.ui, refuse(`"${task.name}" has no "prompt" to send.`));
    if (this.ui.terminal && !runsAtOnce(task)) {
      const prompt = await this.prepare(task);
      if (isRefusal(prompt)) return tell(this.ui, prompt);
      this.ui.terminal.fillEditor(prompt);
      return "done";
    }

    if (this.turns.isBusy()) this.ui.notify(`"${task.name}" will start when the agent is free.`, "info");
    const result = await this.turns.claim("user", (turn) => turn.send(() => this.prepare(task)));
    if (isRefusal(result)) return tell(this.ui, result);
    const { status, summary } = verdictOf(result);
    const message = `${markers[status]} ${task.name} ${summary}`;
    return tell(this.ui, status === "completed" ? message : refuse(message));
  }

  private async prepare(task: Task): Promise<string | Refusal> {
    const facts = await this.workspace.read([...guardNeeds(task), ...promptNeeds(task.prompt)]);
    return checkGuards(task, facts) ?? renderPrompt(task.prompt, facts);
  }
}
