import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Site } from "./confinement.ts";
import { entriesOf, foldersOnPath, ifReadable, isWithin, isWithinAny, realPaths } from "./paths.ts";

/** The folders that a Linux sandbox treats specially. All else is read-only. Paths hold no links. */
export interface Layout {
  readonly cwd: string;
  /** The top of the repository, or else the working folder. */
  readonly root: string;
  /** The root, and the git folder of a linked worktree or submodule. */
  readonly project: readonly string[];
  /** Where else a build writes: the home folder, tools' caches, and what the project links to. */
  readonly surroundings: readonly string[];
  /** Replaced by the round's temporary folder. */
  readonly temporary: readonly string[];
  /** Replaced by an empty folder, as the machine's services keep their sockets there. */
  readonly emptied: readonly string[];
  /** Installed programs. They must stay in sight, even in a folder that is replaced. */
  readonly programs: readonly string[];
  readonly mounts: readonly Mount[];
}

export interface Mount {
  readonly path: string;
  /** A part of a file system, which may be a single file or socket. */
  readonly isPart: boolean;
}

const cacheVariables =
  "XDG_CACHE_HOME CARGO_HOME CARGO_TARGET_DIR GOPATH GOCACHE GRADLE_USER_HOME VIRTUAL_ENV npm_config_cache".split(" ");
const maxLayers = 64;

export function layoutOf(site: Site): Layout {
  const cwd = realpathSync(site.cwd);
  const root = repositoryOf(cwd) ?? cwd;
  const temporary = realPaths(["/tmp", "/var/tmp", "/dev/shm"]);
  const emptied = realPaths(["/run", "/var/run"]);
  const isOwnPlace = (path: string): boolean => ![...temporary, ...emptied].some((folder) => isWithin(folder, path));
  const linked = [...new Set([root, cwd])].flatMap((folder) =>
    entriesOf(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : [])),
  );
  const caches = cacheVariables.map((name) => site.env[name]);
  const bins = [...foldersOnPath(site.env), dirname(process.execPath), dirname(site.shell("").program)];
  const programs = [...bins, ...realPaths(bins)].map((bin) =>
    basename(bin) === "bin" && isOwnPlace(dirname(bin)) ? dirname(bin) : resolve(bin),
  );
  return {
    cwd,
    root,
    project: realPaths([root, gitFolderOf(root)]),
    surroundings: realPaths([site.homeDir, ...caches, ...linked]).filter((path) => isOwnPlace(path) && isFolder(path)),
    temporary,
    emptied,
    programs: [...new Set(programs)].filter((path) => isOwnPlace(path) && isFolder(path)),
    mounts: readMounts(),
  };
}

/** The fewest overlays that cover these folders. Linux refuses one on a folder with a mount in it, so that is split up. */
export function layersOver(folders: readonly string[], { mounts, temporary, emptied }: Layout): string[] {
  const skipped = new Set([...mounts.map(({ path }) => path), ...temporary, ...emptied]);
  const cover = (folder: string): string[] => {
    if (!mounts.some(({ path }) => path !== folder && isWithin(path, folder))) return [folder];
    const children = entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []));
    return children.filter((child) => !skipped.has(child) && isOurs(child)).flatMap(cover);
  };
  return outermost(folders.flatMap(cover)).slice(0, maxLayers);
}

export function outermost(folders: readonly string[]): string[] {
  const unique = [...new Set(folders)];
  return unique.filter((folder, index) => !isWithinAny(folder, unique.toSpliced(index, 1)));
}

export function isOurs(path: string): boolean {
  return ifReadable(() => statSync(path).uid) === process.getuid?.();
}

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? undefined : repositoryOf(dirname(folder));
}

function gitFolderOf(root: string): string | undefined {
  const read = (path: string): string | undefined => ifReadable(() => readFileSync(path, "utf8").trim());
  const named = read(join(root, ".git"))?.replace(/^gitdir: /, "");
  return named && resolve(root, named, read(resolve(root, named, "commondir")) ?? ".");
}

function readMounts(): Mount[] {
  const unescaped = (path: string): string =>
    path.replace(/\\([0-7]{3})/g, (_escape, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
  return readFileSync("/proc/self/mountinfo", "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => {
      const [, , , part, path = ""] = line.split(" ");
      return { path: unescaped(path), isPart: part !== "/" };
    });
}

function isFolder(path: string): boolean {
  return ifReadable(() => statSync(path).isDirectory()) ?? false;
}
