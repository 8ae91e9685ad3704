import { resolve } from "node:path";
import type { Commit } from "../../domain/commits.ts";
import type { CommitRange, GitHistory } from "../../ports/git.ts";
import { textOf } from "../checkpoints/disk.ts";
import type { Git } from "./git-command.ts";
import { branchName, mainRemote } from "./refs.ts";

export class CommandHistory implements GitHistory {
  private lastBranch: string | undefined;
  private headFile: string | undefined;

  constructor(
    private readonly cwd: string,
    private readonly git: Git,
  ) {}

  /** A job asks at every step, and starting a process takes Pi longer than all the rest of a step's work. */
  async branch(): Promise<string | undefined> {
    if (!(await this.isStillOnLastBranch())) {
      this.lastBranch = branchName(await this.git("symbolic-ref", "--quiet", "HEAD"));
    }
    return this.lastBranch;
  }

  async commits({ from = ["HEAD"], count }: CommitRange): Promise<readonly Commit[]> {
    const options = [
      "--no-show-signature",
      "--encoding=UTF-8",
      "--format=%H%n%P%n%ct%n%an%n%s",
      "-z",
      "--ignore-missing",
    ];
    const log = (await this.git("log", `--max-count=${count}`, ...options, ...from, "--")) ?? "";
    return log.split("\0").flatMap((record) => {
      const [hash, parents, seconds, author = "", subject = ""] = record.split("\n");
      return hash
        ? { hash, subject, author, at: Number(seconds) * 1000, parents: parents ? parents.split(" ") : [] }
        : [];
    });
  }

  async describe(): Promise<string> {
    return "the git command";
  }

  async remoteUrl(): Promise<string | undefined> {
    const remotes = [...((await this.git("remote", "--verbose")) ?? "").matchAll(/^(.+?)\t(.+) \(fetch\)/gm)];
    const main = mainRemote(remotes.map(([, name = ""]) => name));
    return remotes.find(([, name]) => name === main)?.[2];
  }

  private async isStillOnLastBranch(): Promise<boolean> {
    if (this.lastBranch === undefined) return false;
    this.headFile ??= await this.git("rev-parse", "--git-path", "HEAD");
    return textOf(resolve(this.cwd, this.headFile ?? "")) === `ref: refs/heads/${this.lastBranch}\n`;
  }
}
