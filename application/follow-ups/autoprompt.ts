import { readValue } from "../../domain/config/fields.ts";
import { type CacheStats, doctorReport } from "../../domain/follow-ups/cache.ts";
import { timeoutSchema } from "../../domain/follow-ups/settings.ts";
import { messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { type Choice, type Completion, completeFrom } from "../../domain/text/completion.ts";
import { didYouMean } from "../../domain/text/nearest.ts";
import { fold } from "../../domain/text/plain-text.ts";
import { addUsage, formatCost, noUsage } from "../../domain/turns/usage.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Bounds } from "../shared/bounds.ts";
import { type Outcome, tell } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { AutoTurns } from "./auto-turns.ts";
import type { FollowUpHistory } from "./follow-up-history.ts";
import type { FollowUpSettingsFile } from "./follow-up-settings.ts";
import { type FollowUps, noOneToAsk } from "./follow-ups.ts";

const subcommands: readonly Choice[] = [
  ["status", "Show the settings and what the loop has spent"],
  ["on", "Offer follow-ups, and loop"],
  ["off", "No follow-ups until Pi restarts or reloads"],
  ["now", "Offer the last reply's follow-ups again"],
  ["timeout", "Set the countdown, in seconds"],
  ["loop on", "Follow a follow-up with another"],
  ["loop off", "Stop after one follow-up"],
  ["mode normal", "Practical steps toward the current goal"],
  ["mode conservative", "Only what the explicit request still needs"],
  ["cancel", "Call off the follow-up on offer"],
  ["history", "Show recent follow-ups"],
  ["doctor", "Show prompt cache figures"],
  ["reset-stats", "Reset the cache figures"],
  ["help", "Show this list"],
];

const noStats: CacheStats = { requests: 0, total: noUsage };

/** The /autoprompt command. */
export class Autoprompt {
  private stats = noStats;

  constructor(
    private readonly followUps: FollowUps,
    private readonly settings: FollowUpSettingsFile,
    private readonly bounds: Bounds,
    private readonly history: FollowUpHistory,
    private readonly autoTurns: AutoTurns,
    private readonly turns: TurnCoordinator,
    private readonly session: SessionStore,
    private readonly ui: Ui,
  ) {
    turns.replied.on((last) => {
      this.stats = { requests: this.stats.requests + 1, total: addUsage(this.stats.total, last.usage), last };
    });
  }

  async command(typed: string): Promise<Outcome> {
    const request = fold(typed);
    return request === "now" ? this.followUps.offer() : tell(this.ui, await this.answer(request));
  }

  completions(typed: string): Completion[] {
    return completeFrom(subcommands, typed);
  }

  async status(): Promise<string> {
    const { timeoutSeconds, mode } = await this.settings.read();
    const { maxTurns, maxCost } = await this.bounds.read();
    const { loops } = this.followUps;
    const isOn = await this.followUps.isActive();
    const limits = `maxTurns=${maxTurns}, maxCost=${typeof maxCost === "number" ? formatCost(maxCost) : "none"}`;
    return `${isOn ? "on" : "off"}, loop=${loops ? "on" : "off"}, mode=${mode}, timeout=${timeoutSeconds}s, ${limits}. Since your last message: ${this.autoTurns.describeSpent()}.`;
  }

  private async answer(request: string): Promise<string | Refusal> {
    switch (request) {
      case "on":
      case "off":
      case "loop on":
      case "loop off":
        return this.turn(request);
      case "":
      case "status":
        return `Follow-ups: ${await this.status()}`;
      case "mode normal":
      case "mode conservative":
        return this.save({ mode: request.slice("mode ".length) });
      case "cancel": {
        const { isOffering } = this.followUps;
        this.turns.withdrawFollowUps();
        return isOffering ? "The follow-up is cancelled." : "No follow-up is pending.";
      }
      case "history":
        return this.history.describe();
      case "doctor":
        return doctorReport(this.stats, this.session.id);
      case "reset-stats":
        this.stats = noStats;
        return "The cache figures are reset.";
      case "help":
        return subcommands.map(([name, description]) => `/autoprompt ${name.padEnd(18)}${description}`).join("\n");
    }
    if (/^timeout\b/.test(request)) return this.saveTimeout(request.replace(/^timeout|s$/g, ""));
    const names = subcommands.map(([name]) => name);
    return refuse(`There is no /autoprompt ${request}.${didYouMean(request, names)} See /autoprompt help.`);
  }

  private async saveTimeout(seconds: string): Promise<string | Refusal> {
    const timeoutSeconds = readValue(timeoutSchema, Number(seconds), "", () => undefined);
    return timeoutSeconds
      ? this.save({ timeoutSeconds })
      : refuse("Give 1 to 3600 seconds, as in /autoprompt timeout 15.");
  }

  private async turn(request: "on" | "off" | "loop on" | "loop off"): Promise<string | Refusal> {
    const isOn = request.endsWith("on");
    if (isOn && !this.ui.dialogs) return noOneToAsk;
    if (request !== "off") this.followUps.loops = isOn;
    if (request !== "loop off") this.followUps.isOn = isOn;
    if (!isOn) this.turns.withdrawFollowUps();
    return `Follow-ups: ${await this.status()}`;
  }

  private save(changes: object): Promise<string | Refusal> {
    return this.settings
      .update(() => changes)
      .then(
        async () => `Follow-ups: ${await this.status()}`,
        (error: unknown) => refuse(`${messageOf(error)}. Fix that and try again.`),
      );
  }
}
