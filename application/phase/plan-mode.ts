import { entryOf, type PlanEntry, type PlanState, readEntry, restore } from "../../domain/plans/state.ts";
import { Signal } from "../../domain/signal.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";

export const planStream = "planit";

/** The phase and the plan's file, as of the active branch. */
export class PlanMode {
  readonly changed = new Signal();
  private restored: PlanState | undefined;

  constructor(
    private readonly session: SessionStore,
    private readonly ui: Ui,
  ) {
    session.onBranchChange(() => {
      this.restored = undefined;
      this.changed.emit();
    });
  }

  get state(): PlanState {
    if (this.restored) return this.restored;
    const { state, isDamaged } = restore(this.session.read(planStream));
    this.restored = state;
    if (isDamaged) {
      this.ui.notify(
        "Plan mode's last record in this session cannot be read, so plan mode is on. /planit:exit leaves it.",
        "warning",
      );
    }
    return state;
  }

  get isPlanning(): boolean {
    return this.state.phase === "planning";
  }

  /** `savedText` is the plan as it has just been written. */
  set(state: PlanState, savedText?: string): void {
    this.restored = state;
    this.session.append(planStream, entryOf(state, savedText));
    this.changed.emit();
  }

  /** From idle a new round begins, with no file. From a build, planning goes back to the same plan. */
  enter(): void {
    const { state } = this;
    if (state.phase !== "planning") {
      this.set(state.phase === "idle" ? { phase: "planning" } : { ...state, phase: "planning" });
    }
  }

  /** For a plan that has just been written to `path`, and so holds all that was said. */
  saved(path: string, text: string): void {
    this.set({ ...this.state, path, isBehind: undefined }, text);
  }

  /** The build is remembered, with its check, in case the same plan is resumed. */
  leave(): void {
    this.set({ ...this.state, phase: "idle" });
  }

  /** The plan as it was last saved from this branch, and whether the model still has that in view. */
  savedCopy(path: string): { readonly text: string; readonly isInContext: boolean } | undefined {
    const entries = this.entries();
    const index = entries.findLastIndex((entry) => entry?.planFilePath === path && entry.planContent);
    const text = entries[index]?.planContent;
    // The entry comes after the reply, so a compaction may have kept the one and not the other.
    return text
      ? { text, isInContext: entries[index]?.v === 1 && this.session.compaction(planStream).count === 0 }
      : undefined;
  }

  /** The tools that pi-planit took away on this branch, and that Pi may have saved as switched off. */
  toolsTakenByPlanit(): string[] {
    const entries = this.entries().filter((entry) => entry?.restoredTools);
    return ["write", "edit"].filter((tool) => entries.some((entry) => entry?.restoredTools?.includes(tool)));
  }

  private entries(): (PlanEntry | undefined)[] {
    return this.session.read(planStream).map(readEntry);
  }
}
