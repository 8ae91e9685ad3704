import { splitFollowUps } from "../domain/follow-ups/candidates.ts";
import type { ToolCall } from "../domain/gate/call.ts";
import type { Refusal } from "../domain/refusal.ts";
import { counted } from "../domain/text/plain-text.ts";
import type { Ui } from "../ports/ui.ts";
import type { TaskConfig } from "./catalog/task-config.ts";
import type { Dashboard } from "./dashboard.ts";
import type { Admission, Gate } from "./gate/gate.ts";
import type { Guests } from "./jobs/guests.ts";
import type { FreshSteps } from "./overnight/fresh-steps.ts";
import type { Remarks } from "./overnight/remarks.ts";
import type { PlanContext } from "./plan/plan-context.ts";
import type { Proposals } from "./proposals/proposals.ts";
import type { Briefing, BriefingMessage } from "./shared/briefing.ts";
import { reportFailure } from "./shared/outcome.ts";
import type { Chains } from "./tasks/chains.ts";

/** The points in a conversation at which the host calls in. */
export class Conversation {
  constructor(
    private readonly planContext: PlanContext,
    private readonly taskConfig: TaskConfig,
    private readonly briefings: Briefing,
    private readonly freshSteps: FreshSteps,
    private readonly remarks: Remarks,
    private readonly gate: Gate,
    private readonly guests: Guests,
    private readonly proposals: Proposals,
    private readonly chains: Chains,
    private readonly dashboard: Dashboard,
    private readonly ui: Ui,
  ) {}

  /** When a session or another branch has been loaded. It sends nothing. */
  async opened(): Promise<void> {
    this.dashboard.refresh();
    const chain = this.ui.dialogs && this.chains.isStopped && this.chains.describe();
    if (chain) this.ui.notify(`A chain is ${chain}.`, "info");
    await this.planContext.selectModel();
  }

  /** Before each run. A refusal means that the run must not start. */
  async beforeRun(): Promise<Refusal | undefined> {
    await this.taskConfig.load();
    return this.planContext.selectModel();
  }

  /** When a run starts, and after a compaction in the middle of one. */
  briefing(): Promise<BriefingMessage | undefined> {
    return this.briefings.next();
  }

  /**
   * Before each request, for a host that offers fresh steps. Given a briefing, the host stores it as any other, and
   * from then on sends the model nothing that came before it. With `keepsPrompt`, the host still sends a prompt that
   * has had no reply yet, and the briefing does not repeat it.
   */
  freshStart({ keepsPrompt = false } = {}): Promise<BriefingMessage | undefined> {
    return this.freshSteps.start(keepsPrompt);
  }

  /** For each message of the user's, whether it begins a run or joins one. */
  userSaid(text: string): void {
    this.remarks.hear("user", text);
  }

  /** Before each tool call. A refusal blocks the call, and its reason goes to the model. */
  async beforeToolCall(call: ToolCall): Promise<Refusal | undefined> {
    await this.guests.beforeCall(call);
    return this.gate.check(call);
  }

  /** In place of `beforeToolCall`, for a host that gave a `sandbox` and can replace the command of a bash call. */
  async admitToolCall(call: ToolCall): Promise<Admission> {
    await this.guests.beforeCall(call);
    return this.gate.admit(call);
  }

  /** For each reply that calls no tool. Returns the text to show and to keep in the history. */
  afterReply(text: string): string {
    try {
      const { prose, candidates } = splitFollowUps(text);
      const kept = this.proposals.read(prose);
      if (kept !== prose) return kept;
      if (!this.ui.terminal || prose === text) return text;
      return prose.trimEnd() || `(Offered ${counted(candidates.length, "follow-up")}.)`;
    } catch (error) {
      reportFailure(this.ui, error);
      return text;
    }
  }
}
