import type { Progress } from "../../domain/chains/progress.ts";
import { chainEventSchema, type UnfinishedChain } from "../../domain/chains/state.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import { latestOf, Stream } from "../shared/stream.ts";

interface Stored {
  readonly unfinished: UnfinishedChain | null;
}

/** Keeps on the branch how far a chain has come, for /do-always resume. */
export class ChainRecord {
  private readonly stored: Stream<Stored, Stored>;
  private followed: UnfinishedChain | undefined;

  constructor(session: SessionStore, ui: Ui) {
    this.stored = new Stream(latestOf("cadence-chain", chainEventSchema, { unfinished: null }), session, ui);
    // The chain did not run on the branch that the user has moved to.
    session.onBranchChange(() => {
      this.followed = undefined;
    });
  }

  get unfinished(): UnfinishedChain | null {
    return this.stored.state.unfinished;
  }

  follow(chain: UnfinishedChain): void {
    this.followed = chain;
  }

  /** Whether the followed chain can now be resumed from this branch. */
  save({ steps, verdicts }: Progress, reportPath: string | undefined): boolean {
    if (!this.followed) return false;
    const completed = verdicts.filter(({ status }) => status === "completed").length;
    const unfinished = completed === steps.length ? null : { ...this.followed, completed, reportPath };
    if (JSON.stringify(unfinished) !== JSON.stringify(this.unfinished)) this.stored.record({ unfinished });
    return unfinished !== null;
  }
}
