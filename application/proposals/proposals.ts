import type { Step } from "../../domain/jobs/definition.ts";
import type { JobResult } from "../../domain/jobs/result.ts";
import { currentStep } from "../../domain/jobs/state.ts";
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
import { type Refusal, refuse } from "../../domain/refusal.ts";
import { endsReply, withoutBlock } from "../../domain/replies/fenced-block.ts";
import type { Catalog } from "../../domain/tasks/catalog.ts";
import type { Task } from "../../domain/tasks/task.ts";
import { counted } from "../../domain/text/plain-text.ts";
import { verdictOf } from "../../domain/turns/verdict.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import type { TaskConfig } from "../catalog/task-config.ts";
import type { JobTurns } from "../jobs/job-turns.ts";
import { inBackground } from "../shared/outcome.ts";
import { evolving, Stream } from "../shared/stream.ts";
import type { Run, Turn } from "../shared/turn.ts";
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
    private readonly jobTurns: JobTurns,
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
      const isOfJob = (jobTurns.working?.state.kind ?? "task") !== "task" && by !== "typed" && by !== "other";
      const isOrdinary = !isOfJob && by !== "plan write" && jobTurns.working?.state.kind !== "chain";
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
    this.addToJob(reply);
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

  /**
   * After a Plan task has completed: the questionnaire, if need be after one nudge, or else why there is none.
   * Gives the result of the items that the user chose, if any.
   */
  async conclude(turn: Turn, task: string, step?: Step): Promise<JobResult | undefined> {
    const say = (news: string): undefined => void this.ui.notify(`${task} completed. ${news}`, "info");
    const first = this.taskOffer ?? this.finding;
    if ("problem" in first && this.ui.terminal && this.config.latest.planNudge) {
      const setUp = (): Promise<() => Promise<void>> => this.jobTurns.borrowModel("task", step?.model);
      const options = { terms: { readOnly: true }, setUp, caption: "Ask for the plan block" };
      const nudge = verdictOf(await turn.send(async () => nudgePrompt(first.problem), options));
      if (nudge.status !== "completed") return say(`But the request for its plan block ${nudge.summary}`);
    }
    this.stopExpecting();
    const finding = this.taskOffer ?? this.finding;
    if ("problem" in finding) return say(`There is no questionnaire. ${finding.problem}`);
    if (finding.proposal.tiers.length === 0) return say(finding.proposal.summary || "Nothing to do.");
    return this.present(turn, finding);
  }

  /** For a Plan task that broke off, perhaps in the middle of its block. */
  hintAtPartial(): void {
    const offer = this.taskOffer;
    this.taskOffer = undefined;
    if (!offer || itemCount(offer.proposal) === 0) return;
    this.ui.notify('Say "continue" for the rest, or see what it has proposed so far with /do-always replan.', "info");
  }

  async reopen(): Promise<JobResult | Refusal | undefined> {
    const { last } = this.stored.state;
    if (!last) return refuse("There is no proposal on this branch yet. Run a Plan task first.");
    return this.turns.claim("proposal", (turn) => this.present(turn, last));
  }

  /** What to do after a run that was no Plan task's own, though it may have finished one. */
  private afterOrdinaryRun({ prompt }: Run): ((turn: Turn) => Promise<unknown>) | undefined {
    const { finding } = this;
    const { asked } = this.stored.state;
    if (asked && asksToContinue(prompt)) return (turn) => this.conclude(turn, asked.task);
    this.stopExpecting();
    if ("proposal" in finding) {
      return itemCount(finding.proposal) > 0 ? (turn) => this.present(turn, finding) : undefined;
    }
    if (asked) {
      this.ui.notify(`"${asked.task}" did not finish, so it has no questionnaire. Run it again for one.`, "info");
    }
    return undefined;
  }

  /** For the job's result. In a chain that is all: the block stays in the reply, where the next step can read it. */
  private addToJob(reply: string): void {
    const job = this.jobTurns.working;
    const step = job && currentStep(job.state);
    if (!job || !step?.proposes) return;
    const reading = readProposal(reply);
    if ("proposal" in reading) job.record({ kind: "proposed", step: step.id, proposal: reading.proposal });
  }

  private stopExpecting(): void {
    if (this.stored.state.asked) this.stored.record({ kind: "unanswered" });
  }

  private present(turn: Turn, offered: Offered): Promise<JobResult | undefined> {
    this.finding = noBlock;
    return this.questionnaires.present(turn, offered);
  }
}
