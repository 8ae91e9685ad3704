import { type Refusal, refuse } from "../../domain/refusal.ts";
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
    if (this.commandsIn(await this.file.read()).includes(command)) return undefined;
    const subject = `"${task}" has a check from this project's .pi/do-always.json`;
    if (!this.ui.dialogs) {
      const argument = `'/cadence approve ${command.replaceAll("'", "'\\''")}'`;
      return refuse(
        `${subject} that you have not approved:\n\n${command}\n\nTo approve it, run in this folder: pi -p ${argument}`,
      );
    }
    const question = `${subject}. Allow this shell command in this project, now and from now on?`;
    if (!(await this.ui.dialogs.confirm(question, { format: "text", text: command }))) {
      return refuse(`The check of "${task}" was not approved, so nothing was sent.`);
    }
    await this.approve(command);
    return undefined;
  }

  approve(command: string): Promise<void> {
    return this.file.update((current) => ({
      [this.project.cwd]: [...new Set([...this.commandsIn(current), command])],
    }));
  }

  private commandsIn(byProject: Record<string, unknown>): readonly unknown[] {
    const commands = byProject[this.project.cwd];
    return Array.isArray(commands) ? commands : [];
  }
}
