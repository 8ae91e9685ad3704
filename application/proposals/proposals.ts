import { noPlanBlock, readProposal } from "../../domain/proposals/parse-proposal.ts";
import {
  asksToContinue,
  evolveProposals,
  type Offered,
  type ProposalEvent,
  type ProposalState,
  proposalEventSchema,
} from "../../domain/proposals/state.ts";
import { itemCount, nudgePrompt } from "../../domain/proposals/wording.ts";
import { endsReply, withoutBlock } from "../../domain/replies/fenced-block.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import type { Task } from "../../domain/tasks/task.ts";
import { counted } from "../../domain/text/plain-text.ts";
import { verdictOf } from "../../domain/turns/verdict.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import type { TaskConfig } from "../catalog/task-config.ts";
import { fail, inBackground, type Outcome, tell } from "../shared/outcome.ts";
import { evolving, Stream } from "../shared/stream.ts";
import type { Run, RunOptions, Turn } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";
import type { Questionnaires } from "./questionnaires.ts";

type Finding = Offered | { readonly problem: string };

const noBlock: Finding = { problem: noPlanBlock };

/** Takes the plan block from a reply, keeps it on the branch, and decides when its questionnaire opens. */
export class Proposals {
  private readonly stored: Stream<ProposalState, ProposalEvent>;
  /** What the latest run has offered, until the user has seen it. */
  private finding: Finding = noBlock;
  /** What the Plan task itself offered. A repair for its check may run before the questionnaire. */
  private taskOffer: Offered | undefined;
  private readsReplies = false;
  private skipsNextRun = false;

  constructor(
    private readonly config: TaskConfig,
    private readonly turns: TurnCoordinator,
    private readonly questionnaires: Questionnaires,
    session: SessionStore,
    private readonly ui: Ui,
  ) {
    this.stored = new Stream(
      evolving<ProposalState, ProposalEvent>("cadence-proposal", proposalEventSchema, {}, evolveProposals),
      session,
      ui,
    );
    turns.runStarted.on(({ by }) => {
      const isUnseen =
        this.finding !== this.taskOffer && "proposal" in this.finding && itemCount(this.finding.proposal) > 0;
      if (isUnseen) ui.notify("A proposal is waiting: /do-always replan", "info");
      const isOrdinary = !["chain", "plan write", "build"].includes(by) && turns.nextOwner !== "chain";
      this.finding = noBlock;
      this.readsReplies = isOrdinary && !this.skipsNextRun;
      this.skipsNextRun = false;
    });
    turns.onFreeRun("proposal", (run) => {
      const work = run.result.kind === "completed" && this.afterOrdinaryRun(run);
      if (work) inBackground(ui, turns.claim("proposal", work));
      return Boolean(work);
    });
  }

  /** A task is about to be sent, with the request for a block or without. */
  beforeTask(task: Task, { hidePlan }: Catalog, asksForPlan: boolean): void {
    this.taskOffer = undefined;
    this.skipsNextRun = task.questionnaire === false && !asksForPlan;
    if (asksForPlan) this.stored.record({ kind: "asked", task: task.name, hidesBlock: task.hidePlan ?? hidePlan });
    else this.stopExpecting();
  }

  /** Takes in a final reply, and returns it as it is to be shown and kept. A block is hidden only once it is stored. */
  read(reply: string): string {
    const { asked } = this.stored.state;
    const catalog = this.config.latest;
    if (!this.readsReplies || !(asked || (catalog.anyPlan && catalog.questionnaire))) return reply;
    const reading = readProposal(reply);
    if ("problem" in reading) {
      if ("problem" in this.finding) this.finding = reading;
      return reply;
    }
    // Unasked, a `json` block of the same shape may be the very answer that the user wanted.
    if (!asked && !(reading.block.tag === "plan" && endsReply(reply, reading.block))) return reply;
    const { proposal, lost, block } = reading;
    this.finding = { task: asked?.task, proposal, lost };
    if (asked) this.taskOffer = this.finding;
    this.stored.record({ kind: "offered", ...this.finding });
    const hides = this.ui.terminal && !lost && (asked?.hidesBlock ?? catalog.hidePlan);
    return hides
      ? withoutBlock(reply, block).trimEnd() || `(Proposed ${counted(itemCount(proposal), "item")}.)`
      : reply;
  }

  /** After a Plan task has completed: the questionnaire, if need be after one nudge, or else the summary and why. */
  async conclude(turn: Turn, summary: string, options: RunOptions): Promise<Outcome> {
    const first = this.taskOffer ?? this.finding;
    if ("problem" in first && this.ui.terminal && this.config.latest.planNudge) {
      const nudge = verdictOf(await turn.send(async () => nudgePrompt(first.problem), options));
      if (nudge.status !== "completed") {
        return fail(this.ui, `${summary}, but the request for its plan block ${nudge.summary}`);
      }
    }
    this.stopExpecting();
    const finding = this.taskOffer ?? this.finding;
    if ("problem" in finding) return tell(this.ui, `${summary}. There is no questionnaire. ${finding.problem}`);
    if (finding.proposal.tiers.length === 0) {
      return tell(this.ui, `${summary}. ${finding.proposal.summary || "Nothing to do."}`);
    }
    this.ui.notify(summary, "info");
    return this.present(turn, finding);
  }

  /** For a Plan task that broke off, perhaps in the middle of its block. */
  hintAtPartial(): string {
    const offer = this.taskOffer;
    this.taskOffer = undefined;
    return offer && itemCount(offer.proposal) > 0
      ? '\nSay "continue" for the rest, or see what it has proposed so far with /do-always replan.'
      : "";
  }

  async reopen(): Promise<Outcome> {
    const { last } = this.stored.state;
    if (!last) return fail(this.ui, "There is no proposal on this branch yet. Run a Plan task first.");
    return this.turns.claim("proposal", (turn) => this.present(turn, last));
  }

  /** What to do after a run that was no Plan task's own, though it may have finished one. */
  private afterOrdinaryRun({ prompt }: Run): ((turn: Turn) => Promise<Outcome>) | undefined {
    const { finding } = this;
    const { asked } = this.stored.state;
    if (asked && asksToContinue(prompt)) {
      return (turn) => this.conclude(turn, `${asked.task} completed`, { terms: { readOnly: true } });
    }
    this.stopExpecting();
    if ("proposal" in finding) {
      return itemCount(finding.proposal) > 0 ? (turn) => this.present(turn, finding) : undefined;
    }
    if (asked) {
      this.ui.notify(`"${asked.task}" did not finish, so it has no questionnaire. Run it again for one.`, "info");
    }
    return undefined;
  }

  private stopExpecting(): void {
    if (this.stored.state.asked) this.stored.record({ kind: "unanswered" });
  }

  private present(turn: Turn, offered: Offered): Promise<Outcome> {
    this.finding = noBlock;
    return this.questionnaires.present(turn, offered, () => {
      this.skipsNextRun = true;
    });
  }
}
