import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import { JsonFile, piSettings } from "./json-file.ts";

/** Whether the project's files count: not at all, once what they take over is approved, or without asking. */
export type Trust = "never" | "ask" | "always";

/** Pi consults `defaultProjectTrust` only for files of its own, and calls a project with none of those trusted. */
export async function trustIn(project: Project, files: FileSystem): Promise<Trust> {
  if (!project.isTrusted()) return "never";
  const { defaultProjectTrust } = await orEmpty(piSettings(project.agentDir, files));
  if (defaultProjectTrust === "always") return "always";
  if (defaultProjectTrust !== "never" || project.isTrustedForThisRun?.()) return "ask";
  return (await isSavedAsTrusted(project, files)) ? "ask" : "never";
}

/** What Pi's /trust saved for this folder, or else for the nearest one above it. */
async function isSavedAsTrusted({ agentDir, cwd }: Project, files: FileSystem): Promise<boolean> {
  const decisions = await orEmpty(new JsonFile(files.join(agentDir, "trust.json"), files));
  const nearest = foldersUpFrom((await files.realPath?.(cwd)) ?? cwd, files)
    .map((folder) => decisions[folder])
    .find((decision) => typeof decision === "boolean");
  return nearest === true;
}

/** The path itself, and then each folder that holds it. */
export function foldersUpFrom(path: string, files: FileSystem): string[] {
  const { folder } = files.split(path);
  return folder === path ? [path] : [path, ...foldersUpFrom(folder, files)];
}

/** These files are Pi's, which reports a broken one itself. */
function orEmpty(file: JsonFile): Promise<Record<string, unknown>> {
  return file.read().catch(() => ({}));
}
