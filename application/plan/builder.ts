import type { Verification } from "../../domain/checks/check.ts";
import { agentHasAsked } from "../../domain/loop/bounds.ts";
import { buildPrompt, buildSummary, progressOf } from "../../domain/plans/build-wording.ts";
import { addEffort, type BuildState } from "../../domain/plans/state.ts";
import { hasOtherSteps, stepsOf } from "../../domain/plans/step-todos.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import { Signal } from "../../domain/signal.ts";
import { fingerprint } from "../../domain/text/fingerprint.ts";
import { withoutFullStop } from "../../domain/text/plain-text.ts";
import { type Todo, withStatus } from "../../domain/todos/todos.ts";
import { endsWithQuestion } from "../../domain/turns/question.ts";
import { isSettled, type TurnResult } from "../../domain/turns/run.ts";
import { verdictOf } from "../../domain/turns/verdict.ts";
import type { Ui } from "../../ports/ui.ts";
import type { AutoTurns } from "../follow-ups/auto-turns.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { Checks } from "../shared/checks.ts";
import type { ModelSwitch } from "../shared/model-switch.ts";
import { inBackground, type Outcome, tell } from "../shared/outcome.ts";
import type { Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Workspace } from "../shared/workspace.ts";
import type { Todos } from "../todos/todos.ts";
import type { PlanFiles } from "./plan-files.ts";
import type { PlanSettings } from "./plan-settings.ts";

/** A refusal says why the build stops. */
type Ending = { readonly agentAsked: boolean } | Refusal;

const left = refuse("The build is no longer active.");
const nothingOpen = refuse("No step is open.");

/** Carries a build through its steps to its check. */
export class Builder {
  readonly changed = new Signal();
  isRunning = false;
  /** A step was closed while nothing was driving the build. */
  private hasNews = false;

  constructor(
    private readonly planMode: PlanMode,
    private readonly files: PlanFiles,
    private readonly workspace: Workspace,
    private readonly settings: PlanSettings,
    private readonly todos: Todos,
    private readonly autoTurns: AutoTurns,
    private readonly checks: Checks,
    private readonly models: ModelSwitch,
    private readonly turns: TurnCoordinator,
    private readonly ui: Ui,
  ) {
    turns.runEnded.on(({ result }) => {
      const build = planMode.unfinishedBuild;
      if (build) planMode.updateBuild({ spent: addEffort(build.spent, result) });
    });
    todos.changed.on((event) => {
      this.hasNews = !this.isRunning && event !== undefined && event.by !== "plan";
      if (event?.by === "user" && !turns.isBusy()) this.concludeIfLastStepClosed();
    });
    turns.onFreeRun("build", ({ result }) => result.kind === "completed" && this.concludeIfLastStepClosed());
  }

  steps(): Todo[] {
    const { phase, build } = this.planMode.state;
    return phase === "building" ? stepsOf(build, this.todos.list) : [];
  }

  /** An automatic build, from its first open step. */
  run(): Promise<Outcome> {
    return this.drive(async (turn, build) => {
      const wish = this.models.resolve({ model: (await this.settings.read()).buildModel });
      if (isRefusal(wish)) return wish;
      if (!(await turn.ready())) return this.paused("it was called off");
      const giveBack = await this.models.borrow("build", wish);
      try {
        this.autoTurns.reset();
        const first = await this.firstTurn(turn, build);
        return isRefusal(first) ? first : await this.finish(turn, build, first.agentAsked);
      } finally {
        await giveBack();
      }
    });
  }

  private async finish(turn: Turn, build: BuildState, agentAsked: boolean): Promise<string | Refusal> {
    const stop = (await this.advance(turn, build, agentAsked)) ?? (await this.pauseIfEdited());
    if (stop) return stop;
    const verification = build.check && (await this.checks.verify(this.autoTurns.withinCost(turn), build.check));
    const repairAddedSteps = verification?.status === "passed" && this.openSteps().length > 0;
    return repairAddedSteps ? this.finish(turn, build, false) : this.conclude(build, verification);
  }

  /** Without a repair: in a manual or paused build nothing is sent unasked. */
  private concludeIfLastStepClosed(): boolean {
    const isDue =
      this.hasNews && this.planMode.unfinishedBuild && this.steps().length > 0 && this.openSteps().length === 0;
    if (!isDue) return false;
    this.hasNews = false;
    const checkOnce = async (turn: Turn, build: BuildState): Promise<string | Refusal> =>
      (await this.pauseIfEdited()) ??
      this.conclude(build, build.check && (await this.checks.verify(turn, { ...build.check, retries: 0 })));
    inBackground(this.ui, this.drive(checkOnce));
    return true;
  }

  private async drive(work: (turn: Turn, build: BuildState) => Promise<string | Refusal>): Promise<Outcome> {
    const build = this.planMode.unfinishedBuild;
    if (!build) return tell(this.ui, left);
    this.setRunning(true);
    try {
      return tell(this.ui, await this.turns.claim("build", (turn) => work(turn, build)));
    } finally {
      this.setRunning(false);
    }
  }

  /** The turn that the user asked for. It also has the model make the todos, where the plan's steps are unclear. */
  private async firstTurn(turn: Turn, { key, awaitsTodos, check }: BuildState): Promise<Ending> {
    const traces = async (): Promise<string> =>
      `${this.todos.list.eventCount} ${await this.workspace.contentVersion()}`;
    const before = awaitsTodos && (await traces());
    const result = await turn.send(async () => this.prompt(key, awaitsTodos ? "make todos" : "start"));
    this.autoTurns.addCostOf(result);
    const ending = this.endingOf(result);
    if (!awaitsTodos || !isSettled(result)) return ending;

    const steps = this.steps().map(({ id }) => id);
    const hasStarted = (await traces()) !== before;
    this.planMode.updateBuild({ steps, awaitsTodos: !hasStarted });
    if (isRefusal(ending) || this.openSteps().length > 0) return ending;
    if (ending.agentAsked && (!hasStarted || steps.length === 0)) return this.paused(agentHasAsked);
    return hasStarted || check ? ending : this.paused("the agent made no todos and changed nothing");
  }

  /** Sends turns until no step is open. Otherwise says why it stopped. */
  private async advance(turn: Turn, { key }: BuildState, askedBefore: boolean): Promise<Refusal | undefined> {
    let agentAsked = askedBefore;
    const prepare = async (): Promise<string | Refusal> => {
      const edited = await this.pauseIfEdited();
      if (edited) return edited;
      const reason = await this.autoTurns.reasonToPause(agentAsked);
      const prompt = this.prompt(key, "go on");
      return reason && !isRefusal(prompt) ? this.paused(reason) : prompt;
    };
    while (this.openSteps().length > 0) {
      const ending = this.endingOf(await this.autoTurns.send(turn, prepare, this.planMode.state.build?.steps));
      if (isRefusal(ending)) return ending;
      agentAsked = ending.agentAsked;
    }
    return this.planMode.unfinishedBuild?.key === key ? undefined : left;
  }

  /** The user approved the steps as they were, and the agent can edit the file too. So other steps need a new approval. */
  private async pauseIfEdited(): Promise<Refusal | undefined> {
    const { path, build } = this.planMode.state;
    const text = path && (await this.files.read(path).catch(() => undefined));
    if (!text || !build?.version || fingerprint(text) === build.version) return undefined;
    const { writtenSteps } = await import("../../domain/plans/steps.ts");
    const isEdited = hasOtherSteps(writtenSteps(text), build, this.todos.list);
    return isEdited ? this.paused("the plan's steps were edited") : undefined;
  }

  private prompt(key: string, stage: Parameters<typeof buildPrompt>[1]): string | Refusal {
    if (this.planMode.unfinishedBuild?.key !== key) return left;
    return this.openSteps().length > 0 || stage === "make todos" ? buildPrompt(this.openSteps(), stage) : nothingOpen;
  }

  private endingOf(result: TurnResult): Ending {
    if (isRefusal(result)) return result === nothingOpen ? { agentAsked: false } : result;
    const { status, summary, reply } = verdictOf(result);
    return status === "completed" ? { agentAsked: endsWithQuestion(reply) } : this.paused(`the turn ${summary}`);
  }

  private async conclude({ key }: BuildState, verification: Verification | undefined): Promise<string | Refusal> {
    const editedDuringCheck = verification?.status === "passed" && (await this.pauseIfEdited());
    if (editedDuringCheck) return editedDuringCheck;
    const build = this.planMode.unfinishedBuild;
    if (build?.key !== key) return left;
    if (verification?.status === "stopped") return this.paused(`the check ${verification.summary}`);
    const result = verification?.status === "failed" ? "failed" : "done";
    this.planMode.updateBuild({ result });
    const summary = buildSummary({ ...build, result }, this.steps(), verification);
    return result === "done" ? summary : refuse(summary);
  }

  private paused(reason: string): Refusal {
    if (!this.planMode.unfinishedBuild) return left;
    const spent = this.autoTurns.describeSpent();
    return refuse(
      `The build is paused at ${progressOf(this.steps())}: ${withoutFullStop(reason)}. Spent: ${spent}. /planit:build goes on.`,
    );
  }

  private openSteps(): Todo[] {
    return withStatus(this.steps(), "open");
  }

  private setRunning(isRunning: boolean): void {
    this.isRunning = isRunning;
    this.changed.emit();
  }
}
