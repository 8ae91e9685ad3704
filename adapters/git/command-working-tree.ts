import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Change, LineCount } from "../../domain/workspace/facts.ts";
import type { GitWorkingTree } from "../../ports/git.ts";
import type { Git } from "./git-command.ts";

export class CommandWorkingTree implements GitWorkingTree {
  private knownRoot: string | undefined;

  constructor(
    private readonly cwd: string,
    private readonly git: Git,
  ) {}

  /** Remembered for as long as its .git is there, so that opening the selector starts no process. */
  async root(): Promise<string | undefined> {
    if (this.knownRoot === undefined || !existsSync(join(this.knownRoot, ".git"))) {
      this.knownRoot = await this.git("rev-parse", "--show-toplevel");
    }
    return this.knownRoot;
  }

  async userName(): Promise<string | undefined> {
    return (await this.git("config", "user.name")) || undefined;
  }

  async changes(): Promise<readonly Change[]> {
    const status = (await this.git("status", "--porcelain", "-z", "--untracked-files=all")) ?? "";
    const records = status.split("\0").values();
    const changes = new Map<string, Change>();
    for (const record of records) {
      const [code, path] = [record.slice(0, 2), record.slice(3)];
      // A rename or copy is followed by the old path.
      if (/[RC]/.test(code)) records.next();
      // A file dropped from the index but kept on disk is listed again, as untracked.
      if (path === "" || changes.has(path)) continue;
      const isConflict = /U|AA|DD/.test(code);
      changes.set(path, { path, staged: !isConflict && /^[^ ?]/.test(code), unstaged: /[^ ?]$/.test(code) });
    }
    return [...changes.values()];
  }

  async lineCounts(): Promise<readonly LineCount[]> {
    // Not `git diff`: it takes the index lock even when told to take no optional locks.
    const numstat = (await this.git("diff-files", "--numstat", "-z")) ?? "";
    return [...numstat.matchAll(/(\S+?)\t(\S+?)\t([^\0]+)\0/g)].map(([, added, removed, path = ""]) => ({
      path,
      added: Number(added) || 0,
      removed: Number(removed) || 0,
    }));
  }

  async exclude(pattern: string): Promise<void> {
    const location = await this.git("rev-parse", "--git-path", "info/exclude");
    if (location === undefined) return;
    const file = resolve(this.cwd, location);
    // Synchronous, to leave another process next to no time to add the same line.
    const lines = existsSync(file) ? readFileSync(file, "utf8").split(/\r?\n/) : [""];
    if (lines.includes(pattern)) return;
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, `${lines.at(-1) === "" ? "" : "\n"}${pattern}\n`);
  }

  async ignores(path: string): Promise<boolean> {
    return (await this.git("check-ignore", "--quiet", "--", path)) !== undefined;
  }
}
