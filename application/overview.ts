import { type Completion, completeFrom } from "../domain/text/completion.ts";
import { splitCommand } from "../domain/text/plain-text.ts";
import type { GitHistory } from "../ports/git.ts";
import type { Ui } from "../ports/ui.ts";
import type { Approvals } from "./catalog/approvals.ts";
import type { TaskConfig } from "./catalog/task-config.ts";
import type { Dashboard } from "./dashboard.ts";
import type { Autoprompt } from "./follow-ups/autoprompt.ts";
import type { FollowUpSettingsFile } from "./follow-ups/follow-up-settings.ts";
import type { PlanSettings } from "./plan/plan-settings.ts";
import type { Checks } from "./shared/checks.ts";
import { fail, type Outcome, tell } from "./shared/outcome.ts";
import type { TurnCoordinator } from "./shared/turn-coordinator.ts";
import type { Chains } from "./tasks/chains.ts";
import type { Todos } from "./todos/todos.ts";

/** The /cadence command, which looks across all features. */
export class Overview {
  constructor(
    private readonly turns: TurnCoordinator,
    private readonly chains: Chains,
    private readonly checks: Checks,
    private readonly approvals: Approvals,
    private readonly dashboard: Dashboard,
    private readonly todos: Todos,
    private readonly autoprompt: Autoprompt,
    private readonly taskConfig: TaskConfig,
    private readonly planSettings: PlanSettings,
    private readonly followUpSettings: FollowUpSettingsFile,
    private readonly history: GitHistory,
    private readonly ui: Ui,
  ) {}

  async command(typed: string): Promise<Outcome> {
    const [word, rest] = splitCommand(typed);
    if (word === "" || word === "status") return tell(this.ui, await this.status());
    if (word === "stop") {
      const owner = this.turns.nextOwner;
      this.turns.stop();
      return tell(this.ui, owner ? "Stopped: nothing more will be sent or checked." : "Nothing was lined up.");
    }
    if (word !== "approve" || rest === "") {
      return fail(this.ui, "Use /cadence, /cadence stop or /cadence approve <command>.");
    }
    return tell(this.ui, (await this.approvals.approve(rest)) ?? `This project's tasks may now run the check: ${rest}`);
  }

  completions(typed: string): Completion[] {
    const subcommands = [
      ["status", "Say what is running, and which config is in use"],
      ["stop", "Stop a check, and call off all that is lined up"],
      ["approve", "Allow a check command from this project's file"],
    ] as const;
    return completeFrom(subcommands, typed);
  }

  private running(): string {
    if (this.checks.running) return `the check ${this.checks.running}`;
    const by = this.turns.currentRun?.by;
    if (!by) return "nothing";
    if (by === "typed") return "a turn from you";
    return by === "other" ? "a turn from another extension" : `a turn from the ${by}`;
  }

  private async status(): Promise<string> {
    const followUps = await this.autoprompt.status();
    const { path, warnings } = this.followUpSettings;
    const files = [
      ...(await this.taskConfig.describe()),
      await this.planSettings.file.describe(),
      [`${path}: read for "piAutoprompt"`, ...warnings],
    ];
    return [
      `Running: ${this.running()}`,
      `Next turn: ${this.turns.nextOwner ?? "user"}`,
      `Chain: ${this.chains.describe() ?? "none"}`,
      `Plan: ${(await this.dashboard.planLines())?.[0]?.text ?? "off"}`,
      `Todos: ${this.todos.open.length} open`,
      `Follow-ups: ${followUps}`,
      `Git history: ${await this.history.describe()}`,
      "Config:",
      ...files.map((lines) => `  ${lines.join("\n    ")}`),
    ].join("\n");
  }
}
