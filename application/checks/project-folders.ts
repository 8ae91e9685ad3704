import type { Folder } from "../../domain/checks/folder.ts";
import { manifests, telltalePaths, testFolders } from "../../domain/checks/project-command.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";

/** From the working folder up to its repository's root. Outside a repository, the working folder alone. */
export async function readProjectFolders(files: FileSystem, { cwd, homeDir }: Project): Promise<Folder[]> {
  const paths = [cwd];
  for (let path = cwd; !(await files.exists(files.join(path, ".git"))); paths.push(path)) {
    const parent = files.split(path).folder;
    // A repository of dotfiles is not the project of every folder under it.
    if (parent === path || parent === homeDir) return [await readFolder(files, cwd)];
    path = parent;
  }
  return Promise.all(paths.map((path) => readFolder(files, path)));
}

/** What cannot be read is taken as absent. */
async function readFolder(files: FileSystem, path: string): Promise<Folder> {
  const namesIn = async (folder: string): Promise<string[]> =>
    (await files.list(files.join(path, folder)).catch(() => [])).map(({ name }) => name);
  const names = new Set(await namesIn("."));
  for (const name of telltalePaths) if (await files.exists(files.join(path, name))) names.add(name);
  const texts = new Map<string, string>();
  for (const name of manifests.filter((manifest) => names.has(manifest))) {
    texts.set(name, (await files.read(files.join(path, name)).catch(() => undefined)) ?? "");
  }
  return { names, texts, testNames: (await Promise.all(testFolders.map(namesIn))).flat() };
}
