import type { JobResult } from "../../domain/jobs/result.ts";
import { isPlanAction, type PlanAction } from "../../domain/plans/actions.ts";
import { type BuildRequest, parseBuildRequest } from "../../domain/plans/build-request.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { verdictOf } from "../../domain/turns/verdict.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Messages } from "../catalog/messages.ts";
import { outcomeOf } from "../jobs/job-outcome.ts";
import type { Jobs } from "../jobs/jobs.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { fail, type Outcome, tell } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Builds, StartFresh } from "./builds.ts";
import type { PlanContext } from "./plan-context.ts";
import type { PlanWriter } from "./plan-writer.ts";
import type { SavedPlans } from "./saved-plans.ts";

/** /planit and its /planit:<action> commands. Each resolves when all that it started has ended. */
export class PlanCommands {
  constructor(
    private readonly planMode: PlanMode,
    private readonly context: PlanContext,
    private readonly saved: SavedPlans,
    private readonly writer: PlanWriter,
    private readonly builds: Builds,
    private readonly jobs: Jobs,
    private readonly messages: Messages,
    private readonly turns: TurnCoordinator,
    private readonly ui: Ui,
  ) {}

  /** An action's name on its own is that action. Any other text is a message to plan with. */
  command(typed: string, startFresh?: StartFresh): Promise<Outcome> {
    const word = typed.trim().toLowerCase();
    return isPlanAction(word) ? this.action(word, "", startFresh) : this.plan(typed);
  }

  async action(action: PlanAction, typed: string, startFresh?: StartFresh): Promise<Outcome> {
    const { phase } = this.planMode.state;
    if (phase !== "building" && (action === "finish" || action === "replan")) {
      const hint = phase === "idle" ? "/planit starts planning." : "You are planning.";
      return fail(this.ui, `/planit:${action} is for a build, and there is none. ${hint}`);
    }
    switch (action) {
      case "write":
        return this.writer.write(typed);
      case "build": {
        const request = parseBuildRequest(typed);
        const result = isRefusal(request) ? this.jobs.refuse("build", "", request) : this.build(request, startFresh);
        return outcomeOf(this.ui, await result);
      }
      case "replan":
        return this.plan(typed);
      case "exit":
      case "discard":
      case "finish":
        return phase === "idle" ? tell(this.ui, "Plan mode is already off.") : this.leave(action !== "exit");
      default:
        return this.saved[action](typed).catch((error: unknown) =>
          fail(this.ui, `/planit:${action} failed: ${messageOf(error)}. Fix that and try again.`),
        );
    }
  }

  /** Builds the plan, or goes on with its build. Undefined if the user dismisses the question, or it builds fresh. */
  async build(request: BuildRequest = {}, startFresh?: StartFresh): Promise<JobResult | undefined> {
    // A build that is typed ahead is of the plan that is being written.
    if ((await this.writer.pending) === "failed") {
      return this.jobs.refuse("build", "", refuse("The plan was not saved, so the build did not start."));
    }
    return this.builds.build(request, startFresh);
  }

  /** Enters planning, and sends the message if there is one. */
  async plan(message: string): Promise<Outcome> {
    const wasPlanning = this.planMode.isPlanning;
    this.planMode.enter();
    if (!wasPlanning) {
      this.ui.notify("Plan mode is on: the agent can read, but not write. Save the plan with /planit:write.", "info");
    }
    const prepare = async (): Promise<string | Refusal> => {
      const noModel = await this.context.selectModel();
      return noModel
        ? refuse(`Plan mode is on, but nothing can be sent. ${noModel.reason}`)
        : this.messages.expand(message);
    };
    if (message.trim() === "") {
      const ready = await prepare();
      if (isRefusal(ready)) return tell(this.ui, ready);
      return wasPlanning ? tell(this.ui, "Plan mode is already on.") : "done";
    }
    return this.turns.claim("user", async (turn) => {
      const result = await turn.send(prepare);
      turn.passOn();
      if (!("reply" in result)) this.ui.terminal?.fillEditor(message);
      if (result.kind === "completed") return "done";
      return tell(this.ui, isRefusal(result) ? result : refuse(`Your message: ${verdictOf(result).summary}`));
    });
  }

  private async leave(putsAway: boolean): Promise<Outcome> {
    const { path } = this.planMode.state;
    if (putsAway) return tell(this.ui, await this.saved.putAway());
    this.planMode.leave();
    return tell(this.ui, `Plan mode is off.${path ? ` The plan stays at ${path}` : ""}`);
  }
}
