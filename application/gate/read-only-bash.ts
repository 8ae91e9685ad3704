import { type Knowledge, type News, standingInstruction } from "../../domain/briefing/briefing.ts";
import type { ReadOnlyMeans } from "../../domain/gate/read-only.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import type { SandboxKind } from "../../domain/sandbox/sandbox.ts";
import { bashBriefing, describeSandbox, readOnlyTask, sandboxNote } from "../../domain/sandbox/wording.ts";
import type { Sandbox } from "../../ports/sandbox.ts";
import type { Ui } from "../../ports/ui.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { PlanSettings } from "../plan/plan-settings.ts";
import type { Briefing } from "../shared/briefing.ts";
import { inBackground } from "../shared/outcome.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { RunPermissions } from "./run-permissions.ts";

/** A call that may run only as this command. */
export interface SandboxedCall {
  readonly kind: "sandboxed";
  readonly command: string;
  /** To call once it has ended, with its output. Gives a note to add to that. */
  finish(output: string): Promise<string>;
}

/** What bash can do in a round of read-only work: all of a stay in plan mode, or one read-only task. */
export class ReadOnlyBash {
  constructor(
    /** Undefined in a host that cannot replace a call's command. */
    private readonly sandbox: Sandbox | undefined,
    private readonly permissions: RunPermissions,
    private readonly planMode: PlanMode,
    private readonly settings: PlanSettings,
    private readonly turns: TurnCoordinator,
    briefing: Briefing,
    private readonly ui: Ui,
  ) {
    briefing.add("read-only task", (known) => this.taskNews(known));
    briefing.add("bash", (known) => this.bashNews(known));
    planMode.changed.on(() => this.endRoundIfOver());
    turns.runEnded.on(() => this.endRoundIfOver());
  }

  /** For the user: the sandbox in use, or why there is none and how to get one. */
  async describe(): Promise<string> {
    const sandbox = await this.open();
    this.endRoundIfOver();
    return describeSandbox(sandbox);
  }

  async means(): Promise<ReadOnlyMeans> {
    if (!this.sandbox || isRefusal(await this.open())) return {};
    return { sandbox: { scratchNames: await this.sandbox.scratchNames() } };
  }

  async confine(written: string): Promise<SandboxedCall> {
    if (!this.sandbox) throw new Error("there is no sandbox");
    const wrapped = await this.sandbox.wrap(written);
    const finish = async (output: string): Promise<string> => sandboxNote(await wrapped.finish(), output);
    return { kind: "sandboxed", command: wrapped.command, finish };
  }

  private get isReadOnly(): boolean {
    return this.planMode.isPlanning || this.turns.currentRun?.terms.readOnly === true;
  }

  private async open(): Promise<SandboxKind | Refusal> {
    if (!this.sandbox) return refuse("This host has none.");
    const isOn = (await this.settings.read()).sandbox;
    return isOn ? this.sandbox.open() : refuse(`"sandbox" is false in ${this.settings.file.path}.`);
  }

  private endRoundIfOver(): void {
    if (this.isReadOnly) return;
    this.permissions.endRound();
    if (this.sandbox) inBackground(this.ui, this.sandbox.close());
  }

  /** Plan mode has instructions of its own. */
  private taskNews(known: Knowledge): News | undefined {
    const run = this.turns.currentRun;
    if (!run?.terms.readOnly || this.planMode.isPlanning) return undefined;
    const version = `${run.startedAt}`;
    return version === known.version && known.isInContext ? undefined : { version, text: readOnlyTask };
  }

  /** It holds whenever the model is read-only, so it is never withdrawn. */
  private async bashNews(known: Knowledge): Promise<News | undefined> {
    if (!this.isReadOnly) return undefined;
    const opened = await this.open();
    const text = bashBriefing({
      sandbox: isRefusal(opened) ? undefined : opened,
      canAsk: this.sandbox !== undefined && this.permissions.canAsk,
      allowedCommands: (await this.settings.read()).allowedCommands,
    });
    return standingInstruction(known, text, "");
  }
}
