import { splitFollowUps } from "../../domain/follow-ups/candidates.ts";
import { writePrompt } from "../../domain/plans/templates.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { withoutFullStop } from "../../domain/text/plain-text.ts";
import { isOnlyQuestion } from "../../domain/turns/question.ts";
import { answersOf, type TurnResult } from "../../domain/turns/run.ts";
import { verdictOf } from "../../domain/turns/verdict.ts";
import type { Ui } from "../../ports/ui.ts";
import { type Outcome, tell } from "../shared/outcome.ts";
import type { Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { PlanFiles } from "./plan-files.ts";
import type { PlanMode } from "./plan-mode.ts";
import type { PlanSettings } from "./plan-settings.ts";

const maxMerges = 3;
const notInPlanMode = refuse(
  "There is no plan in the making. Start one with /planit, or open one with /planit:resume.",
);

/** /planit:write: has the model write the plan, and saves it without losing what is on disk. */
export class PlanWriter {
  /** The latest write, until it has ended. */
  pending: Promise<Outcome> | undefined;

  constructor(
    private readonly planMode: PlanMode,
    private readonly files: PlanFiles,
    private readonly settings: PlanSettings,
    private readonly turns: TurnCoordinator,
    private readonly ui: Ui,
  ) {}

  async write(typed: string): Promise<Outcome> {
    if (this.planMode.state.phase === "idle") return tell(this.ui, notInPlanMode);
    if (this.turns.isBusy()) this.ui.notify("The plan will be written when the agent is free.", "info");
    const words = typed.trim();
    const request = /\s/.test(words) ? { instructions: words } : { title: words || undefined };
    const pending = this.turns.claim("plan write", async (turn) =>
      tell(this.ui, await this.draftAndSave(turn, request)),
    );
    this.pending = pending;
    return pending.finally(() => {
      if (this.pending === pending) this.pending = undefined;
    });
  }

  private async draftAndSave(
    turn: Turn,
    request: { title?: string; instructions?: string },
  ): Promise<string | Refusal> {
    for (let merges = 1; ; merges++) {
      let path: string | undefined;
      let existing: string | undefined;
      const prepare = async (): Promise<string | Refusal> => {
        if (this.planMode.state.phase === "idle") return notInPlanMode;
        path = this.planMode.state.path;
        existing = path && (await this.files.read(path));
        const base = existing ?? (path && this.planMode.savedCopy(path)?.text);
        return writePrompt(await this.settings.template("writing.md"), { ...request, existing: base });
      };
      let userSpoke = false;
      const stopListening = this.turns.userSpoke.on(({ by }) => {
        userSpoke ||= by === "plan write";
      });
      const draft = planFrom(await turn.send(prepare, { readOnly: true }).finally(stopListening), userSpoke);
      if (isRefusal(draft)) return draft;
      try {
        const saved = path ? await this.replace(path, existing, draft) : await this.create(draft, request.title);
        if (saved) return saved;
      } catch (error) {
        return refuse(
          `The plan could not be saved: ${messageOf(error)}. It is in the conversation; fix that and write again.`,
        );
      }
      if (merges === maxMerges) {
        return refuse(`Nothing was saved, because ${path} keeps changing. Write again once you are done with it.`);
      }
      this.ui.notify("The plan file was edited meanwhile. The agent is merging those edits.", "warning");
    }
  }

  private async create(draft: string, title: string | undefined): Promise<string> {
    const before = this.planMode.state;
    const path = await this.files.create(draft, title);
    if (before.phase !== "idle") this.planMode.set({ ...this.planMode.state, path }, draft);
    return `Plan saved: ${path}\nRead it with /planit:review, or start with /planit:build.`;
  }

  /** Undefined if the file is no longer what the draft was based on. */
  private async replace(path: string, base: string | undefined, draft: string): Promise<string | Refusal | undefined> {
    const isUntouched = async (): Promise<boolean> => (await this.files.read(path)) === base;
    if (!(await isUntouched())) return undefined;
    const { unifiedDiff } = await import("../../domain/plans/diff.ts");
    const diff = base === undefined ? undefined : unifiedDiff(base, draft);
    if (diff === "") return `The plan is unchanged: ${path}`;
    const shown = (await this.settings.read()).previewDiff ? diff : undefined;
    if (shown && this.ui.dialogs) {
      const accepted = await this.ui.dialogs.confirm("Save these changes to the plan?", {
        format: "diff",
        text: shown,
      });
      if (!accepted) return refuse("Nothing was saved. The plan file is as it was.");
      if (!(await isUntouched())) return undefined;
    }
    await this.files.overwrite(path, draft);
    if (this.planMode.state.path === path) this.planMode.set(this.planMode.state, draft);
    return [!this.ui.dialogs && shown, `Plan saved: ${path}`, diff && "/planit:undo brings the earlier version back."]
      .filter(Boolean)
      .join("\n");
  }
}

function planFrom(result: TurnResult, userSpoke: boolean): string | Refusal {
  const nothingSaved = (why: string): Refusal =>
    refuse(`Nothing was saved: ${why}. Run /planit:write again when ready.`);
  if (isRefusal(result)) return result;
  if (result.kind !== "completed") return nothingSaved(`the run ${withoutFullStop(verdictOf(result).summary)}`);
  // Once the user has joined in, an answer may be to them. Only its heading marks the plan.
  const answer = userSpoke ? answersOf(result).findLast((text) => /^#{1,3} /m.test(text)) : answersOf(result)[0];
  if (answer === undefined && userSpoke) return nothingSaved("the agent answered your message instead");
  const { prose } = splitFollowUps(answer ?? "");
  if (prose.trim() === "") return nothingSaved("the reply was empty");
  return isOnlyQuestion(prose) ? nothingSaved("the agent has only asked you a question") : prose;
}
