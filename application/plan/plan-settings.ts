import { defaultPlanConfig, type PlanConfig, parsePlanConfig } from "../../domain/plans/config.ts";
import { bundledTemplates, type TemplateName } from "../../domain/plans/templates.ts";
import { isRefusal, messageOf } from "../../domain/refusal.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";
import { ConfigFile } from "../shared/config-file.ts";
import { warnerOnce } from "../shared/warnings.ts";

/** Plan mode's config and templates, read at each use. */
export class PlanSettings {
  readonly file: ConfigFile<PlanConfig>;
  private readonly warnOnce: (warning: string) => void;

  constructor(
    private readonly project: Project,
    private readonly files: FileSystem,
    ui: Pick<Ui, "notify">,
  ) {
    this.warnOnce = warnerOnce(ui);
    this.file = new ConfigFile(
      files.join(project.agentDir, "extensions", "pi-planit", "config.json"),
      parsePlanConfig,
      files,
      ui,
    );
  }

  /** A broken file gives the defaults, under which nothing writes. */
  async read(): Promise<PlanConfig> {
    const config = await this.file.read();
    if (!isRefusal(config)) return config ?? defaultPlanConfig;
    this.warnOnce(`${config.reason} Plan mode uses its defaults until that is fixed.`);
    return { ...defaultPlanConfig, unfitToBuild: config.reason };
  }

  async template(name: TemplateName): Promise<string> {
    const { systemPromptDir } = await this.read();
    if (!systemPromptDir) return bundledTemplates[name];
    const folder = systemPromptDir.replace(/^~(?=$|[/\\])/, () => this.project.homeDir);
    const path = this.files.join(this.project.cwd, folder, name);
    try {
      const custom = await this.files.read(path);
      if (custom?.trim()) return custom.trim();
      this.warnOnce(`${path} is missing or empty, so the bundled ${name} is used.`);
    } catch (error) {
      this.warnOnce(`${path} cannot be read (${messageOf(error)}), so the bundled ${name} is used.`);
    }
    return bundledTemplates[name];
  }
}
