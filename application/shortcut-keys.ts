import type { FileSystem } from "../ports/file-system.ts";
import type { Project } from "../ports/project.ts";
import { TaskConfig } from "./catalog/task-config.ts";
import { PlanSettings } from "./plan/plan-settings.ts";

const defaultPlanShortcut = "ctrl+alt+p";

/** A launch waits for this, so it reads the files without the features, which tell of any fault in them soon after. */
export async function shortcutKeys(
  project: Project,
  files: FileSystem,
): Promise<Record<"plan" | "tasks", string | null | undefined>> {
  const silent = { notify: () => undefined };
  const { catalog } = await new TaskConfig(project, files, silent).load();
  const { planShortcut = defaultPlanShortcut } = await new PlanSettings(project, files, silent).read();
  return { plan: planShortcut, tasks: catalog.shortcut };
}
