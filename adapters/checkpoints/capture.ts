import { existsSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import { isCovered } from "../../domain/checkpoints/paths.ts";
import { tooBig } from "../../domain/checkpoints/wording.ts";
import { jsonOf, replaceFile, stampOf, statOf, textOf } from "./disk.ts";
import { notePrivateModes } from "./private-modes.ts";
import { excludesOf, headOf, repositoryStamp, type Site, trackedButIgnored } from "./project-site.ts";
import { asInput, GitFailure, lineOf, narrowedTo, type RunGit, recordsOf } from "./run-git.ts";
import type { Shelf, Snapshot } from "./shelf.ts";
import { type Survey, survey } from "./survey.ts";

export interface Captured extends Snapshot {
  readonly tooLarge: readonly string[];
  /** At most this much was added to the disk. */
  readonly bytes: number;
}

/** Answers that hold until an ignore rule or the user's repository changes. */
interface Known {
  readonly stamp: string;
  readonly head?: string;
  /** As git lists them: a folder ends with a slash. */
  readonly ignored: readonly string[];
  /** The files that the user's repository tracks in spite of a rule, and those that it did once. */
  readonly tracked: readonly string[];
  readonly everTracked: readonly string[];
  /** The tree of our own index, for as long as that has this stamp. */
  readonly written: { readonly tree: string; readonly stamp: string };
}

/** For the files that one checkpoint has to copy. */
const limits = {
  repository: { files: 200_000, megabytes: 1000, listingMs: 60_000 },
  plain: { files: 20_000, megabytes: 500, listingMs: 5000 },
};
const copyingMs = 180_000;
const blockBytes = 4096;

/** Brings the shelf's index up to date with the project's files, and writes its tree. Needs the shelf's lock. */
export class Capture {
  private readonly git: RunGit;
  private readonly limit: (typeof limits)["plain"];

  /** `shunned` is never copied, whatever the ignore rules say. */
  constructor(
    private readonly site: Site,
    private readonly shelf: Shelf,
    private readonly shunned: ReadonlySet<string>,
  ) {
    this.git = shelf.gitOver(site.root);
    this.limit = site.repository ? limits.repository : limits.plain;
  }

  async run(): Promise<Captured> {
    await this.shelf.prepare();
    return this.attempt().catch((error) => {
      if (!(error instanceof GitFailure) || error.code === undefined) throw error;
      // The index only saves time, so one that a crash has damaged is built again.
      for (const name of ["index", "known.json"]) rmSync(join(this.shelf.folder, name), { force: true });
      return this.attempt();
    });
  }

  private async attempt(): Promise<Captured> {
    const knownFile = join(this.shelf.folder, "known.json");
    const earlier = jsonOf<Known>(knownFile);
    const stamp = repositoryStamp(this.site);
    const hasNewExcludes = this.writeExcludes();
    const [changed, unheld] = await Promise.all([
      this.list("diff-files", "--name-only"),
      this.list("ls-files", "--others", "--directory"),
    ]);
    const hasNewRules = hasNewExcludes || [...changed, ...unheld].some(isRuleFile);
    const current = earlier?.stamp === stamp && !hasNewRules ? earlier : undefined;
    // If we are killed from here on, the next checkpoint must not trust the old answers.
    if (!current) rmSync(knownFile, { force: true });

    // Git does not list a folder that has taken the place of a file in the index.
    const folders = changed.filter((path) => statOf(join(this.site.root, path))?.isDirectory());
    const { fresh, ignored, nested } = await this.classify([...unheld, ...folders], current?.ignored);
    const { head, tracked, everTracked, dropped } = current ? { ...current, dropped: [] } : await this.ask(earlier);
    const ignoredPaths = new Set([...ignored.map(withoutSlash), ...dropped]);
    const isIgnored = (path: string): boolean => isCovered(path, ignoredPaths);
    const droppedPaths = new Set(dropped);
    const candidates = new Set([...changed, ...fresh].filter((path) => !droppedPaths.has(path)));
    for (const path of tracked.filter(isIgnored)) candidates.add(path);

    if (candidates.size > this.limit.files)
      throw this.tooBig(`more than ${this.limit.files.toLocaleString("en")} files`);
    const found = await survey(this.site.root, candidates, this.shunned);
    if (found.bytes > this.limit.megabytes * 2 ** 20) throw this.tooBig(`more than ${this.limit.megabytes} MB`);
    notePrivateModes(this.shelf, found.modes);
    await this.updateIndex(found, new Set(changed), dropped);
    const written = await this.writeTree(found.copy.length + changed.length === 0 ? current?.written : undefined);
    replaceFile(knownFile, JSON.stringify({ stamp, head, ignored, tracked, everTracked, written } satisfies Known));

    const paths = [...ignoredPaths, ...nested, ...found.tooLarge, ...found.skipped, ...this.shunned];
    const absent = [...everTracked.filter(isIgnored), ...dropped].filter((path) => !statOf(join(this.site.root, path)));
    const bytes = found.bytes + found.copy.length * blockBytes;
    return { tree: written.tree, head, leftOut: { paths, absent }, tooLarge: found.tooLarge.sort(), bytes };
  }

  /** True if they differ from the last checkpoint's. */
  private writeExcludes(): boolean {
    const own = [...this.shunned].map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}\n`);
    const [file, text] = [join(this.shelf.folder, "info", "exclude"), excludesOf(this.site) + own.join("")];
    if (textOf(file) === text) return false;
    rmSync(join(this.shelf.folder, "known.json"), { force: true });
    replaceFile(file, text);
    return true;
  }

  /** Looks into what the index lacks, except for what is known to be ignored. */
  private async classify(
    entries: readonly string[],
    knownIgnored: readonly string[] = [],
  ): Promise<Record<"fresh" | "ignored" | "nested", string[]>> {
    const known = new Set(knownIgnored);
    const unknown = entries.filter((entry) => !known.has(entry));
    const options = ["--porcelain", "--untracked-files=all", "--ignored=matching", "--no-renames"];
    const lines =
      unknown.length > 0 ? await this.list("status", ...options, ...narrowedTo(unknown.map(withoutSlash))) : [];
    const marked = (mark: string): string[] => lines.flatMap((line) => (line.startsWith(mark) ? line.slice(3) : []));
    const untracked = marked("??");
    return {
      fresh: untracked.filter((path) => !path.endsWith("/")),
      nested: untracked.filter((path) => path.endsWith("/")).map(withoutSlash),
      ignored: [...new Set([...entries.filter((entry) => known.has(entry)), ...marked("!!")])],
    };
  }

  /** `dropped` is what the index holds and a rule now ignores. */
  private async ask(
    earlier: Known | undefined,
  ): Promise<Pick<Known, "head" | "tracked" | "everTracked"> & { dropped: string[] }> {
    const [head, tracked, held] = await Promise.all([
      headOf(this.site.repository),
      trackedButIgnored(this.site),
      this.list("ls-files", "--cached", "--ignored", "--exclude-standard"),
    ]);
    const stays = new Set(tracked);
    const everTracked = [...new Set([...(earlier?.everTracked ?? []), ...tracked])];
    return { head, tracked, everTracked, dropped: held.filter((path) => !stays.has(path)) };
  }

  private async updateIndex(found: Survey, held: ReadonlySet<string>, dropped: readonly string[]): Promise<void> {
    const gone = [...found.absent, ...found.tooLarge, ...found.skipped].filter((path) => held.has(path));
    const update = async (paths: readonly string[], ...options: string[]): Promise<unknown> =>
      paths.length > 0 &&
      this.git(["update-index", ...options, "-z", "--stdin"], { input: asInput(paths), timeoutMs: copyingMs });
    await update([...gone, ...dropped], "--force-remove");
    await update(found.copy, "--add", "--remove", "--replace");
  }

  private async writeTree(last: Known["written"] | undefined): Promise<Known["written"]> {
    const index = join(this.shelf.folder, "index");
    if (last?.stamp === stampOf(index)) return last;
    const tree = lineOf(await this.git(["write-tree"]));
    return { tree, stamp: stampOf(index) };
  }

  private async list(command: string, ...args: string[]): Promise<string[]> {
    const isFirst = !existsSync(join(this.shelf.folder, "index"));
    const options = { env: { GIT_OPTIONAL_LOCKS: "0" }, timeoutMs: isFirst ? this.limit.listingMs : undefined };
    const output = await this.git([command, "-z", ...args], options).catch((error) => {
      throw /did not finish|printed more/.test(error.message) ? this.tooBig("too many files to list") : error;
    });
    return recordsOf(output);
  }

  private tooBig(amount: string): Error {
    return new Error(tooBig(this.site.root, amount));
  }
}

function isRuleFile(path: string): boolean {
  return posix.basename(path) === ".gitignore";
}

function withoutSlash(path: string): string {
  return path.replace(/\/$/, "");
}
