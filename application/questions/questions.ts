import { standingInstruction } from "../../domain/briefing/briefing.ts";
import { splitFollowUps } from "../../domain/follow-ups/candidates.ts";
import { type Question, splitQuestions } from "../../domain/questions/questions.ts";
import { answersMessage, listQuestions, questionsInstruction } from "../../domain/questions/wording.ts";
import { answersOf } from "../../domain/turns/run.ts";
import type { Ui } from "../../ports/ui.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { JobTurns } from "../jobs/job-turns.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import { ask } from "../shared/ask.ts";
import type { Briefing } from "../shared/briefing.ts";
import { inBackground } from "../shared/outcome.ts";
import type { EndedRun } from "../shared/turn.ts";
import type { TurnCoordinator } from "../shared/turn-coordinator.ts";

/** Puts the questions that end a reply to the user, while planning and in jobs, and sends the answers as one message. */
export class Questions {
  constructor(
    private readonly planMode: PlanMode,
    private readonly jobs: JobStore,
    private readonly jobTurns: JobTurns,
    private readonly turns: TurnCoordinator,
    briefing: Briefing,
    private readonly ui: Ui,
  ) {
    briefing.add("questions", (known) =>
      planMode.isPlanning || jobTurns.working ? standingInstruction(known, questionsInstruction, "") : undefined,
    );
    turns.runEnded.on((run) => {
      const questions = this.questionsOf(run);
      if (questions.length > 0) inBackground(ui, this.put(questions, run));
    });
  }

  areAskedIn(run: EndedRun): boolean {
    return this.questionsOf(run).length > 0;
  }

  private questionsOf(run: EndedRun): readonly Question[] {
    if (run.result.kind !== "completed" || !this.mayAsk(run)) return [];
    return splitQuestions(splitFollowUps(answersOf(run.result).at(-1) ?? "").prose).questions;
  }

  private mayAsk(run: EndedRun): boolean {
    const { jobs } = this;
    if (this.planMode.isPlanning || jobs.unfinishedBuild) return true;
    return jobs.all.some((job) => job.stop?.awaits === "answer" || this.jobTurns.isOwn(jobs.handle(job), run));
  }

  /** No turn is held while the user thinks, so a client that never answers holds nothing up. */
  private async put(questions: readonly Question[], run: EndedRun): Promise<void> {
    const { turns, ui } = this;
    // The job that sent the run has to stop first, or it would not take the answers up.
    const isOpen = await turns.claim("build", async (turn) => {
      const isLatest = (await turn.ready()) && turns.latestRun === run;
      if (isLatest && !ui.dialogs) ui.notify(`The agent asks:\n${listQuestions(questions)}`, "info");
      return isLatest;
    });
    const answers = isOpen && ui.dialogs && (await ask(ui.dialogs, questions, () => turns.latestRun !== run));
    if (!answers) return;
    const message = answersMessage(questions, answers);
    const result =
      turns.latestRun === run &&
      (await turns.claim("user", (turn) => turn.send(async () => message, { asUser: true })));
    if (result && "reply" in result) return;
    ui.terminal?.fillEditor(message);
    const cause = result && "reason" in result ? result.reason : "The conversation has moved on.";
    ui.notify(`Your answers were not sent. ${cause}`, "warning");
  }
}
