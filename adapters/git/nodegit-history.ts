import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import type * as NodeGit from "nodegit";
import { shellQuoted } from "../../domain/checks/shell-quoted.ts";
import type { Commit } from "../../domain/commits.ts";
import type { CommitRange, GitHistory } from "../../ports/git.ts";
import { NodegitNotAdded } from "./fallback-history.ts";
import { branchName, mainRemote } from "./refs.ts";

type Library = Pick<typeof NodeGit, "Oid" | "Reference" | "Repository">;

/** Missing from nodegit's published types. */
interface PlainWalk {
  commitWalk(count: number, options: { returnPlainObjects: true }): Promise<PlainCommit[]>;
}

interface PlainCommit {
  readonly sha: string;
  readonly message: string;
  readonly author: { readonly name: string };
  readonly committer: { readonly date: number };
  readonly parents: readonly string[];
}

/** The version in package.json. */
const version = "0.28.0-alpha.36";
const notFound = -3;
const unbornBranch = -9;
const honourGitEnvironment = 16;

/** Rejects where nodegit is not built, and where libgit2 cannot read the repository as git would. */
export class NodegitHistory implements GitHistory {
  private library: Promise<Library> | undefined;

  constructor(private readonly cwd: string) {}

  branch(): Promise<string | undefined> {
    return this.inRepository(async (repository, { Reference }) => {
      const head = await Reference.lookup(repository, "HEAD");
      return head.isSymbolic() ? branchName(head.symbolicTarget()) : undefined;
    });
  }

  async commits({ from, count }: CommitRange): Promise<readonly Commit[]> {
    const commits = await this.inRepository(async (repository, { Oid }) => {
      if (existsSync(join(repository.commondir(), "refs/replace"))) {
        throw new Error("nodegit ignores replaced commits.");
      }
      const head = from ? undefined : await repository.head().catch(unless(unbornBranch));
      // Unsorted, which is git's own order: any sorting makes libgit2 walk the whole history first.
      const walk = repository.createRevWalk() as NodeGit.Revwalk & PlainWalk;
      for (const start of head ? [head.target()] : (from ?? []).map(Oid.fromString)) walk.push(start);
      return (await walk.commitWalk(count, { returnPlainObjects: true })).map(toCommit);
    });
    return commits ?? [];
  }

  async describe(): Promise<string> {
    await this.commits({ count: 1 });
    return "nodegit, which is built for this Node and can read what is here";
  }

  remoteUrl(): Promise<string | undefined> {
    return this.inRepository(async (repository) => {
      const names = await repository.getRemoteNames();
      // Of a remote's URLs git takes the first and libgit2 the last, and nodegit cannot list them.
      const urls = readFileSync(join(repository.commondir(), "config"), "utf8").match(/^\s*url\s*=/gim) ?? [];
      if (urls.length > names.length) throw new Error("nodegit may misread a remote with several URLs.");
      const name = mainRemote(names);
      return name === undefined ? undefined : (await repository.getRemote(name)).url();
    });
  }

  /** The repository is opened for each question, so that no answer is stale. */
  private async inRepository<Value>(
    ask: (repository: NodeGit.Repository, library: Library) => Promise<Value>,
  ): Promise<Value | undefined> {
    if (process.env.GIT_DIR) throw new Error("nodegit does not follow GIT_DIR.");
    this.library ??= import("nodegit").then((module) => module.default, addedByUser);
    const library = await this.library;
    const repository = await library.Repository.openExt(this.cwd, honourGitEnvironment, "").catch(unless(notFound));
    return repository && ask(repository, library);
  }
}

/** The user adds nodegit outside the package's folder, which each `pi update` empties. */
function addedByUser(): Library {
  const prefix = join(homedir(), ".pi", "nodegit");
  const folder = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "nodegit");
  try {
    return createRequire(join(folder, "package.json"))(folder);
  } catch {
    const command = `npm install -g --prefix ${shellQuoted(prefix)} --allow-scripts=nodegit nodegit@${version}`;
    if (existsSync(folder)) throw new Error(`it is not built for this Node. Delete ${prefix}, and run: ${command}`);
    throw new NodegitNotAdded(
      `For a faster commit browser you can add the optional nodegit, which takes five to ten minutes: ${command}`,
    );
  }
}

function toCommit({ sha, message, author, committer, parents }: PlainCommit): Commit {
  // As git does it: the first paragraph, on one line.
  const [paragraph = ""] = message.replace(/^\s*\n/, "").split(/\n\s*\n/, 1);
  const subject = paragraph.trimEnd().replace(/\s*\n/g, " ");
  if ((subject + author.name).includes("\uFFFD")) throw new Error("nodegit reads only UTF-8 commit messages.");
  return { hash: sha, subject, author: author.name, at: committer.date, parents };
}

function unless(code: number): (error: { errno?: number }) => undefined {
  return (error) => {
    if (error.errno !== code) throw error;
    return undefined;
  };
}
