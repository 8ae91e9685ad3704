import { type Knowledge, type News, standingInstruction, whenGrown } from "../../domain/briefing/briefing.ts";
import { phaseModels } from "../../domain/plans/config.ts";
import {
  buildIsDone,
  buildingWithoutFile,
  fillTemplate,
  howToPresent,
  planModeEnded,
  savedPlanNews,
} from "../../domain/plans/templates.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { fingerprint } from "../../domain/text/fingerprint.ts";
import { paragraphs } from "../../domain/text/joined.ts";
import type { Ui } from "../../ports/ui.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { Briefing } from "../shared/briefing.ts";
import type { ModelSwitch } from "../shared/model-switch.ts";
import { inBackground } from "../shared/outcome.ts";
import type { Run } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { PlanFiles } from "./plan-files.ts";
import { planReader } from "./plan-reader.ts";
import type { PlanSettings } from "./plan-settings.ts";

/** What a run gets from the phase: its model, its instructions, and the plan as it is on disk. */
export class PlanContext {
  private briefedRun: Run | undefined;
  private missingPath: string | undefined;
  /** Kept so that an unchanged plan is not parsed before each run. */
  private lastRead: { readonly text: string; readonly version: string } | undefined;

  constructor(
    private readonly planMode: PlanMode,
    private readonly files: PlanFiles,
    private readonly settings: PlanSettings,
    private readonly jobs: JobStore,
    private readonly models: ModelSwitch,
    private readonly turns: TurnCoordinator,
    briefing: Briefing,
    private readonly ui: Ui,
  ) {
    briefing.add("phase", (known) => this.instructions(known));
    briefing.add("plan", (known) => this.planWhilePlanning(known));
    briefing.add("build", (known) => this.endOfBuild(known));
    planMode.changed.on(() => inBackground(ui, this.selectModel()));
    jobs.recorded.on(({ event }) => "definition" in event && inBackground(ui, this.selectModel()));
  }

  /** Planning and a manual build keep their model throughout. An automatic build borrows its own while it runs. */
  async selectModel(): Promise<Refusal | undefined> {
    const applies = { planModel: this.planMode.isPlanning, buildModel: this.jobs.activeBuild?.isManual };
    const key = phaseModels.find((setting) => applies[setting]);
    const wish = key && this.models.resolve({ model: (await this.settings.read())[key] });
    if (isRefusal(wish)) return refuse(`"${key}" in ${this.settings.file.path} cannot be used. ${wish.reason}`);
    try {
      // Hold the model first: if a restart left it selected, it need not be switched back and forth.
      if (key) await this.models.hold(key, wish);
      for (const other of phaseModels) if (other !== key) await this.models.hold(other, undefined);
      return undefined;
    } catch (error) {
      return key && refuse(`"${key}" could not be selected: ${messageOf(error)}`);
    }
  }

  private async instructions(known: Knowledge): Promise<News | undefined> {
    const { phase, path = "" } = this.planMode.state;
    if (phase === "idle") return standingInstruction(known, undefined, planModeEnded);
    if (phase === "planning")
      return standingInstruction(known, paragraphs(await this.settings.template("planning.md"), howToPresent), "");
    const planContent = await this.planText();
    if (planContent === undefined) return standingInstruction(known, buildingWithoutFile, "");
    const isManual = this.jobs.activeBuild?.isManual;
    const manualBuildPause = isManual ? ((await this.settings.read()).manualBuildPause ?? undefined) : undefined;
    const template = await this.settings.template(isManual ? "building-manual.md" : "building.md");
    return this.newsOfPlan(known, planContent, (text) =>
      fillTemplate(template, { planFilePath: path, planContent: text, manualBuildPause }),
    );
  }

  /** A tick is no news. When the plan is sent for another reason, it has its ticks. */
  private async newsOfPlan(
    known: Knowledge,
    text: string,
    worded: (plan: string) => string,
  ): Promise<News | undefined> {
    if (this.lastRead?.text !== text)
      this.lastRead = { text, version: fingerprint((await planReader()).withoutProgress(text)) };
    const news = standingInstruction(known, worded(this.lastRead.version), "");
    return news && { ...news, text: worded(text) };
  }

  private async planWhilePlanning(known: Knowledge): Promise<News | undefined> {
    const { path } = this.planMode.state;
    // The request to write the plan holds it, until a compaction brings a second briefing in the same run.
    const run = this.turns.currentRun;
    const isInPrompt = run?.by === "plan write" && run !== this.briefedRun;
    this.briefedRun = run;
    if (!this.planMode.isPlanning || !path || isInPrompt) return undefined;
    const text = await this.planText();
    const copy = this.planMode.savedCopy(path);
    const wroteItself = copy?.isInContext && copy.text === text && known.version === undefined;
    return text === undefined || wroteItself
      ? undefined
      : this.newsOfPlan(known, text, (plan) => savedPlanNews(path, plan));
  }

  /** A compaction brings back the instruction to build, and may have dropped the build's end. */
  private endOfBuild(known: Knowledge): News | undefined {
    const isDone = this.jobs.activeBuild && !this.jobs.unfinishedBuild;
    return isDone ? whenGrown(known, known.compactions, buildIsDone) : undefined;
  }

  /** If the file has gone, the branch's copy stands in. */
  private async planText(): Promise<string | undefined> {
    const { path } = this.planMode.state;
    if (!path) return undefined;
    const text = await this.files.read(path).catch((error: unknown) => refuse(messageOf(error)));
    const copy =
      typeof text === "string" ? undefined : (this.jobs.activeBuild?.plan?.text ?? this.planMode.savedCopy(path)?.text);
    if (copy && this.missingPath !== path) {
      const cause = isRefusal(text) ? text.reason : `${path} is gone (/planit:undo brings it back)`;
      this.ui.notify(`${cause}. The agent gets the version last saved from this session.`, "warning");
    }
    this.missingPath = copy && path;
    return typeof text === "string" ? text : copy;
  }
}
