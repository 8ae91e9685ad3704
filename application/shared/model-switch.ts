import { resolveModel } from "../../domain/models/choice.ts";
import { type Loan, loanEventSchema, settleLoan } from "../../domain/models/loan.ts";
import type { Selection } from "../../domain/models/selection.ts";
import { isRefusal, messageOf, type Refusal } from "../../domain/refusal.ts";
import type { Models } from "../../ports/models.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import { latestOf, Stream } from "./stream.ts";

/** Lends a phase or a task its own model, and gives the user's back. The loan is on the branch, so it outlasts a crash. */
export class ModelSwitch {
  private readonly holds = new Map<string, Selection>();
  private readonly loans: Stream<{ loan: Loan | null }, { loan: Loan | null }>;
  private queue: Promise<unknown> = Promise.resolve();
  /** A move to another branch leaves the model as it is, and so the loan. */
  private live: { readonly loan: Loan | null } | undefined;

  constructor(
    private readonly models: Models,
    session: SessionStore,
    private readonly ui: Ui,
  ) {
    this.loans = new Stream(latestOf("cadence-model", loanEventSchema, { loan: null }), session, ui);
  }

  /** The wish with its model's full name. Undefined when nothing is wished for. */
  resolve({ model, thinking }: Selection): Selection | Refusal | undefined {
    if (model === undefined) return thinking === undefined ? undefined : { thinking };
    const resolved = resolveModel(model, this.models.known());
    return isRefusal(resolved) ? resolved : { model: resolved, thinking };
  }

  /** Sets or, given undefined, ends a holder's wish. Rejects if the model cannot be selected. */
  hold(holder: string, wish: Selection | undefined): Promise<void> {
    const done = this.queue.then(() => {
      if (wish) this.holds.set(holder, wish);
      else this.holds.delete(holder);
      return this.apply();
    });
    this.queue = done.catch(() => this.holds.delete(holder));
    return done;
  }

  /** Holds the wish until the returned function is called. */
  async borrow(holder: string, wish: Selection | undefined): Promise<() => Promise<void>> {
    if (!wish) return async () => undefined;
    await this.hold(holder, wish);
    return () =>
      this.hold(holder, undefined).catch((error: unknown) => {
        this.ui.notify(`Your own model could not be put back: ${messageOf(error)} Pick it with /model.`, "warning");
      });
  }

  private async apply(): Promise<void> {
    const { loan } = this.live ?? this.loans.state;
    if (!loan && this.holds.size === 0) return;
    const current = this.models.current();
    const { target, own, overruled } = settleLoan(loan, current, this.holds);
    if (target.model !== current.model || target.thinking !== current.thinking) await this.models.select(target);
    const holders = [...this.holds.keys()];
    this.live = { loan: holders.length > 0 ? { own, applied: this.models.current(), holders, overruled } : null };
    if (JSON.stringify(this.live) !== JSON.stringify(this.loans.state)) this.loans.record(this.live);
  }
}
