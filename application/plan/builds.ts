import type { JobDefinition, Step } from "../../domain/jobs/definition.ts";
import type { JobResult } from "../../domain/jobs/result.ts";
import type { BuildRequest } from "../../domain/plans/build-request.ts";
import { describeCheck, describeTakenAsDone } from "../../domain/plans/build-wording.ts";
import { phaseModels } from "../../domain/plans/config.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import { fingerprint } from "../../domain/text/fingerprint.ts";
import { lines } from "../../domain/text/joined.ts";
import { counted } from "../../domain/text/plain-text.ts";
import type { Ui } from "../../ports/ui.ts";
import type { JobCommands } from "../jobs/job-commands.ts";
import { outcomeOf } from "../jobs/job-outcome.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { ModelSwitch } from "../shared/model-switch.ts";
import type { Outcome } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Todos } from "../todos/todos.ts";
import type { BuildApproval } from "./build-approval.ts";
import type { BuildDrafts, Handover } from "./build-drafts.ts";
import type { PlanWatch } from "./plan-watch.ts";
import type { SavedPlans } from "./saved-plans.ts";

/** Opens a new session and calls `builds.takeOver` there. Refuses, with nothing changed, if the user or the host cancels. */
export type StartFresh = (handover: Handover) => Promise<Outcome | Refusal>;

const noPlan = refuse("There is no plan to build. Start one with /planit, or open one with /planit:resume.");
export const alreadyRunning = refuse("The build is already running. Esc stops it.");

/** Makes a job of a plan that the user approves. */
export class Builds {
  constructor(
    private readonly drafts: BuildDrafts,
    private readonly approval: BuildApproval,
    private readonly saved: SavedPlans,
    private readonly watch: PlanWatch,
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
    if (this.jobs.isBusy("build")) return this.refuse(alreadyRunning);
    const isCurrent = await this.approval.bringUpToDate();
    if (isCurrent === true) return this.approveAndBegin(request, startFresh);
    return isCurrent && this.refuse(isCurrent);
  }

  private async approveAndBegin(request: BuildRequest, startFresh?: StartFresh): Promise<JobResult | undefined> {
    const { phase, path } = this.planMode.state;
    const handover = phase === "idle" ? noPlan : await this.drafts.draft(request);
    if (isRefusal(handover)) return this.refuse(handover);
    const goesOn = phase === "building" && this.drafts.earlier?.isManual !== true;
    const how = await this.approval.ask(
      handover,
      request.how ?? (goesOn ? "auto" : undefined),
      startFresh !== undefined,
    );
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
    if (!earlier) this.saved.dropBuild();
    const definition = this.withTodos(handover, earlier !== undefined);
    const { id, plan, isManual, steps, checkSource } = definition;
    planMode.set({ phase: "building", path: plan?.path, buildId: id });
    const check = checkSource === "project" && !earlier && describeCheck(definition);
    const news = lines(check, describeTakenAsDone(handover.steps));
    if (news) this.ui.notify(news, "info");
    const result = await jobs.withTurn("build", async (turn) => {
      await this.watch.approved(definition);
      return earlier?.id === id ? jobs.resume(turn, earlier, definition) : jobs.start(turn, definition);
    });
    if (isManual && result?.status === "paused") {
      const listed = steps.length > 0 ? ` /todos has its ${counted(steps.length, "step")}.` : "";
      this.ui.notify(`You drive this build: every tool works, and the agent has the plan.${listed}`, "info");
    }
    return result;
  }

  /** Gives each open step a todo. A step that had one keeps it. */
  private withTodos({ definition, steps, obsolete, todos }: Handover, hasHistory: boolean): JobDefinition {
    const { id: buildId } = definition;
    if (!hasHistory) this.todos.adopt(todos);
    for (const id of obsolete) this.todos.closeIfOpen(id, "cancelled", "plan");
    const idOf = ({ id, isDone, title }: Handover["steps"][number], index: number): string =>
      id ?? (isDone ? fingerprint(`${buildId} ${index} ${title}`) : this.todos.createStep(title, buildId));
    return { ...definition, steps: steps.map((step, index): Step => ({ ...step, id: idOf(step, index) })) };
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
