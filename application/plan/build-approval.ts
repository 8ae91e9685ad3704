import { checksOf } from "../../domain/jobs/definition.ts";
import type { BuildRequest } from "../../domain/plans/build-request.ts";
import { buildPreview } from "../../domain/plans/build-wording.ts";
import { type Refusal, refuse } from "../../domain/refusal.ts";
import type { Document, Ui } from "../../ports/ui.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { choose } from "../shared/choose.ts";
import type { BuildDrafts, Handover } from "./build-drafts.ts";
import type { PlanEdits } from "./plan-edits.ts";
import type { PlanWriter } from "./plan-writer.ts";

export const ways = [
  ["auto", "Agent executes automatically"],
  ["manual", "I'll drive"],
  ["fresh", "Agent executes automatically, in a fresh session"],
] as const;

const notUpdated = refuse("The plan was not updated, so the build did not start.");

/** Sees to it that a build starts only on what the user has agreed to, and runs only commands that they have seen. */
export class BuildApproval {
  /** What the last review showed. */
  reviewed: Handover | undefined;

  constructor(
    private readonly drafts: BuildDrafts,
    private readonly edits: PlanEdits,
    private readonly writer: PlanWriter,
    private readonly planMode: PlanMode,
    private readonly ui: Ui,
  ) {}

  /** True once the plan holds what was said since it was saved, or the user wants it as it is. Undefined if they do not say. */
  async bringUpToDate(): Promise<true | Refusal | undefined> {
    const { planMode } = this;
    const { dialogs } = this.ui;
    if (!planMode.isPlanning || !planMode.state.isBehind) return true;
    const news = "The conversation has gone on since the plan was saved.";
    if (!dialogs) this.ui.notify(`${news} It is updated first.`, "info");
    const choice = dialogs ? await dialogs.choose(news, ["Update the plan first", "Build it as it was saved"]) : 0;
    if (choice === undefined) return undefined;
    if (choice === 0) return (await this.writer.write("")) === "done" || notUpdated;
    planMode.set({ ...planMode.state, isBehind: undefined });
    return true;
  }

  /** How to build. Undefined if the user dismisses the question. */
  async ask(
    handover: Handover,
    how: BuildRequest["how"],
    canStartFresh: boolean,
  ): Promise<BuildRequest["how"] | Refusal> {
    const { dialogs } = this.ui;
    const { definition, steps } = handover;
    const diff = await this.unseenChange(handover);
    if (diff && !(await this.agrees("Go on with these changes to the plan?", { format: "diff", text: diff }))) {
      return refuse("The changes were not approved, so the build stays paused. /planit:undo takes them back.");
    }
    if (dialogs && !how) {
      const items = ways.filter(([way]) => way !== "fresh" || (canStartFresh && definition.plan));
      const details = buildPreview(definition, steps);
      const title = "How should the plan be built?";
      return (await choose(dialogs, { title, items, label: ([, label]) => label, details }))?.[0];
    }
    const text = this.unseenCommands(handover).join("\n");
    if (text === "" || (await this.agrees("Run these commands of the plan as checks?", { format: "text", text })))
      return how ?? "auto";
    return refuse("The plan's checks were not approved, so the build did not start.");
  }

  /** A version that was reviewed, or saved from the conversation, has been seen. */
  private async unseenChange({ definition: { plan } }: Handover): Promise<string | undefined> {
    const { earlier } = this.drafts;
    const isKnown =
      plan &&
      [this.reviewed?.definition.plan, this.planMode.savedCopy(plan.path)].some((known) => known?.text === plan.text);
    return earlier && !isKnown ? this.edits.diff(earlier, plan?.text) : undefined;
  }

  private unseenCommands({ definition, steps }: Handover): string[] {
    const { earlier } = this.drafts;
    const { reviewed } = this;
    const seen = new Set([
      ...(earlier ? checksOf(earlier) : []),
      ...(reviewed ? checksOf({ steps: reviewed.steps, check: reviewed.definition.check }) : []),
    ]);
    const check = definition.checkSource === "plan" ? definition.check : undefined;
    return checksOf({ steps: steps.filter(({ isDone }) => !isDone), check }).filter((command) => !seen.has(command));
  }

  /** With no one to ask, the command to build is the approval, and what it covers is printed. */
  private async agrees(question: string, details: Document): Promise<boolean> {
    if (this.ui.dialogs) return this.ui.dialogs.confirm(question, details);
    const heading =
      details.format === "diff"
        ? "The plan's changes, which this build follows:"
        : "The plan's checks, which this build runs:";
    this.ui.notify(`${heading}\n${details.text}`, "info");
    return true;
  }
}
