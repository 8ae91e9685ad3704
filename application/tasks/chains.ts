import { notStarted, storedSteps } from "../../domain/chains/steps.ts";
import { checkOf } from "../../domain/checks/check.ts";
import type { JobDefinition, Step } from "../../domain/jobs/definition.ts";
import type { JobResult } from "../../domain/jobs/result.ts";
import { isFinished, isOpen, type JobState, type StepState } from "../../domain/jobs/state.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import type { Menu } from "../../domain/tasks/menu.ts";
import type { Inputs } from "../../domain/tasks/placeholders.ts";
import { runsAtOnce, type Task } from "../../domain/tasks/task.ts";
import type { Loop } from "../../domain/tasks/task-file.ts";
import type { Ui } from "../../ports/ui.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { Jobs, StartOptions } from "../jobs/jobs.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { TaskSteps } from "./task-steps.ts";

const whilePlanning = refuse("A chain cannot run while planning. Leave plan mode with /planit:exit.");
const alreadyRunning = refuse("A chain is already running. Wait for it to finish, or abort its step with Esc.");

/** Makes a job of several tasks. */
export class Chains {
  constructor(
    private readonly steps: TaskSteps,
    private readonly jobs: Jobs,
    private readonly store: JobStore,
    private readonly turns: TurnCoordinator,
    private readonly planMode: PlanMode,
    private readonly ui: Ui,
  ) {}

  get isStopped(): boolean {
    return this.store.jobs.chain?.stop !== undefined;
  }

  describe(): string | undefined {
    const chain = this.store.jobs.chain;
    if (!chain || isFinished(chain)) return undefined;
    const { steps, cursor, stop } = chain;
    const place = steps[cursor] ? `step ${cursor + 1}/${steps.length}, ${steps[cursor].title}` : "its check";
    return stop ? `stopped at ${place}; /cadence go goes on` : `running, at ${place}`;
  }

  run(tasks: readonly Task[], catalog: Catalog, inputs: Inputs, loop?: Loop): Promise<JobResult> {
    const title = tasks.map(({ name }) => name).join(", ");
    return this.whenAdmitted(title, tasks, async (turn) => {
      const steps = await this.steps.compile(tasks, catalog, inputs);
      if (isRefusal(steps)) return this.jobs.refuse("chain", title, notStarted(steps), "blocked");
      const check = loop && checkOf({ check: loop.until, retries: 0 });
      const { args } = inputs;
      const definition = { id: this.store.newId(), kind: "chain", title, steps, args, check } as const;
      const offer = tasks[0] && !runsAtOnce(tasks[0]) ? this.editorOffer() : undefined;
      const result = await this.jobs.start(turn, { ...definition, maxRounds: loop?.maxRounds }, { offer });
      return result ?? this.jobs.calledOff("chain", "The chain");
    });
  }

  /** The open steps are read anew, so that a task that the user has mended runs as it is now. */
  async resume(menu: Menu): Promise<JobResult> {
    const chain = this.store.jobs.chain;
    if (!chain || isFinished(chain)) {
      return this.jobs.refuse("chain", "resume", refuse("There is no stopped chain to resume on this branch."));
    }
    const current = new Map(chain.steps.filter(isOpen).map((step) => [step, currentTask(menu, step)]));
    // A step that has its prompt on record can run without its task.
    const missing = [...current].find(([step, task]) => isRefusal(task) && step.prompt === "")?.[1];
    if (isRefusal(missing)) return this.jobs.refuse("chain", chain.title, missing);
    const found = [...current].flatMap(([step, task]) => (isRefusal(task) ? [] : [{ step, task }]));
    const tasks = found.map(({ task }) => task);
    return this.whenAdmitted(chain.title, tasks, async (turn) => {
      const compiled = await this.steps.compile(tasks, menu.catalog, { args: chain.args }, []);
      if (isRefusal(compiled)) return this.jobs.refuse("chain", chain.title, compiled);
      const renewed = new Map(found.map(({ step }, index) => [step.id, compiled[index]]));
      return this.jobs.resume(turn, chain, revised(chain, renewed));
    });
  }

  private async whenAdmitted(
    title: string,
    tasks: readonly Task[],
    work: (turn: Turn) => Promise<JobResult>,
  ): Promise<JobResult> {
    const { jobs, planMode } = this;
    if (planMode.isPlanning) return jobs.refuse("chain", title, whilePlanning, "blocked");
    const refusal = await this.steps.admit(tasks);
    if (refusal) return jobs.refuse("chain", title, notStarted(refusal));
    if (jobs.isBusy("chain")) return jobs.refuse("chain", title, alreadyRunning, "blocked");
    if (this.turns.isBusy()) this.ui.notify("The chain will start when the agent is free.", "info");
    return jobs.withTurn("chain", async (turn) => {
      if (!(await turn.ready())) return jobs.calledOff("chain", "The chain");
      return planMode.isPlanning ? jobs.refuse("chain", title, whilePlanning, "blocked") : work(turn);
    });
  }

  private editorOffer(): StartOptions["offer"] {
    const { terminal } = this.ui;
    if (!terminal) return undefined;
    return (prompt, onDeclined) => {
      this.ui.notify("Step 1 is in the editor. Enter starts the chain; Esc cancels it.", "info");
      return terminal.fillEditor(prompt, onDeclined);
    };
  }
}

function currentTask(menu: Menu, { title, args }: StepState): Task | Refusal {
  // Empty arguments mark a step that was written as `/name text`, whose prompt holds that text.
  const found = args === "" ? refuse("It is kept as it was.") : storedSteps(menu, [title]);
  return isRefusal(found) ? found : { ...(found[0] as Task), args };
}

function revised(chain: JobState, renewed: ReadonlyMap<string, Step | undefined>): JobDefinition {
  const { id, kind, title, args, check, maxRounds } = chain;
  const steps = chain.steps.map(({ status, closure, proof, work, proposal, ...step }) => ({
    ...(renewed.get(step.id) ?? step),
    id: step.id,
  }));
  return { id, kind, title, args, check, maxRounds, steps };
}
