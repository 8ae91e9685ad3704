import { notStarted, resolveSteps, savedChain, stepNames, storedSteps } from "../../domain/chains/steps.ts";
import type { JobKind } from "../../domain/jobs/definition.ts";
import type { JobResult } from "../../domain/jobs/result.ts";
import { planBlockNote } from "../../domain/proposals/wording.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import { complete } from "../../domain/tasks/completion.ts";
import { conditionNeeds } from "../../domain/tasks/conditions.ts";
import { listChains, listPending, listTasks } from "../../domain/tasks/listing.ts";
import { buildMenu, findTask, type Menu } from "../../domain/tasks/menu.ts";
import { type Inputs, promptNeeds, renderPrompt } from "../../domain/tasks/placeholders.ts";
import { parseRequest, unquote } from "../../domain/tasks/request.ts";
import { whyUnfit } from "../../domain/tasks/slash.ts";
import { asksForPlan, type Task } from "../../domain/tasks/task.ts";
import type { Completion } from "../../domain/text/completion.ts";
import { lines, paragraphs } from "../../domain/text/joined.ts";
import type { Terminal, Ui } from "../../ports/ui.ts";
import type { Approvals } from "../catalog/approvals.ts";
import type { Library } from "../catalog/library.ts";
import type { Loaded } from "../catalog/task-config.ts";
import type { JobCommands } from "../jobs/job-commands.ts";
import { outcomeOf } from "../jobs/job-outcome.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { Proposals } from "../proposals/proposals.ts";
import { type Outcome, tell } from "../shared/outcome.ts";
import type { Workspace } from "../shared/workspace.ts";
import type { Chains } from "./chains.ts";
import type { CommitTasks } from "./commit-tasks.ts";
import type { SingleTasks } from "./single-tasks.ts";

/** What a job gives. A refusal has not been told yet, and undefined means that nothing was sent. */
type Ending = JobResult | Refusal | undefined;

/** Runs tasks and chains: by typed calls, and by the /do-always command. */
export class Tasks {
  private loadingMenus = 0;

  constructor(
    private readonly library: Library,
    private readonly approvals: Approvals,
    private readonly workspace: Workspace,
    private readonly singles: SingleTasks,
    private readonly commits: CommitTasks,
    private readonly chains: Chains,
    private readonly proposals: Proposals,
    private readonly jobs: Jobs,
    jobCommands: JobCommands,
    private readonly ui: Ui,
  ) {
    jobCommands.resumers.chain = () => this.resume();
  }

  /** By number, alias or name. Undefined if it only went into the editor, or the user dismissed a view. */
  run(name: string, inputs: Pick<Inputs, "args"> = {}): Promise<JobResult | undefined> {
    return this.asJob("task", name, (menu) => this.runNamed(name, menu, inputs));
  }

  /** The name of a saved chain, or the steps. */
  runChain(chain: string | readonly string[], inputs: Pick<Inputs, "args"> = {}): Promise<JobResult> {
    const typed = typeof chain === "string" ? chain : chain.map((step) => `"${step}"`).join(", ");
    return this.asJob("chain", typed, (menu) => this.runSteps(typed, menu, inputs));
  }

  /** Goes on with the chain that stopped. */
  resume(): Promise<JobResult> {
    return this.asJob("chain", "resume", (menu) => this.chains.resume(menu));
  }

  /** Resolves when all that the command started has ended. */
  async command(typed: string): Promise<Outcome> {
    const { ui } = this;
    const request = parseRequest(typed);
    const inputs = { args: request.args };
    if (request.kind === "task") return outcomeOf(ui, await this.run(request.query, inputs));
    if (request.kind === "chain") return outcomeOf(ui, await this.runChain(request.steps, inputs));
    if (request.kind === "resume") return outcomeOf(ui, await this.resume());
    if (request.kind === "replan") return outcomeOf(ui, await this.proposals.reopen());
    if (request.kind === "select" && ui.terminal) return outcomeOf(ui, await this.select(ui.terminal, inputs));
    const { menu } = await this.open(this.library.load());
    switch (request.kind) {
      case "list-chains":
        return tell(ui, listChains(menu.catalog));
      case "list-details":
        return tell(ui, listTasks(menu, await this.previews(menu.listed, menu.catalog, inputs)));
      case "add":
        return isRefusal(findTask(menu, request.query))
          ? tell(ui, await this.library.add(request.name, request.args))
          : outcomeOf(ui, await this.run(request.query, inputs));
      default:
        return tell(ui, paragraphs(listTasks(menu), listPending(menu.catalog)));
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

  /** A job that is refused has a result too. */
  private async asJob<Result extends JobResult | undefined>(
    kind: JobKind,
    title: string,
    work: (menu: Menu) => Promise<Result | Refusal>,
  ): Promise<Result | JobResult> {
    const { menu, usesStandIns } = await this.open(this.library.load());
    const standIn = refuse("Nothing was run, as a built-in task would stand in for yours. Fix that file first.");
    const ending = usesStandIns && !this.ui.dialogs ? standIn : await work(menu);
    return isRefusal(ending) ? this.jobs.refuse(kind, title, ending) : ending;
  }

  private async runNamed(query: string, asked: Menu, inputs: Inputs): Promise<Ending> {
    const menu = await this.settled(asked, [query]);
    if (isRefusal(menu)) return menu;
    const task = findTask(menu, query);
    return isRefusal(task) ? task : this.runTask(task, menu, inputs);
  }

  private async runSteps(typed: string, asked: Menu, inputs: Inputs): Promise<JobResult | Refusal> {
    const menu = await this.settled(asked, [unquote(typed), ...stepNames(asked, typed)]);
    if (isRefusal(menu)) return menu;
    const steps = resolveSteps(menu, typed);
    if (isRefusal(steps)) return steps;
    const saved = savedChain(menu, typed);
    const unapproved =
      saved?.origin === "project" && saved.loop && (await this.approvals.require(saved.name, saved.loop.until));
    return unapproved ? notStarted(unapproved) : this.chains.run(steps, menu.catalog, inputs, saved?.loop);
  }

  private async select(terminal: Terminal, inputs: Inputs): Promise<Ending> {
    // The shortcut, pressed again while git is slow.
    if (this.loadingMenus > 0) return undefined;
    this.loadingMenus++;
    const { menu: shown } = await this.open(this.library.glance()).finally(() => this.loadingMenus--);
    if (shown.listed.length === 0) return void this.ui.notify(listTasks(shown), "info");
    const pick = await terminal.pickTasks(shown, async (task) =>
      (await this.previews([task], shown.catalog, inputs))(task),
    );
    // The selector opened without rereading the prompt files. This is for what was picked, and for its next opening.
    const { catalog } = await this.library.load();
    if (!pick) return undefined;
    const menu = await this.menuOf(catalog);
    if (pick.kind === "task") {
      const task = catalog.tasks.find(({ name }) => name === pick.task.name);
      return task ? this.runTask(task, menu, inputs) : refuse(`"${pick.task.name}" is no longer a task here.`);
    }
    const steps = storedSteps(
      menu,
      pick.steps.map(({ name }) => name),
    );
    return isRefusal(steps) ? steps : this.chains.run(steps, menu.catalog, inputs);
  }

  private async runTask(task: Task, menu: Menu, inputs: Inputs): Promise<Ending> {
    return (
      whyUnfit(task) ??
      (task.browser ? this.commits.run(task, menu, inputs) : this.singles.run(task, menu.catalog, inputs))
    );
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
