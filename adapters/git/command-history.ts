import type { Commit } from "../../domain/commits.ts";
import type { CommitRange, GitHistory } from "../../ports/git.ts";
import type { Git } from "./git-command.ts";
import { branchName, mainRemote } from "./refs.ts";

export class CommandHistory implements GitHistory {
  constructor(private readonly git: Git) {}

  async branch(): Promise<string | undefined> {
    return branchName(await this.git("symbolic-ref", "--quiet", "HEAD"));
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
}
