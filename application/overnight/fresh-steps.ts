import type { Knowledge, News } from "../../domain/briefing/briefing.ts";
import { buildSoFar, contextOf, workToDo } from "../../domain/briefing/fresh-steps.ts";
import type { Purpose } from "../../domain/jobs/events.ts";
import type { JobState } from "../../domain/jobs/state.ts";
import { paragraphs } from "../../domain/text/joined.ts";
import type { Ui } from "../../ports/ui.ts";
import type { JobStore } from "../jobs/job-store.ts";
import type { JobTurns } from "../jobs/job-turns.ts";
import type { Briefing, BriefingMessage } from "../shared/briefing.ts";
import type { Todos } from "../todos/todos.ts";
import type { Remarks } from "./remarks.ts";

const needsPlanFile = "Fresh steps need a plan file. This plan is only in the conversation, so the steps keep that.";

/** Starts each step of a build in a small context, made from stored state and with no model call. */
export class FreshSteps {
  /** What the build's last prompt was sent for, until the model has replied to it. */
  private unanswered: Purpose | undefined;
  /** Whether the model sees such a prompt beside a fresh start's briefing. */
  private hostKeepsPrompt = false;

  constructor(
    store: JobStore,
    private readonly jobTurns: JobTurns,
    private readonly todos: Todos,
    private readonly remarks: Remarks,
    private readonly briefing: Briefing,
    ui: Ui,
  ) {
    briefing.add("steps", (known) => this.news(known));
    store.recorded.on(({ job, event }) => {
      if (job.kind !== "build") return;
      if (event.kind === "sent") this.unanswered = event.purpose;
      if (event.kind === "spent" || event.kind === "step ended" || event.kind === "turn ended")
        this.unanswered = undefined;
      if ("definition" in event && job.options?.freshSteps && !job.plan) ui.notify(needsPlanFile, "warning");
    });
  }

  /** Undefined unless a step has begun since the last fresh start. */
  async start(keepsPrompt: boolean): Promise<BriefingMessage | undefined> {
    this.hostKeepsPrompt = keepsPrompt;
    const build = this.buildAtWork();
    const context = build && contextOf(build);
    return context && context !== this.briefing.context ? this.briefing.next(context) : undefined;
  }

  private buildAtWork(): JobState | undefined {
    const job = this.jobTurns.working?.state;
    return job?.kind === "build" ? job : undefined;
  }

  /** With each fresh start, and again if a compaction has taken it away. */
  private news({ context, isInContext }: Knowledge): News | undefined {
    const build = this.buildAtWork();
    if (!build || isInContext || !context?.startsWith(`${build.id} `)) return undefined;
    const soFar = buildSoFar(build, this.todos.list, this.remarks.of(build.id));
    const prompt = this.hostKeepsPrompt ? this.unanswered : undefined;
    return { version: context, text: paragraphs(soFar, workToDo(build, prompt)) };
  }
}
