import { checkOf } from "../../domain/checks/check.ts";
import { type BuildRequest, isDropped, parseBuildRequest, stepsOf } from "../../domain/plans/build.ts";
import { type BuildState, nothingSpent } from "../../domain/plans/state.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import { fingerprint } from "../../domain/text/fingerprint.ts";
import { counted, excerpt } from "../../domain/text/plain-text.ts";
import { type Todo, withStatus } from "../../domain/todos/todos.ts";
import type { Clock } from "../../ports/clock.ts";
import type { Ui } from "../../ports/ui.ts";
import type { ModelSwitch } from "../shared/model-switch.ts";
import { type Outcome, tell } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Todos } from "../todos/todos.ts";
import type { Builder } from "./builder.ts";
import type { PlanFiles } from "./plan-files.ts";
import type { PlanMode } from "./plan-mode.ts";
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
    const { state } = this.planMode;
    const handover = await this.prepare(request);
    if (isRefusal(handover)) return tell(this.ui, handover);
    const goesOn = state.phase === "building" && state.build.driver === "auto";
    const how = request.how ?? (goesOn ? "auto" : await this.ask(handover, startFresh !== undefined));
    if (!how) return "done";
    if (this.planMode.state.path !== state.path || this.planMode.state.phase !== state.phase) {
      return tell(this.ui, refuse("The plan changed meanwhile. Run /planit:build again."));
    }
    const driven: Handover = {
      ...handover,
      build: { ...handover.build, driver: how === "manual" ? "manual" : "auto" },
    };
    if (how !== "fresh") return this.begin(driven);

    if (!startFresh) return tell(this.ui, refuse("This host cannot open a fresh session. Use /planit:build auto."));
    if (!driven.path) {
      return tell(this.ui, refuse("A fresh session gets only the plan file. Save one with /planit:write first."));
    }
    if (this.turns.isBusy()) {
      return tell(this.ui, refuse("The agent is still working. Wait for it, or press Esc, and try again."));
    }
    // The new session must start on the user's own model. If there is none after all, the next run takes the phase's again.
    for (const holder of ["planModel", "buildModel"]) await this.models.hold(holder, undefined);
    const outcome = await startFresh(driven);
    if (isRefusal(outcome)) this.planMode.changed.emit();
    return isRefusal(outcome) ? tell(this.ui, outcome) : outcome;
  }

  async begin({ path, build, found, todos }: Handover): Promise<Outcome> {
    if (this.builder.isRunning) return tell(this.ui, alreadyRunning);
    this.todos.adopt(todos.filter(({ id }) => !this.todos.list.byId.has(id)));
    const steps = found ? await this.todosFor(found, build) : build.steps;
    this.planMode.set({ phase: "building", path, build: { ...build, steps } });
    if (build.driver === "auto") return this.builder.run();
    const listed = steps.length > 0 ? ` Its ${counted(steps.length, "step")} are in /todos.` : "";
    return tell(this.ui, `You drive this build: every tool works, and the agent has the plan.${listed}`);
  }

  private async prepare(request: BuildRequest): Promise<Handover | Refusal> {
    const { phase, path, build } = this.planMode.state;
    if (phase === "idle") {
      return refuse("There is no plan to build. Start one with /planit, or open one with /planit:resume.");
    }
    if (this.builder.isRunning) return alreadyRunning;
    const config = await this.settings.read();
    if (config.unfitToBuild) {
      return refuse(`The build is refused until ${this.settings.file.path} is fixed. ${config.unfitToBuild}`);
    }
    const model = this.models.resolve({ model: config.buildModel });
    if (isRefusal(model)) {
      return refuse(`The build is refused because of "buildModel" in ${this.settings.file.path}. ${model.reason}`);
    }
    const text = path && (await this.files.read(path));
    if (path && text === undefined && this.planMode.savedCopy(path)) return this.saved.whyMissing(path);

    // Loaded here, off the host's launch path.
    const { findSteps } = await import("../../domain/plans/steps.ts");
    const key = build?.key ?? path ?? `unsaved ${this.clock.now()}`;
    const givenCheck = request.check ?? build?.givenCheck;
    const check = checkOf({ ...config, check: givenCheck ?? config.check });
    const found = text ? findSteps(text) : undefined;
    const version = fingerprint(text ?? "");
    const awaitsTodos = !found && (version !== build?.version || build.awaitsTodos);
    return {
      path: text === undefined ? undefined : path,
      build: {
        key,
        driver: "auto",
        steps: build?.steps ?? [],
        spent: build?.spent ?? nothingSpent,
        check,
        givenCheck,
        version,
        awaitsTodos,
      },
      found,
      todos: [...this.todos.list.byId.values()].filter((todo) => todo.plan === key && !isDropped(todo)),
    };
  }

  private async ask({ found, build: { check }, path }: Handover, canStartFresh: boolean): Promise<BuildRequest["how"]> {
    if (!this.ui.dialogs) return "auto";
    const steps = found
      ? [`${counted(found.length, "step")} found:`, ...found.map((step) => `  ${excerpt(step, 200)}`)]
      : ["No clear steps were found. The agent will make the todos."];
    const details = [check ? `Check: ${check.command}` : 'No check. Add one with --check "<command>".', ...steps].join(
      "\n",
    );
    const offered = ways.filter(([how]) => how !== "fresh" || (canStartFresh && path));
    return offered[
      (await this.ui.dialogs.choose(
        "How should the plan be built?",
        offered.map(([, label]) => label),
        details,
      )) ?? -1
    ]?.[0];
  }

  /** Steps that have a todo keep it, closed or not. Open steps that the plan no longer has are dropped. */
  private async todosFor(found: readonly string[], build: BuildState): Promise<string[]> {
    const { stepIdentity } = await import("../../domain/plans/steps.ts");
    const unmatched = new Map<string, Todo[]>();
    for (const todo of stepsOf(build, this.todos.list).filter((step) => !isDropped(step))) {
      unmatched.set(stepIdentity(todo.text), [...(unmatched.get(stepIdentity(todo.text)) ?? []), todo]);
    }
    const ids = found.flatMap((text) => {
      const todo = unmatched.get(stepIdentity(text))?.shift() ?? this.todos.create(text, "plan", build.key);
      return isRefusal(todo) ? [] : todo.id;
    });
    const gone = [...unmatched.values()]
      .flat()
      .filter(({ id, createdBy }) => createdBy === "plan" || build.steps.includes(id));
    for (const todo of withStatus(gone, "open")) this.todos.close(todo, "cancelled", "plan");
    return [...withStatus(gone, "completed").map(({ id }) => id), ...ids];
  }
}

const alreadyRunning = refuse("The build is already running. Esc stops it.");
