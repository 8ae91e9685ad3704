import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";
import { JsonFile } from "../shared/json-file.ts";

/** The check commands from this project's own file that the user has allowed. They are kept outside the project. */
export class Approvals {
  private readonly file: JsonFile;

  constructor(
    private readonly project: Project,
    files: FileSystem,
    private readonly ui: Ui,
  ) {
    this.file = new JsonFile(files.join(project.agentDir, "pi-cadence", "approved-checks.json"), files);
  }

  /** Asks the user, unless this exact command is approved already. */
  async require(task: string, command: string): Promise<Refusal | undefined> {
    const approved = await this.file.read().then((stored) => this.commandsIn(stored), notApproved);
    if (isRefusal(approved)) return approved;
    if (approved.includes(command)) return undefined;
    const subject = `"${task}" has a check from this project's .pi/do-always.json`;
    if (!this.ui.dialogs) {
      const argument = `'/cadence approve ${command.replaceAll("'", "'\\''")}'`;
      return refuse(
        `${subject} that you have not approved:\n\n${command}\n\nTo approve it, run in this folder: pi -p ${argument}`,
      );
    }
    // What a short terminal cuts off is the end.
    const question = `Always allow this shell command in this project? ${subject}.`;
    const isAllowed = await this.ui.dialogs.confirm(question, { format: "text", text: command });
    return isAllowed ? this.approve(command) : refuse(`The check of "${task}" was not approved, so nothing was sent.`);
  }

  approve(command: string): Promise<Refusal | undefined> {
    return this.file
      .update((current) => ({ [this.project.cwd]: [...new Set([...this.commandsIn(current), command])] }))
      .then(() => undefined, notApproved);
  }

  private commandsIn(byProject: Record<string, unknown>): readonly unknown[] {
    const commands = byProject[this.project.cwd];
    return Array.isArray(commands) ? commands : [];
  }
}

function notApproved(error: unknown): Refusal {
  return refuse(`The check is not approved, and nothing was sent: ${messageOf(error)}. Fix that and try again.`);
}
