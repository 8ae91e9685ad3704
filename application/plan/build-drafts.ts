import { checkOf } from "../../domain/checks/check.ts";
import type { JobDefinition } from "../../domain/jobs/definition.ts";
import type { JobState } from "../../domain/jobs/state.ts";
import type { BuildRequest } from "../../domain/plans/build-request.ts";
import { type BuildSteps, buildStepsOf } from "../../domain/plans/build-steps.ts";
import type { PlanConfig } from "../../domain/plans/config.ts";
import { withoutUnprovenTicks } from "../../domain/plans/mirror.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Todo } from "../../domain/todos/todos.ts";
import type { CheckRunner } from "../checks/check-runner.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { ModelSwitch } from "../shared/model-switch.ts";
import type { Todos } from "../todos/todos.ts";
import type { BuildRecords } from "./build-records.ts";
import type { PlanFiles } from "./plan-files.ts";
import { planReader } from "./plan-reader.ts";
import type { PlanSettings } from "./plan-settings.ts";
import { whyMissing } from "./plan-versions.ts";

/** A build that is ready to begin. It is plain data, so that it can begin in another session. */
export interface Handover extends BuildSteps {
  readonly definition: Omit<JobDefinition, "steps">;
  /** This build's todos from earlier attempts. */
  readonly todos: readonly Todo[];
}

type ChosenCheck = readonly [source: JobDefinition["checkSource"], command?: string];

/** Reads the plan, the config and the project, and says what a build would be. It changes nothing. */
export class BuildDrafts {
  constructor(
    private readonly planMode: PlanMode,
    private readonly files: PlanFiles,
    private readonly records: BuildRecords,
    private readonly settings: PlanSettings,
    private readonly store: JobStore,
    private readonly todos: Todos,
    private readonly checks: CheckRunner,
    private readonly models: ModelSwitch,
  ) {}

  /** The build that this plan has had so far. */
  get earlier(): JobState | undefined {
    const { build } = this.store.jobs;
    return build?.id === this.planMode.state.buildId ? build : undefined;
  }

  async draft({ how, check: given, note, path: _, ...asked }: BuildRequest): Promise<Handover | Refusal> {
    const config = await this.config();
    if (isRefusal(config)) return config;
    const plan = await this.plan();
    if (isRefusal(plan)) return plan;
    const { writtenSteps, planCheck } = await planReader();
    const steps = plan && writtenSteps(plan.text);
    const record = await this.records.read(plan?.path);
    const written = steps && withoutUnprovenTicks(steps, record?.unproven ?? []);
    const kept = record?.isOver ? undefined : record?.options;
    const { earlier } = this;
    const [checkSource, check] = await this.chooseCheck(given, plan && planCheck(plan.text), config);
    const id = earlier?.id ?? this.store.newId();
    const { commit, review, freshSteps, waitsForLimits } = config;
    const chosen = Object.fromEntries(Object.entries(asked).filter(([, value]) => value !== undefined));
    return {
      definition: {
        id,
        kind: "build",
        title: plan ? (await this.files.describe(plan.path)).title : "",
        check: checkOf({ ...config, check }),
        checkSource,
        isManual: how === "manual",
        model: config.buildModel ? { model: config.buildModel } : undefined,
        note,
        leavesStepsToModel: !written,
        plan,
        options: { commit, review, freshSteps, waitsForLimits, ...kept, ...earlier?.options, ...chosen },
      },
      ...buildStepsOf(written, earlier?.steps ?? [], config),
      todos: earlier?.steps.flatMap((step) => this.todos.list.byId.get(step.id) ?? []) ?? [],
    };
  }

  /** Undefined if no file was ever written, so that the conversation is the plan. */
  private async plan(): Promise<{ readonly path: string; readonly text: string } | Refusal | undefined> {
    const { path } = this.planMode.state;
    if (!path) return undefined;
    const text = await this.files.read(path).catch((error: unknown) => refuse(messageOf(error)));
    if (text !== undefined) return isRefusal(text) ? text : { path, text };
    return this.planMode.savedCopy(path) || (await this.records.read(path)) ? whyMissing(path, true) : undefined;
  }

  private async chooseCheck(
    given: BuildRequest["check"],
    ofPlan: string | undefined,
    config: PlanConfig,
  ): Promise<ChosenCheck> {
    const { checkSource, check } = this.earlier ?? {};
    if (given === false) return ["off"];
    if (given !== undefined) return ["given", given];
    if (checkSource === "given" || checkSource === "off") return [checkSource, check?.command];
    // A build writes its check into the plan. That does not make it the plan's own, and deleting the line does not end it.
    const isAsApproved = check !== undefined && (ofPlan ?? check.command) === check.command;
    if (isAsApproved && checkSource !== "config") return [checkSource, check.command];
    if (ofPlan !== undefined && !isAsApproved && ofPlan !== config.check) return ["plan", ofPlan];
    if (config.check !== undefined) return ["config", config.check];
    const ofProject = await this.checks.projectCommand("test");
    return ofProject === undefined ? [undefined] : ["project", ofProject];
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
}
