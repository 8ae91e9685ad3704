import type { Terms, ToolCall } from "../../domain/gate/call.ts";
import type { Verdict } from "../../domain/gate/verdict.ts";
import { defaultPlanConfig } from "../../domain/plans/config.ts";
import { messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { Signal } from "../../domain/signal.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { PlanSettings } from "../plan/plan-settings.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";

/** Holds each tool call to the phase and to its run's terms. A call that cannot be checked is refused. */
export class Gate {
  readonly refused = new Signal<ToolCall>();

  constructor(
    private readonly planMode: PlanMode,
    private readonly settings: PlanSettings,
    private readonly turns: TurnCoordinator,
    private readonly project: Project,
    private readonly files: FileSystem,
  ) {}

  /** For the host to ask before every tool call. The reason is written for the model. */
  async check(call: ToolCall): Promise<Refusal | undefined> {
    const verdict = await this.judge(call, this.turns.currentRun?.terms ?? {}).catch(
      (error: unknown): Verdict => ({
        kind: "refuse",
        reason: `The call is blocked, because it could not be checked: ${messageOf(error)}`,
      }),
    );
    if (verdict.kind === "allow") return undefined;
    this.refused.emit(call);
    return refuse(verdict.reason);
  }

  private async judge(call: ToolCall, terms: Terms): Promise<Verdict> {
    const { isPlanning } = this.planMode;
    const isReadOnly = isPlanning || terms.readOnly;
    if (!isReadOnly && !terms.byTimer && !terms.neverPushes) return { kind: "allow" };
    // Loaded here, so that neither the host's launch nor an ordinary turn pays for the shell parser.
    const { verdictOn } = await import("../../domain/gate/verdict.ts");
    return verdictOn(call, {
      terms,
      isPlanning,
      config: isReadOnly ? await this.settings.read() : defaultPlanConfig,
      surroundings: {
        cwd: this.project.cwd,
        homeDir: this.project.homeDir,
        read: (path) => this.files.read(path).catch(() => undefined),
        exists: (path) => this.files.exists(path),
      },
    });
  }
}
