import { cadenceCommands, helpText } from "../domain/help.ts";
import { headlineOf, nextStepOf } from "../domain/jobs/receipt.ts";
import { isRefusal, type Refusal, refuse } from "../domain/refusal.ts";
import { type Completion, completeFrom } from "../domain/text/completion.ts";
import { lines } from "../domain/text/joined.ts";
import { didYouMean } from "../domain/text/nearest.ts";
import { splitCommand } from "../domain/text/plain-text.ts";
import { version } from "../domain/version.ts";
import type { GitHistory } from "../ports/git.ts";
import type { Ui } from "../ports/ui.ts";
import type { Approvals } from "./catalog/approvals.ts";
import type { TaskConfig } from "./catalog/task-config.ts";
import type { Dashboard } from "./dashboard.ts";
import type { Autoprompt } from "./follow-ups/autoprompt.ts";
import type { FollowUpSettingsFile } from "./follow-ups/follow-up-settings.ts";
import type { ReadOnlyBash } from "./gate/read-only-bash.ts";
import type { JobChecks } from "./jobs/job-checks.ts";
import type { JobCommands } from "./jobs/job-commands.ts";
import { outcomeOf } from "./jobs/job-outcome.ts";
import type { PlanMode } from "./phase/plan-mode.ts";
import type { PlanSettings } from "./plan/plan-settings.ts";
import { fail, type Outcome, tell } from "./shared/outcome.ts";
import type { TurnCoordinator } from "./shared/turn-coordinator.ts";
import type { Chains } from "./tasks/chains.ts";
import type { Todos } from "./todos/todos.ts";

/** The /cadence command, which looks across all features. */
export class Overview {
  constructor(
    private readonly turns: TurnCoordinator,
    private readonly jobs: JobCommands,
    private readonly chains: Chains,
    private readonly checks: JobChecks,
    private readonly approvals: Approvals,
    private readonly dashboard: Dashboard,
    private readonly planMode: PlanMode,
    private readonly todos: Todos,
    private readonly autoprompt: Autoprompt,
    private readonly taskConfig: TaskConfig,
    private readonly planSettings: PlanSettings,
    private readonly followUpSettings: FollowUpSettingsFile,
    private readonly bash: ReadOnlyBash,
    private readonly history: GitHistory,
    private readonly ui: Ui,
  ) {}

  async command(typed: string): Promise<Outcome> {
    const { ui, jobs } = this;
    const [word, rest] = splitCommand(typed);
    switch (word) {
      case "":
      case "status":
        return tell(ui, await this.status());
      case "help":
        return this.help();
      case "stop":
        return tell(ui, this.stop());
      case "go":
      case "skip":
      case "accept":
        return rest === "" ? outcomeOf(ui, await jobs[word]()) : fail(ui, `/cadence ${word} takes nothing after it.`);
      case "diff": {
        const place = placeFrom(rest, "/cadence diff 2");
        return isRefusal(place) ? tell(ui, place) : jobs.showChanges(place);
      }
      case "rewind":
        return tell(ui, await this.rewind(rest));
      case "approve":
        return tell(
          ui,
          rest === "" ? refuse("Use /cadence approve <command or name>.") : await this.approvals.approve(rest),
        );
    }
    const names = cadenceCommands.map(([name]) => name);
    return fail(ui, `There is no /cadence ${word}.${didYouMean(word, names)} See /cadence help.`);
  }

  completions(typed: string): Completion[] {
    return completeFrom(cadenceCommands, typed);
  }

  private async help(): Promise<Outcome> {
    const { terminal } = this.ui;
    if (!terminal) return tell(this.ui, helpText());
    await terminal.showDocument({ format: "text", text: helpText() });
    return "done";
  }

  private stop(): string {
    const wasLinedUp = this.turns.nextOwner ?? this.checks.running ?? this.jobs.stopped?.stop?.awaits;
    this.turns.stop();
    return wasLinedUp ? "Stopped: nothing more will be sent or checked." : "Nothing was lined up.";
  }

  private async rewind(typed: string): Promise<string | Refusal> {
    const target = typed.replace(/(^|\s)--yes(?=\s|$)/, "").trim();
    const isConfirmed = target !== typed;
    if (target.toLowerCase() === "undo") return this.jobs.undoRewind(isConfirmed);
    const place = placeFrom(target, "/cadence rewind 2");
    return isRefusal(place) ? place : this.jobs.rewind(place, isConfirmed);
  }

  private running(): string {
    if (this.checks.running) return `the check ${this.checks.running}`;
    const by = this.turns.currentRun?.by;
    if (!by) return "nothing";
    if (by === "typed") return "a turn from you";
    return by === "other" ? "a turn from another extension" : `a turn from the ${by}`;
  }

  private whatNext(): string {
    const job = this.jobs.stopped;
    if (this.turns.nextOwner) return "Esc or /cadence stop pauses what is lined up.";
    if (this.planMode.isPlanning)
      return "Discuss the plan, then /planit:build builds it. /planit:exit leaves plan mode.";
    if (job) return lines(headlineOf(job, this.taskConfig.latest.markers), nextStepOf(job));
    return "/planit <idea> plans a change, and /do-always runs a saved task.";
  }

  private async status(): Promise<string> {
    const followUps = await this.autoprompt.status();
    const { path, warnings } = this.followUpSettings;
    const files = [
      ...(await this.taskConfig.describe()),
      await this.planSettings.file.describe(),
      [`${path}: read for "piAutoprompt"`, ...warnings],
    ];
    // What changes comes last, as a small screen shows only the end.
    return [
      `pi-cadence ${version}`,
      `Sandbox: ${await this.bash.describe()}`,
      `Git history: ${await this.history.describe()}`,
      "Config:",
      ...files.map((lines) => `  ${lines.join("\n    ")}`),
      "",
      `Running: ${this.running()}`,
      `Next turn: ${this.turns.nextOwner ?? "user"}`,
      `Chain: ${this.chains.describe() ?? "none"}`,
      `Plan: ${(await this.dashboard.planLines())?.[0]?.text ?? "off"}`,
      `Todos: ${this.todos.open.length} open`,
      `Follow-ups: ${followUps}`,
      "",
      this.whatNext(),
      "/cadence help lists every command.",
    ].join("\n");
  }
}

/** Users count steps from 1. */
function placeFrom(typed: string, example: string): number | Refusal | undefined {
  if (typed === "") return undefined;
  const [, number] = /^(?:step\s*)?([1-9]\d{0,5})$/i.exec(typed) ?? [];
  return number ? Number(number) - 1 : refuse(`"${typed}" is not a step. Give its number, as in ${example}.`);
}
