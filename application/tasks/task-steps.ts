import { checkOf } from "../../domain/checks/check.ts";
import type { Step } from "../../domain/jobs/definition.ts";
import { askingForBlock } from "../../domain/proposals/wording.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import { checkGuards, guardNeeds, guardsOf } from "../../domain/tasks/guards.ts";
import { type Inputs, promptNeeds, renderPrompt } from "../../domain/tasks/placeholders.ts";
import { asksForPlan, type Task } from "../../domain/tasks/task.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Approvals } from "../catalog/approvals.ts";
import type { CheckRunner } from "../checks/check-runner.ts";
import type { ModelSwitch } from "../shared/model-switch.ts";
import type { Workspace } from "../shared/workspace.ts";

/** Turns tasks into the steps of a job, each on its own terms: read-only, model, guards and check. */
export class TaskSteps {
  constructor(
    private readonly models: ModelSwitch,
    private readonly approvals: Approvals,
    private readonly checks: CheckRunner,
    private readonly workspace: Workspace,
    private readonly ui: Ui,
  ) {}

  /** All that can be found wrong before the turn has come. */
  async admit(tasks: readonly Task[]): Promise<Refusal | undefined> {
    for (const task of tasks) {
      const { name, invalidField } = task;
      if (invalidField) return refuse(`"${name}" cannot run until its "${invalidField}" is fixed in do-always.json.`);
      const model = this.models.resolve(task);
      if (isRefusal(model)) return refuse(`"${name}" cannot run. ${model.reason}`);
    }
    for (const { name, origin, check } of tasks) {
      const unapproved = origin === "project" && check !== undefined && (await this.approvals.require(name, check));
      if (unapproved) return unapproved;
    }
    return undefined;
  }

  /** As `render`, and each Plan task also asks for its plan block. */
  async compile(
    tasks: readonly Task[],
    { questionnaire }: Catalog,
    inputs: Inputs,
    guarded = tasks,
  ): Promise<Step[] | Refusal> {
    const steps = await this.render(tasks, inputs, guarded);
    if (isRefusal(steps)) return steps;
    const proposing = tasks.map((task) => asksForPlan(task, questionnaire));
    return steps.map((step, index) =>
      proposing[index] ? { ...step, prompt: askingForBlock(step.prompt), proposes: true } : step,
    );
  }

  /** With the facts as they are now. Refuses if a guard of one of the `guarded` tasks does not hold. */
  async render(tasks: readonly Task[], inputs: Inputs, guarded = tasks): Promise<Step[] | Refusal> {
    const facts = await this.workspace.read([
      ...guarded.flatMap(guardNeeds),
      ...tasks.flatMap(({ prompt }) => promptNeeds(prompt)),
    ]);
    const blocked = guarded.map((task) => checkGuards(task, facts)).find(isRefusal);
    if (blocked) return blocked;
    const steps = tasks.map(async (task, index): Promise<Step> => {
      const { name, readOnly, neverPushes, model, thinking, projectCheck, args = inputs.args } = task;
      const check = task.check ?? (projectCheck && (await this.checks.projectCommand(projectCheck)));
      if (projectCheck && !check) {
        this.ui.notify(
          `"${name}" runs without a check, as no ${projectCheck} command was found in this project.`,
          "warning",
        );
      }
      return {
        id: `${index + 1}`,
        title: name,
        prompt: renderPrompt(task.prompt, facts, { ...inputs, args }),
        args: task.args,
        terms: { readOnly, neverPushes },
        model: model || thinking ? { model, thinking } : undefined,
        guards: [...guardsOf(task)],
        check: checkOf({ ...task, check }),
      };
    });
    return Promise.all(steps);
  }
}
