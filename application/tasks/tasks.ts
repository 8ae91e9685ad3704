import { resolveSteps } from "../../domain/chains/steps.ts";
import { planBlockNote } from "../../domain/proposals/wording.ts";
import { isRefusal } from "../../domain/refusal.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import { complete } from "../../domain/tasks/completion.ts";
import { conditionNeeds } from "../../domain/tasks/conditions.ts";
import { listChains, listTasks } from "../../domain/tasks/listing.ts";
import { buildMenu, findTask, type Menu } from "../../domain/tasks/menu.ts";
import { type Inputs, promptNeeds, renderPrompt } from "../../domain/tasks/placeholders.ts";
import { parseRequest } from "../../domain/tasks/request.ts";
import { asksForPlan, type Task } from "../../domain/tasks/task.ts";
import type { Completion } from "../../domain/text/completion.ts";
import { lines } from "../../domain/text/joined.ts";
import type { Ui } from "../../ports/ui.ts";
import type { TaskConfig } from "../catalog/task-config.ts";
import type { Proposals } from "../proposals/proposals.ts";
import { fail, type Outcome, tell } from "../shared/outcome.ts";
import type { Workspace } from "../shared/workspace.ts";
import type { Chains } from "./chains.ts";
import type { CommitTasks } from "./commit-tasks.ts";
import type { SingleTasks } from "./single-tasks.ts";

/** The /do-always command. */
export class Tasks {
  private loadingMenus = 0;

  constructor(
    private readonly config: TaskConfig,
    private readonly workspace: Workspace,
    private readonly singles: SingleTasks,
    private readonly commits: CommitTasks,
    private readonly chains: Chains,
    private readonly proposals: Proposals,
    private readonly ui: Ui,
  ) {}

  /** Resolves when all that the command started has ended. */
  async command(typed: string): Promise<Outcome> {
    const request = parseRequest(typed);
    const inputs = { args: request.args };
    // The shortcut, pressed again while git is slow.
    if (request.kind === "select" && this.loadingMenus > 0) return "done";
    this.loadingMenus++;
    const menu = await this.catalog()
      .then((catalog) => this.menuOf(catalog))
      .finally(() => this.loadingMenus--);
    const runsSomething = ["task", "chain", "resume"].includes(request.kind);
    if (runsSomething && !this.ui.dialogs && this.config.usesStandIns) {
      return fail(this.ui, "Nothing was run, as a built-in task would stand in for yours. Fix that file first.");
    }
    switch (request.kind) {
      case "select":
        return this.select(menu, inputs);
      case "list":
        return tell(this.ui, listTasks(menu));
      case "list-chains":
        return tell(this.ui, listChains(menu.catalog));
      case "list-details":
        return tell(this.ui, listTasks(menu, await this.previews(menu.listed, menu.catalog, inputs)));
      case "replan":
        return this.proposals.reopen();
      case "resume":
        return this.chains.resume(menu);
      case "task": {
        const task = findTask(menu, request.query);
        return isRefusal(task) ? tell(this.ui, task) : this.run(task, menu, inputs);
      }
      case "chain": {
        const steps = resolveSteps(menu, request.steps);
        return isRefusal(steps) ? tell(this.ui, steps) : this.chains.run(steps, menu.catalog, inputs);
      }
    }
  }

  async completions(typed: string): Promise<Completion[]> {
    const { catalog } = await this.config.load();
    return complete(await this.menuOf(catalog), typed);
  }

  /** Tells the user what is wrong in the config files, if anything. */
  async checkConfig(): Promise<void> {
    await this.catalog();
  }

  private async catalog(): Promise<Catalog> {
    const { catalog, notices } = await this.config.load();
    for (const notice of notices) this.ui.notify(notice, "warning");
    return catalog;
  }

  private async menuOf(catalog: Catalog): Promise<Menu> {
    return buildMenu(catalog, await this.workspace.read(catalog.tasks.flatMap(conditionNeeds)));
  }

  private async select(menu: Menu, inputs: Inputs): Promise<Outcome> {
    if (!this.ui.terminal || menu.listed.length === 0) return tell(this.ui, listTasks(menu));
    const pick = await this.ui.terminal.pickTasks(menu, async (task) =>
      (await this.previews([task], menu.catalog, inputs))(task),
    );
    if (!pick) return "done";
    return pick.kind === "task" ? this.run(pick.task, menu, inputs) : this.chains.run(pick.steps, menu.catalog, inputs);
  }

  private run(task: Task, menu: Menu, inputs: Inputs): Promise<Outcome> {
    return task.browser ? this.commits.run(task, menu, inputs) : this.singles.run(task, menu.catalog, inputs);
  }

  /** Reads the facts once for all of these tasks. */
  private async previews(tasks: readonly Task[], catalog: Catalog, inputs: Inputs): Promise<(task: Task) => string> {
    const facts = await this.workspace.read(tasks.flatMap(({ prompt }) => promptNeeds(prompt)));
    return (task) =>
      lines(
        asksForPlan(task, catalog.questionnaire) && planBlockNote,
        renderPrompt(task.prompt, facts, inputs),
        task.check && `(Check: ${task.check})`,
      );
  }
}
