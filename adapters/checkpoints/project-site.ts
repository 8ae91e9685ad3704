import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Project } from "../../ports/project.ts";
import { pathWithin, stampOf, textOf } from "./disk.ts";
import { GitFailure, ifAny, lineOf, type RunGit, type Runner, recordsOf, usersGit } from "./run-git.ts";

/** The folder that checkpoints copy, and what the user's git says of it. */
export interface Site {
  readonly root: string;
  readonly cwd: string;
  /** A plain folder that holds far more than a project. */
  readonly isHome: boolean;
  readonly globalExcludes: string;
  readonly repository?: Repository;
}

export interface Repository {
  readonly git: RunGit;
  /** Of this working tree: it holds the index and HEAD. */
  readonly gitDir: string;
  readonly excludes: string;
}

/** A plain folder seldom has a .gitignore. One that it has can take these back with `!`. */
const generatedFolders = [
  ...["node_modules", "bower_components", ".pnpm-store", ".next", ".nuxt", ".turbo", ".parcel-cache", ".cache"],
  ...[".venv", "venv", "__pycache__", ".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache"],
  ...["target", "dist", "coverage", ".gradle", ".terraform", ".hg", ".svn", ".jj"],
];

export async function locate(project: Project, runner: Runner): Promise<Site> {
  const [cwd, home] = [realPath(project.cwd), realPath(project.homeDir)];
  const git = usersGit(runner, cwd);
  const [top, configured] = await Promise.all([
    topOf(git, cwd, home),
    ifAny(git(["config", "--path", "--get", "core.excludesFile"])),
  ]);
  const root = top ?? cwd;
  const configHome = process.env.XDG_CONFIG_HOME || join(home, ".config");
  const site = { root, cwd, globalExcludes: resolve(root, configured ?? join(configHome, "git", "ignore")) };
  if (top === undefined) return { ...site, isHome: pathWithin(root, home) !== undefined || dirname(root) === root };
  const pathOf = async (...query: string[]): Promise<string> =>
    resolve(cwd, lineOf(await git(["rev-parse", ...query])));
  const [gitDir, excludes] = await Promise.all([pathOf("--git-dir"), pathOf("--git-path", "info/exclude")]);
  return { ...site, isHome: false, repository: { git: usersGit(runner, root), gitDir, excludes } };
}

/** Undefined also where the repository above is not this project's: it ignores the folder, or keeps dotfiles. */
async function topOf(git: RunGit, cwd: string, home: string): Promise<string | undefined> {
  try {
    const top = resolve(lineOf(await git(["rev-parse", "--show-toplevel"], { env: { LC_ALL: "C" } })));
    if (top === cwd) return top;
    const isIgnored = (await ifAny(git(["check-ignore", "--quiet", "--", "."]))) !== undefined;
    return isIgnored || top === home ? undefined : top;
  } catch (error) {
    if (error instanceof GitFailure && /not a git repository/i.test(error.output)) return undefined;
    throw error;
  }
}

export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

/** Every ignore rule that is not in a .gitignore, weakest first. */
export function excludesOf({ globalExcludes, repository }: Site): string {
  const local = repository ? textOf(repository.excludes) : generatedFolders.map((name) => `${name}/`).join("\n");
  return `${textOf(globalExcludes)}\n${local}\n`;
}

/** Changes when the user's index or HEAD does, and starts no process. */
export function repositoryStamp({ repository }: Site): string {
  return repository ? ["index", "HEAD", "logs/HEAD"].map((name) => stampOf(join(repository.gitDir, name))).join() : "";
}

export async function trackedButIgnored({ repository }: Site): Promise<string[]> {
  const args = ["-c", "core.fsmonitor=", "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
  return recordsOf((await repository?.git(args)) ?? "");
}

/** Undefined before the first commit. */
export async function headOf(repository: Repository | undefined): Promise<string | undefined> {
  return repository && ifAny(repository.git(["rev-parse", "--quiet", "--verify", "HEAD"]));
}
