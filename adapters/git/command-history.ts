import type { Commit } from "../../domain/workspace/facts.ts";
import type { GitHistory } from "../../ports/git.ts";
import type { Git } from "./git-command.ts";
import { branchName, mainRemote } from "./refs.ts";

export class CommandHistory implements GitHistory {
  constructor(private readonly git: Git) {}

  async branch(): Promise<string | undefined> {
    return branchName(await this.git("symbolic-ref", "--quiet", "HEAD"));
  }

  async lastCommit(): Promise<Commit | undefined> {
    const options = ["--no-show-signature", "--encoding=UTF-8", "--format=%H%x00%s", "--ignore-missing"];
    const [hash, subject = ""] = (await this.git("log", "-1", ...options, "HEAD", "--"))?.split("\0") ?? [];
    return hash ? { hash, subject } : undefined;
  }

  async remoteUrl(): Promise<string | undefined> {
    const remotes = [...((await this.git("remote", "--verbose")) ?? "").matchAll(/^(.+?)\t(.+) \(fetch\)/gm)];
    const main = mainRemote(remotes.map(([, name = ""]) => name));
    return remotes.find(([, name]) => name === main)?.[2];
  }
}
