import { notStarted, resolveSteps, savedChain, stepNames, storedSteps } from "../../domain/chains/steps.ts";
import { planBlockNote } from "../../domain/proposals/wording.ts";
import { isRefusal, type Refusal } from "../../domain/refusal.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import { complete } from "../../domain/tasks/completion.ts";
import { conditionNeeds } from "../../domain/tasks/conditions.ts";
import { listChains, listPending, listTasks } from "../../domain/tasks/listing.ts";
import { buildMenu, findTask, type Menu } from "../../domain/tasks/menu.ts";
import { type Inputs, promptNeeds, renderPrompt } from "../../domain/tasks/placeholders.ts";
import { parseRequest, unquote } from "../../domain/tasks/request.ts";
import { whyUnfit } from "../../domain/tasks/slash.ts";
import { asksForPlan, type Task } from "../../domain/tasks/task.ts";
import type { Loop } from "../../domain/tasks/task-file.ts";
import type { Completion } from "../../domain/text/completion.ts";
import { lines, paragraphs } from "../../domain/text/joined.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Approvals } from "../catalog/approvals.ts";
import type { Library } from "../catalog/library.ts";
import type { Loaded } from "../catalog/task-config.ts";
import type { Proposals } from "../proposals/proposals.ts";
import { fail, type Outcome, tell } from "../shared/outcome.ts";
import type { Workspace } from "../shared/workspace.ts";
import type { Chains } from "./chains.ts";
import type { CommitTasks } from "./commit-tasks.ts";
import type { SingleTasks } from "./single-tasks.ts";

interface ChainRunner extends Pick<Chains, "resume"> {
  run(steps: readonly Task[], catalog: Catalog, inputs: Inputs, loop?: Loop): Promise<Outcome>;
}

/** The /do-always command. */
export class Tasks {
  private loadingMenus = 0;

  constructor(
    private readonly library: Library,
    private readonly approvals: Approvals,
    private readonly workspace: Workspace,
    private readonly singles: SingleTasks,
    private readonly commits: CommitTasks,
    private readonly chains: ChainRunner,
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
    const isQuick = request.kind === "select" && this.ui.terminal !== undefined;
    const { menu, usesStandIns } = await this.open(isQuick ? this.library.glance() : this.library.load()).finally(
      () => this.loadingMenus--,
    );
    if (["task", "chain", "resume"].includes(request.kind) && !this.ui.dialogs && usesStandIns) {
      return fail(this.ui, "Nothing was run, as a built-in task would stand in for yours. Fix that file first.");
    }
    switch (request.kind) {
      case "select":
        return this.select(menu, inputs);
      case "list":
        return tell(this.ui, paragraphs(listTasks(menu), listPending(menu.catalog)));
      case "list-chains":
        return tell(this.ui, listChains(menu.catalog));
      case "list-details":
        return tell(this.ui, listTasks(menu, await this.previews(menu.listed, menu.catalog, inputs)));
      case "replan":
        return this.proposals.reopen();
      case "resume":
        return this.chains.resume(menu);
      case "task":
        return this.runNamed(request.query, menu, inputs);
      case "chain":
        return this.runChain(request.steps, menu, inputs);
      case "add":
        return isRefusal(findTask(menu, request.query))
          ? tell(this.ui, await this.library.add(request.name, request.args))
          : this.runNamed(request.query, menu, inputs);
    }
  }

  async completions(typed: string): Promise<Completion[]> {
    const { catalog } = await this.library.glance();
    return complete(await this.menuOf(catalog), typed);
  }

  /** Tells the user what is wrong in the config files, and what the project would take over. */
  async checkConfig(): Promise<void> {
    const { catalog, notices } = await this.library.loadInBackground();
    const news = lines(...notices, listPending(catalog));
    if (news) this.ui.notify(news, "warning");
  }

  private async open(loading: Promise<Loaded>): Promise<{ menu: Menu; usesStandIns: boolean }> {
    const { catalog, notices, usesStandIns } = await loading;
    for (const notice of notices) this.ui.notify(notice, "warning");
    return { menu: await this.menuOf(catalog), usesStandIns };
  }

  private async menuOf(catalog: Catalog): Promise<Menu> {
    return buildMenu(catalog, await this.workspace.read(catalog.tasks.flatMap(conditionNeeds)));
  }

  /** The menu once the user has decided on those of these names that the project contests. */
  private async settled(menu: Menu, names: readonly string[]): Promise<Menu | Refusal> {
    const catalog = await this.approvals.settle(menu.catalog, names);
    if (isRefusal(catalog)) return catalog;
    return catalog === menu.catalog ? menu : this.menuOf(catalog);
  }

  private async runNamed(query: string, asked: Menu, inputs: Inputs): Promise<Outcome> {
    const menu = await this.settled(asked, [query]);
    if (isRefusal(menu)) return tell(this.ui, menu);
    const task = findTask(menu, query);
    return isRefusal(task) ? tell(this.ui, task) : this.run(task, menu, inputs);
  }

  private async runChain(typed: string, asked: Menu, inputs: Inputs): Promise<Outcome> {
    const menu = await this.settled(asked, [unquote(typed), ...stepNames(asked, typed)]);
    if (isRefusal(menu)) return tell(this.ui, menu);
    const steps = resolveSteps(menu, typed);
    if (isRefusal(steps)) return tell(this.ui, steps);
    const saved = savedChain(menu, typed);
    const unapproved =
      saved?.origin === "project" && saved.loop && (await this.approvals.require(saved.name, saved.loop.until));
    return unapproved
      ? tell(this.ui, notStarted(unapproved))
      : this.chains.run(steps, menu.catalog, inputs, saved?.loop);
  }

  private async select(shown: Menu, inputs: Inputs): Promise<Outcome> {
    if (!this.ui.terminal || shown.listed.length === 0) return tell(this.ui, listTasks(shown));
    const pick = await this.ui.terminal.pickTasks(shown, async (task) =>
      (await this.previews([task], shown.catalog, inputs))(task),
    );
    // The selector opened without rereading the prompt files. This is for what was picked, and for its next opening.
    const { catalog } = await this.library.load();
    if (!pick) return "done";
    const menu = await this.menuOf(catalog);
    if (pick.kind === "task") {
      const task = catalog.tasks.find(({ name }) => name === pick.task.name);
      return task ? this.run(task, menu, inputs) : fail(this.ui, `"${pick.task.name}" is no longer a task here.`);
    }
    const steps = storedSteps(
      menu,
      pick.steps.map(({ name }) => name),
    );
    return isRefusal(steps) ? tell(this.ui, steps) : this.chains.run(steps, catalog, inputs);
  }

  private async run(task: Task, menu: Menu, inputs: Inputs): Promise<Outcome> {
    const unfit = whyUnfit(task);
    if (unfit) return tell(this.ui, unfit);
    return task.browser ? this.commits.run(task, menu, inputs) : this.singles.run(task, menu.catalog, inputs);
  }

  /** Reads the facts once for all of these tasks. */
  private async previews(tasks: readonly Task[], catalog: Catalog, inputs: Inputs): Promise<(task: Task) => string> {
    const facts = await this.workspace.read(tasks.flatMap(({ prompt }) => promptNeeds(prompt)));
    return (task) =>
      lines(
        asksForPlan(task, catalog.questionnaire) && planBlockNote,
        whyUnfit(task)?.reason ?? renderPrompt(task.prompt, facts, inputs),
        task.check && `(Check: ${task.check})`,
      );
  }
}
