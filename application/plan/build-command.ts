import { checkOf } from "../../domain/checks/check.ts";
import { type BuildRequest, parseBuildRequest } from "../../domain/plans/build-request.ts";
import { buildPreview } from "../../domain/plans/build-wording.ts";
import { type PlanConfig, phaseModels } from "../../domain/plans/config.ts";
import { type BuildState, newBuild } from "../../domain/plans/state.ts";
import { isDropped } from "../../domain/plans/step-todos.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import { fingerprint } from "../../domain/text/fingerprint.ts";
import { counted } from "../../domain/text/plain-text.ts";
import type { Todo } from "../../domain/todos/todos.ts";
import type { Clock } from "../../ports/clock.ts";
import type { Ui } from "../../ports/ui.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { choose } from "../shared/choose.ts";
import type { ModelSwitch } from "../shared/model-switch.ts";
import { fail, type Outcome, tell } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Todos } from "../todos/todos.ts";
import type { Builder } from "./builder.ts";
import type { PlanFiles } from "./plan-files.ts";
import type { PlanSettings } from "./plan-settings.ts";
import type { SavedPlans } from "./saved-plans.ts";

/** A build that is ready to begin. It is plain data, so that it can begin in another session. */
export interface Handover {
  readonly path?: string;
  readonly build: BuildState;
  /** The steps in the plan's text. Undefined where they are unclear, and the model is to make the todos. */
  readonly found?: readonly string[];
  /** This plan's todos from earlier attempts. */
  readonly todos: readonly Todo[];
}

/** Opens a new session and calls `begin` there. Refuses, with nothing changed, if the user or the host cancels. */
export type StartFresh = (handover: Handover) => Promise<Outcome | Refusal>;

const ways = [
  ["auto", "Agent executes automatically"],
  ["manual", "I'll drive"],
  ["fresh", "Agent executes automatically, in a fresh session"],
] as const;

const noPlan = refuse("There is no plan to build. Start one with /planit, or open one with /planit:resume.");
const alreadyRunning = refuse("The build is already running. Esc stops it.");

/** /planit:build: finds the steps, asks how to build, and makes the todos. */
export class BuildCommand {
  constructor(
    private readonly planMode: PlanMode,
    private readonly files: PlanFiles,
    private readonly saved: SavedPlans,
    private readonly settings: PlanSettings,
    private readonly todos: Todos,
    private readonly builder: Builder,
    private readonly models: ModelSwitch,
    private readonly turns: TurnCoordinator,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {}

  async command(typed: string, startFresh?: StartFresh): Promise<Outcome> {
    const request = parseBuildRequest(typed);
    if (isRefusal(request)) return tell(this.ui, request);
    const { phase, path, build } = this.planMode.state;
    const handover = await this.prepare(request);
    if (isRefusal(handover)) return tell(this.ui, handover);
    const goesOn = phase === "building" && build.driver === "auto";
    const how = request.how ?? (goesOn ? "auto" : await this.ask(handover, startFresh !== undefined));
    if (!how) return "done";
    if (this.planMode.state.path !== path || this.planMode.state.phase !== phase) {
      return fail(this.ui, "The plan changed meanwhile. Run /planit:build again.");
    }
    if (how === "fresh") return this.handOver(handover, startFresh);
    return this.begin({ ...handover, build: { ...handover.build, driver: how } });
  }

  async begin({ path, build, found, todos }: Handover): Promise<Outcome> {
    if (this.builder.isRunning) return tell(this.ui, alreadyRunning);
    this.todos.adopt(todos.filter(({ id }) => !this.todos.list.byId.has(id)));
    const steps = found ? this.todos.trackSteps(found, build) : build.steps;
    this.planMode.set({ phase: "building", path, build: { ...build, steps } });
    if (build.driver === "auto") return this.builder.run();
    const listed = steps.length > 0 ? ` Its ${counted(steps.length, "step")} are in /todos.` : "";
    return tell(this.ui, `You drive this build: every tool works, and the agent has the plan.${listed}`);
  }

  private async handOver(handover: Handover, startFresh: StartFresh | undefined): Promise<Outcome> {
    if (!startFresh) return fail(this.ui, "This host cannot open a fresh session. Use /planit:build auto.");
    if (!handover.path) {
      return fail(this.ui, "A fresh session gets only the plan file. Save one with /planit:write first.");
    }
    if (this.turns.isBusy()) {
      return fail(this.ui, "The agent is still working. Wait for it, or press Esc, and try again.");
    }
    // The new session must start on the user's own model. If there is none after all, the next run takes the phase's again.
    for (const holder of phaseModels) await this.models.hold(holder, undefined);
    const outcome = await startFresh(handover);
    if (!isRefusal(outcome)) return outcome;
    this.planMode.changed.emit();
    return tell(this.ui, outcome);
  }

  private async prepare(request: BuildRequest): Promise<Handover | Refusal> {
    const { phase, path, build } = this.planMode.state;
    if (phase === "idle") return noPlan;
    if (this.builder.isRunning) return alreadyRunning;
    const config = await this.config();
    if (isRefusal(config)) return config;
    const text = path && (await this.files.read(path));
    if (path && text === undefined && this.planMode.savedCopy(path)) return this.saved.whyMissing(path);

    // Loaded here, off the host's launch path.
    const { findSteps } = await import("../../domain/plans/steps.ts");
    const found = text ? findSteps(text) : undefined;
    const earlier = build ?? newBuild(path ?? `unsaved ${this.clock.now()}`);
    const { key, steps, spent } = earlier;
    const givenCheck = request.check ?? earlier.givenCheck;
    const check = checkOf({ ...config, check: givenCheck ?? config.check });
    const version = fingerprint(text ?? "");
    const awaitsTodos = !found && (version !== earlier.version || earlier.awaitsTodos);
    return {
      path: text === undefined ? undefined : path,
      build: { key, driver: "auto", steps, spent, check, givenCheck, version, awaitsTodos },
      found,
      todos: [...this.todos.list.byId.values()].filter((todo) => todo.plan === key && !isDropped(todo)),
    };
  }

  private async config(): Promise<PlanConfig | Refusal> {
    const config = await this.settings.read();
    const { path } = this.settings.file;
    if (config.unfitToBuild) return refuse(`The build is refused until ${path} is fixed. ${config.unfitToBuild}`);
    const model = this.models.resolve({ model: config.buildModel });
    return isRefusal(model)
      ? refuse(`The build is refused because of "buildModel" in ${path}. ${model.reason}`)
      : config;
  }

  private async ask({ found, build: { check }, path }: Handover, canStartFresh: boolean): Promise<BuildRequest["how"]> {
    if (!this.ui.dialogs) return "auto";
    const way = await choose(this.ui.dialogs, {
      title: "How should the plan be built?",
      items: ways.filter(([how]) => how !== "fresh" || (canStartFresh && path)),
      label: ([, label]) => label,
      details: buildPreview(check, found, path !== undefined),
    });
    return way?.[0];
  }
}
