import type { RunRequest } from "../../domain/gate/call.ts";
import { excerpt } from "../../domain/text/plain-text.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Approval, ApprovalFile } from "../catalog/approval-file.ts";
import { choose } from "../shared/choose.ts";
import { reportFailure } from "../shared/outcome.ts";

type Answer = "once" | "round" | "always" | "no";

/** Without a sandbox: the tests, builds and scripts that the user lets a read-only run start for real. */
export class RunPermissions {
  private readonly forThisRound = new Set<string>();

  constructor(
    private readonly approvals: ApprovalFile,
    private readonly ui: Ui,
  ) {}

  get canAsk(): boolean {
    return this.ui.terminal !== undefined;
  }

  async areGranted({ names }: RunRequest): Promise<boolean> {
    const isApproved = await this.approvals.read().catch(() => undefined);
    return names?.every((name) => this.forThisRound.has(name) || isApproved?.(approvalOf(name))) ?? false;
  }

  async ask({ command, names = [] }: RunRequest): Promise<boolean> {
    if (!this.canAsk || !this.ui.dialogs) return false;
    const named = names.map((name) => `"${excerpt(name, 40)}"`).join(" and ");
    const labels: Record<Answer, string> = {
      once: "Run it once",
      round: `Allow ${named} for this round`,
      always: `Always allow ${named} in this project`,
      no: "Do not run it",
    };
    const answer = await choose<Answer>(this.ui.dialogs, {
      title: "Run this for real? There is no sandbox, so it may change files.",
      details: command,
      items: names.length > 0 ? ["once", "round", "always", "no"] : ["once", "no"],
      label: (item) => labels[item],
    });
    for (const name of answer === "round" || answer === "always" ? names : []) {
      this.forThisRound.add(name);
      if (answer === "always")
        await this.approvals.add(approvalOf(name)).catch((error) => reportFailure(this.ui, error));
    }
    return answer !== undefined && answer !== "no";
  }

  endRound(): void {
    this.forThisRound.clear();
  }
}

/** The names of a project's takeovers are in lower case, so none is taken for this. */
function approvalOf(name: string): Approval {
  return { name: "Run while read-only", content: name };
}
