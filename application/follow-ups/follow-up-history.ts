import { describeEntry, entriesOf, withEntry, without } from "../../domain/follow-ups/history.ts";
import { messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import { excerpt } from "../../domain/text/plain-text.ts";
import type { Clock } from "../../ports/clock.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";
import { JsonFile } from "../shared/json-file.ts";
import type { FollowUpSettingsFile } from "./follow-up-settings.ts";

const maxShown = 20;

/** The follow-ups that have run. They are kept apart from settings.json, which people publish with their dotfiles. */
export class FollowUpHistory {
  private readonly file: JsonFile;
  private readonly moved: Promise<void>;

  constructor(
    private readonly settings: FollowUpSettingsFile,
    project: Project,
    files: FileSystem,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {
    this.file = new JsonFile(files.join(project.agentDir, "pi-cadence", "follow-up-history.json"), files);
    // At once, since no follow-up may ever run again. A print run could end in the middle of it.
    this.moved = ui.dialogs ? this.moveFromSettings() : Promise.resolve();
  }

  async add(text: string, sentAt: number): Promise<void> {
    const { date, time } = this.clock.localTime(sentAt);
    await this.moved;
    await this.file
      .update(({ history }) => ({ history: withEntry(history, { at: `${date} ${time}`, text }) }))
      .catch((error: unknown) => this.ui.notify(`The follow-up history is not kept. ${messageOf(error)}`, "warning"));
  }

  async describe(): Promise<string | Refusal> {
    await this.moved;
    await this.moveFromSettings();
    return this.file.read().then(
      ({ history }) =>
        entriesOf(history)
          .slice(-maxShown)
          .map((entry) => excerpt(describeEntry(entry), 200))
          .join("\n") || "No follow-up has run yet.",
      (error: unknown) => refuse(`${messageOf(error)}. Fix or delete it.`),
    );
  }

  /** Copies first and then removes only what was copied, so that neither a crash nor a second Pi loses an entry. */
  private async moveFromSettings(): Promise<void> {
    const old = entriesOf(await this.settings.oldHistory());
    if (old.length === 0) return;
    try {
      await this.file.update(({ history }) => ({
        history: [...without(old, entriesOf(history)), ...entriesOf(history)],
      }));
      await this.settings.update(({ history }) => {
        const left = without(entriesOf(history), old);
        return { history: left.length > 0 ? left : undefined };
      });
    } catch (error) {
      this.ui.notify(`The follow-up history is still in ${this.settings.path}. ${messageOf(error)}`, "warning");
    }
  }
}
