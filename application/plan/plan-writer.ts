import { type Knowledge, type News, whenGrown } from "../../domain/briefing/briefing.ts";
import { draftFrom, type UnsavedDrafts, unsavedDraftsSchema } from "../../domain/plans/draft.ts";
import { markdownPath } from "../../domain/plans/paths.ts";
import { draftNotSaved, type WriteRequest, writePrompt } from "../../domain/plans/templates.ts";
import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { lines } from "../../domain/text/joined.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { Briefing } from "../shared/briefing.ts";
import { type Outcome, tell } from "../shared/outcome.ts";
import { latestOf, Stream } from "../shared/stream.ts";
import type { Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { PlanFiles } from "./plan-files.ts";
import { planReader } from "./plan-reader.ts";
import type { PlanSettings } from "./plan-settings.ts";

const maxMerges = 3;
const notInPlanMode = refuse(
  "There is no plan in the making. Start one with /planit, or open one with /planit:resume.",
);
const anotherPlanIsOpen = refuse("Nothing was saved, because another plan was opened meanwhile.");

/** What the model wrote, and the file that it was to merge with as it then was. */
interface Draft {
  readonly text: string;
  readonly path?: string;
  readonly base?: string;
}

/** /planit:write: has the model write the plan, and saves it without losing what is on disk. */
export class PlanWriter {
  /** The latest write, until it has ended. */
  pending: Promise<Outcome> | undefined;
  private readonly unsaved: Stream<UnsavedDrafts, UnsavedDrafts>;

  constructor(
    private readonly planMode: PlanMode,
    private readonly files: PlanFiles,
    private readonly settings: PlanSettings,
    private readonly turns: TurnCoordinator,
    briefing: Briefing,
    session: SessionStore,
    private readonly ui: Ui,
  ) {
    this.unsaved = new Stream(latestOf("cadence-drafts", unsavedDraftsSchema, { count: 0 }), session, ui);
    briefing.add("draft", (known) => this.news(known));
  }

  async write(typed: string): Promise<Outcome> {
    if (this.planMode.state.phase === "idle") return tell(this.ui, notInPlanMode);
    if (this.turns.isBusy()) this.ui.notify("The plan will be written when the agent is free.", "info");
    const words = typed.trim();
    const path = markdownPath(words);
    const wish = /\s/.test(words) ? { instructions: words } : { title: words || undefined };
    const request = path ? { path: this.files.resolve(path) } : wish;
    const pending = this.turns.claim("plan write", async (turn) =>
      tell(this.ui, await this.draftAndSave(turn, request)),
    );
    this.pending = pending;
    return pending.finally(() => {
      if (this.pending === pending) this.pending = undefined;
    });
  }

  private async draftAndSave(turn: Turn, request: WriteRequest): Promise<string | Refusal> {
    for (let merges = 1; ; merges++) {
      const draft = await this.draft(turn, request);
      if (isRefusal(draft)) return draft;
      const { text, path, base } = draft;
      const saved = await (path ? this.replace(path, base, text) : this.create(text, request.title)).catch(
        couldNotSave,
      );
      if (typeof saved === "string") return saved;
      if (saved || merges === maxMerges) {
        if (path) this.unsaved.record({ count: this.unsaved.state.count + 1 });
        return (
          saved ?? refuse(`Nothing was saved, because ${path} keeps changing. Write again once you are done with it.`)
        );
      }
      this.ui.notify("The plan file was edited meanwhile. The agent is merging those edits.", "warning");
    }
  }

  private async draft(turn: Turn, request: WriteRequest): Promise<Draft | Refusal> {
    let open: string | undefined;
    let path: string | undefined;
    let base: string | undefined;
    let existing: string | undefined;
    const prepare = async (): Promise<string | Refusal> => {
      if (this.planMode.state.phase === "idle") return notInPlanMode;
      open = this.planMode.state.path;
      path = request.path ?? open;
      base = path && (await this.files.read(path));
      existing = base ?? (open && ((await this.files.read(open)) ?? this.planMode.savedCopy(open)?.text));
      return writePrompt(await this.settings.template("writing.md"), request, existing);
    };
    let userJoined = false;
    const stopListening = this.turns.userSpoke.on(({ by }) => {
      userJoined ||= by === "plan write";
    });
    const text = draftFrom(await turn.send(prepare, { terms: { readOnly: true } }).finally(stopListening), userJoined);
    if (!isRefusal(text) && this.planMode.state.path !== open) return anotherPlanIsOpen;
    return isRefusal(text) ? text : { text: (await planReader()).withProgressOf(existing, text), path, base };
  }

  private async create(draft: string, title: string | undefined): Promise<string> {
    const path = await this.files.create(draft, title);
    if (this.planMode.state.phase !== "idle") this.planMode.saved(path, draft);
    return `Plan saved: ${path}\nRead it with /planit:review, or start with /planit:build.`;
  }

  /** Undefined if the file is no longer what the draft was based on. */
  private async replace(path: string, base: string | undefined, draft: string): Promise<string | Refusal | undefined> {
    if ((await this.files.read(path)) !== base) return undefined;
    const { unifiedDiff } = await planReader();
    const diff = base === undefined ? undefined : unifiedDiff(base, draft);
    const { path: open } = this.planMode.state;
    if (diff === "") {
      this.planMode.saved(path, draft);
      return `The plan is unchanged: ${path}`;
    }
    const shown = (await this.settings.read()).previewDiff ? diff : undefined;
    if (shown && this.ui.dialogs) {
      const accepted = await this.ui.dialogs.confirm("Save these changes to the plan?", {
        format: "diff",
        text: shown,
      });
      if (!accepted) return refuse("Nothing was saved. The plan file is as it was.");
    }
    if (!(await this.files.replace(path, base, draft))) return undefined;
    if (this.planMode.state.path === open) this.planMode.saved(path, draft);
    return lines(
      !this.ui.dialogs && shown,
      `Plan saved: ${path}`,
      diff && "/planit:undo brings the earlier version back.",
    );
  }

  /** The model still sees a draft that was declined, and would take it for the plan. */
  private news(known: Knowledge): News | undefined {
    return this.planMode.state.phase === "idle" ? undefined : whenGrown(known, this.unsaved.state.count, draftNotSaved);
  }
}

export function couldNotSave(error: unknown): Refusal {
  return refuse(
    `The plan could not be saved: ${messageOf(error)}. It is in the conversation; fix that and write again.`,
  );
}
