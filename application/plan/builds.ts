import { checksOf, type JobDefinition, type Step } from "../../domain/jobs/definition.ts";
import type { JobResult } from "../../domain/jobs/result.ts";
import type { BuildRequest } from "../../domain/plans/build-request.ts";
import { buildPreview, describeCheck } from "../../domain/plans/build-wording.ts";
import { phaseModels } from "../../domain/plans/config.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import { fingerprint } from "../../domain/text/fingerprint.ts";
import { counted } from "../../domain/text/plain-text.ts";
import type { Ui } from "../../ports/ui.ts";
import type { JobCommands } from "../jobs/job-commands.ts";
import { outcomeOf } from "../jobs/job-outcome.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { choose } from "../shared/choose.ts";
import type { ModelSwitch } from "../shared/model-switch.ts";
import type { Outcome } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Todos } from "../todos/todos.ts";
import type { BuildDrafts, Handover } from "./build-drafts.ts";

/** Opens a new session and calls `builds.takeOver` there. Refuses, with nothing changed, if the user or the host cancels. */
export type StartFresh = (handover: Handover) => Promise<Outcome | Refusal>;

const ways = [
  ["auto", "Agent executes automatically"],
  ["manual", "I'll drive"],
  ["fresh", "Agent executes automatically, in a fresh session"],
] as const;

const noPlan = refuse("There is no plan to build. Start one with /planit, or open one with /planit:resume.");
const alreadyRunning = refuse("The build is already running. Esc stops it.");

/** Has the user approve a plan, and makes a job of it. */
export class Builds {
  constructor(
    private readonly drafts: BuildDrafts,
    private readonly planMode: PlanMode,
    private readonly todos: Todos,
    private readonly jobs: Jobs,
    commands: JobCommands,
    private readonly models: ModelSwitch,
    private readonly turns: TurnCoordinator,
    private readonly ui: Ui,
  ) {
    commands.resumers.build = () => this.build({ how: drafts.earlier?.isManual ? "manual" : "auto" });
  }

  /** Undefined if no job ran here: the user dismissed the question, or the build went to a fresh session. */
  async build(request: BuildRequest, startFresh?: StartFresh): Promise<JobResult | undefined> {
    const { phase, path } = this.planMode.state;
    const unready = phase === "idle" ? noPlan : this.jobs.isBusy("build") && alreadyRunning;
    const handover = unready || (await this.drafts.draft(request));
    if (isRefusal(handover)) return this.refuse(handover);
    const goesOn = phase === "building" && this.drafts.earlier?.isManual !== true;
    const how = await this.approve(handover, request.how ?? (goesOn ? "auto" : undefined), startFresh !== undefined);
    if (!how || isRefusal(how)) return how && this.refuse(how);
    if (this.planMode.state.path !== path || this.planMode.state.phase !== phase) {
      return this.refuse(refuse("The plan changed meanwhile. Run /planit:build again."));
    }
    const approved = { ...handover, definition: { ...handover.definition, isManual: how === "manual" } };
    return how === "fresh" ? this.handOver(approved, startFresh) : this.begin(approved);
  }

  /** For a build that another session has approved. */
  async takeOver(handover: Handover): Promise<Outcome> {
    return outcomeOf(this.ui, await this.begin(handover));
  }

  private async begin(handover: Handover): Promise<JobResult | undefined> {
    const { jobs, planMode } = this;
    if (jobs.isBusy("build")) return this.refuse(alreadyRunning);
    const { earlier } = this.drafts;
    const definition = this.withTodos(handover, earlier !== undefined);
    const { id, plan, isManual, steps, checkSource } = definition;
    planMode.set({ phase: "building", path: plan?.path, buildId: id });
    if (checkSource === "project" && !earlier) this.ui.notify(describeCheck(definition), "info");
    const result = await jobs.withTurn("build", (turn) =>
      earlier?.id === id ? jobs.resume(turn, earlier, definition) : jobs.start(turn, definition),
    );
    if (isManual && result?.status === "paused") {
      const listed = steps.length > 0 ? ` /todos has its ${counted(steps.length, "step")}.` : "";
      this.ui.notify(`You drive this build: every tool works, and the agent has the plan.${listed}`, "info");
    }
    return result;
  }

  /** Gives each open step a todo. A step that had one keeps it. */
  private withTodos({ definition, steps, obsolete, ticked, todos }: Handover, hasHistory: boolean): JobDefinition {
    const { id: buildId } = definition;
    if (!hasHistory) this.todos.adopt(todos);
    for (const id of obsolete) this.todos.closeIfOpen(id, "cancelled", "plan");
    for (const id of ticked) this.todos.closeIfOpen(id, "completed", "plan");
    const idOf = ({ id, isDone, title }: Handover["steps"][number], index: number): string =>
      id ?? (isDone ? fingerprint(`${buildId} ${index} ${title}`) : this.todos.createStep(title, buildId));
    return { ...definition, steps: steps.map((step, index): Step => ({ ...step, id: idOf(step, index) })) };
  }

  /** Commands that come from the plan run only once the user has seen them. Undefined if they say no. */
  private async approve(
    { definition, steps }: Handover,
    how: BuildRequest["how"],
    canStartFresh: boolean,
  ): Promise<BuildRequest["how"] | Refusal> {
    const { dialogs } = this.ui;
    const details = buildPreview(definition, steps);
    if (dialogs && !how) {
      const items = ways.filter(([way]) => way !== "fresh" || (canStartFresh && definition.plan));
      const title = "How should the plan be built?";
      return (await choose(dialogs, { title, items, label: ([, label]) => label, details }))?.[0];
    }
    const { earlier } = this.drafts;
    const seen = new Set(earlier ? checksOf(earlier) : []);
    const check = definition.checkSource === "plan" ? definition.check : undefined;
    const unseen = checksOf({ steps: steps.filter(({ isDone }) => !isDone), check }).filter((each) => !seen.has(each));
    if (unseen.length === 0) return how ?? "auto";
    const text = unseen.join("\n");
    if (!dialogs) this.ui.notify(`The plan's checks, which this build runs:\n${text}`, "info");
    const agrees =
      !dialogs || (await dialogs.confirm("Run these commands of the plan as checks?", { format: "text", text }));
    return agrees ? (how ?? "auto") : refuse("The plan's checks were not approved, so the build did not start.");
  }

  private async handOver(handover: Handover, startFresh: StartFresh | undefined): Promise<JobResult | undefined> {
    if (!startFresh) return this.refuse(refuse("This host cannot open a fresh session. Use /planit:build auto."));
    if (!handover.definition.plan) {
      return this.refuse(refuse("A fresh session gets only the plan file. Save one with /planit:write first."));
    }
    if (this.turns.isBusy()) {
      return this.refuse(refuse("The agent is still working. Wait for it, or press Esc, and try again."));
    }
    // The new session must start on the user's own model. If there is none after all, the next run takes the phase's again.
    for (const holder of phaseModels) await this.models.hold(holder, undefined);
    const outcome = await startFresh(handover);
    if (!isRefusal(outcome)) return undefined;
    this.planMode.changed.emit();
    return this.refuse(outcome);
  }

  private refuse(refusal: Refusal): JobResult {
    return this.jobs.refuse("build", this.drafts.earlier?.title ?? "", refusal);
  }
}
