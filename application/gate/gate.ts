import type { ToolCall, Verdict } from "../../domain/gate/call.ts";
import { defaultPlanConfig } from "../../domain/plans/config.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { Signal } from "../../domain/signal.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { PlanSettings } from "../plan/plan-settings.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { ReadOnlyBash, SandboxedCall } from "./read-only-bash.ts";
import type { RunPermissions } from "./run-permissions.ts";

/** Undefined lets the call run as it is. A refusal's reason is written for the model. */
export type Admission = Refusal | SandboxedCall | undefined;

/** Holds each tool call to the phase and to its run's terms. A call that cannot be checked is refused. */
export class Gate {
  readonly refused = new Signal<ToolCall>();

  constructor(
    private readonly planMode: PlanMode,
    private readonly settings: PlanSettings,
    private readonly turns: TurnCoordinator,
    private readonly bash: ReadOnlyBash,
    private readonly permissions: RunPermissions,
    private readonly project: Project,
    private readonly files: FileSystem,
  ) {}

  /** For a host that runs a call as it is or not at all. What would need the sandbox or the user's leave is refused. */
  check(call: ToolCall): Promise<Refusal | undefined> {
    return this.settle(call, async () => {
      const verdict = await this.judge(call, false);
      return "reason" in verdict ? refuse(verdict.reason) : undefined;
    });
  }

  /** For a host that can run another command in place of a call's own. */
  admit(call: ToolCall): Promise<Admission> {
    return this.settle(call, async () => {
      const verdict = await this.judge(call, call.tool === "bash");
      if (verdict.kind === "allow") return undefined;
      if (verdict.kind === "sandbox") return this.bash.confine(verdict.command);
      if (verdict.kind === "refuse") return refuse(verdict.reason);
      // After a countdown, nobody may be there to answer.
      const mayAsk = !this.turns.currentRun?.terms.byTimer;
      const isAllowed =
        (await this.permissions.areGranted(verdict)) || (mayAsk && (await this.permissions.ask(verdict)));
      return isAllowed ? undefined : refuse(verdict.reason);
    });
  }

  private async settle<Outcome>(call: ToolCall, decide: () => Promise<Outcome>): Promise<Outcome | Refusal> {
    const outcome = await decide().catch((error: unknown) =>
      refuse(`The call is blocked, because it could not be checked: ${messageOf(error)}`),
    );
    if (isRefusal(outcome)) this.refused.emit(call);
    return outcome;
  }

  private async judge(call: ToolCall, canWrap: boolean): Promise<Verdict> {
    const terms = this.turns.currentRun?.terms ?? {};
    const { isPlanning } = this.planMode;
    const isReadOnly = isPlanning || terms.readOnly;
    if (!isReadOnly && !terms.byTimer && !terms.neverPushes) return { kind: "allow" };
    // Loaded here, so that neither the host's launch nor an ordinary turn pays for the shell parser.
    const { verdictOn } = await import("../../domain/gate/verdict.ts");
    return verdictOn(call, {
      terms,
      isPlanning,
      config: isReadOnly ? await this.settings.read() : defaultPlanConfig,
      means: isReadOnly && canWrap ? await this.bash.means() : {},
      surroundings: {
        cwd: this.project.cwd,
        homeDir: this.project.homeDir,
        read: (path) => this.files.read(path).catch(() => undefined),
        exists: (path) => this.files.exists(path),
      },
    });
  }
}
