import { keyIn, valueAt } from "../../domain/config/fields.ts";
import {
  type FollowUpSettings,
  readSettings,
  settingsKey,
  unreadableSettings,
} from "../../domain/follow-ups/settings.ts";
import { isObject } from "../../domain/is-object.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";
import type { Bounds } from "../shared/bounds.ts";
import { type JsonFile, piSettings } from "../shared/json-file.ts";
import { Warnings } from "../shared/warnings.ts";

/** The `piAutoprompt` object in Pi's settings.json. */
export class FollowUpSettingsFile {
  private readonly own: Warnings;
  private readonly file: JsonFile;

  constructor(
    project: Project,
    files: FileSystem,
    private readonly bounds: Bounds,
    ui: Ui,
  ) {
    this.own = new Warnings(ui);
    this.file = piSettings(project.agentDir, files);
  }

  get path(): string {
    return this.file.path;
  }

  /** Of the latest read, with those about the bounds. */
  get warnings(): string[] {
    return [...this.own.latest, ...this.bounds.warnings.latest];
  }

  async read(): Promise<FollowUpSettings> {
    const warnings: string[] = [];
    const settings = await this.file.read().then(
      (all) =>
        readSettings(valueAt(all, settingsKey), (warning) =>
          warnings.push(`${this.path}, "${settingsKey}": ${warning}`),
        ),
      (error: unknown) => {
        warnings.push(`${messageOf(error)}. Until that is fixed, follow-ups need /autoprompt on.`);
        return unreadableSettings;
      },
    );
    this.own.replace(warnings);
    return settings;
  }

  /** The history that earlier releases kept here. `read` warns of a file that cannot be read. */
  async oldHistory(): Promise<unknown> {
    const stored = valueAt(await this.file.read().catch(() => ({})), settingsKey);
    return isObject(stored) ? stored.history : undefined;
  }

  update(changes: (current: Record<string, unknown>) => object): Promise<void> {
    return this.file.update((all) => {
      const key = keyIn(all, settingsKey);
      const current = isObject(all[key]) ? all[key] : {};
      return { [key]: { ...current, ...changes(current) } };
    });
  }
}
