import { readFields, valueAt } from "../../domain/config/fields.ts";
import { settingsKey } from "../../domain/follow-ups/settings.ts";
import { isObject } from "../../domain/is-object.ts";
import { defaultLimits, defaultWaitMinutes, type Limits, limitEntries, lowered } from "../../domain/limits/limits.ts";
import { fullName } from "../../domain/models/choice.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Models } from "../../ports/models.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";
import { type JsonFile, piSettings } from "./json-file.ts";
import { Warnings, warnerOnce } from "./warnings.ts";

/** The bounds that jobs and follow-ups share: the user's, lowered by the project's. */
export class Bounds {
  readonly warnings: Warnings;
  private readonly own: JsonFile;
  private readonly ofProject: JsonFile;
  private readonly warnOnce: (warning: string) => void;

  constructor(
    project: Project,
    files: FileSystem,
    private readonly models: Models,
    private readonly ui: Ui,
  ) {
    this.warnOnce = warnerOnce(ui);
    this.warnings = new Warnings(ui);
    this.own = piSettings(project.agentDir, files);
    this.ofProject = piSettings(files.join(project.cwd, ".pi"), files);
  }

  async read(): Promise<Limits> {
    const maxWaitMinutes = defaultWaitMinutes(this.ui.dialogs !== undefined);
    const warnings: string[] = [];
    const own = { ...defaultLimits, maxWaitMinutes, ...(await limitsIn(this.own, warnings)) };
    const limits = lowered(own, await limitsIn(this.ofProject, warnings));
    this.warnings.replace(warnings);
    return limits;
  }

  /** Says so if `maxCost` is set and one of these models, by default the current one, costs nothing on paper. */
  async warnIfUnpriced(names: readonly (string | undefined)[] = [undefined]): Promise<void> {
    if (typeof (await this.read()).maxCost !== "number") return;
    const used = new Set(names.map((name) => name ?? this.models.current().model));
    for (const model of this.models.known().filter((known) => known.hasPrice === false && used.has(fullName(known)))) {
      this.warnOnce(`${fullName(model)} has no price, so maxCost cannot hold. Set maxTokens or maxMinutes too.`);
    }
  }
}

async function limitsIn(file: JsonFile, warnings: string[]): Promise<Partial<Limits>> {
  try {
    const stored = valueAt(await file.read(), settingsKey);
    const warn = (warning: string): void => void warnings.push(`${file.path}, "${settingsKey}": ${warning}`);
    return isObject(stored) ? readFields(limitEntries, stored, warn) : {};
  } catch (error) {
    warnings.push(`${messageOf(error)}. Its bounds, such as maxCost, do not apply until that is fixed.`);
    return {};
  }
}
