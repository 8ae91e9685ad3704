import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { CommandHistory } from "../../adapters/git/command-history.ts";
import { CommandWorkingTree } from "../../adapters/git/command-working-tree.ts";
import { withFallback } from "../../adapters/git/fallback-history.ts";
import { gitIn } from "../../adapters/git/git-command.ts";
import { NodegitHistory } from "../../adapters/git/nodegit-history.ts";
import { MemoryGit } from "../../adapters/memory/memory-git.ts";
import { ProcessRunner } from "../../adapters/process/process-runner.ts";
import { CommitLog } from "../../application/tasks/commit-log.ts";
import { renderPrompt } from "../../domain/tasks/placeholders.ts";
import { hasNodegit } from "../support/nodegit.ts";
import { cleanUp, commit, git, initRepository, scratchFolder, writeFiles } from "../support/scratch.ts";

afterEach(cleanUp);

const processRunner = new ProcessRunner();

function repository(...options: string[]) {
  const folder = initRepository(scratchFolder(), ...options);
  commit(folder, "First\nwrapped 主題 $&\n\nBody", {
    "a.txt": "a\n",
    "b.bin": "\0\0",
    "src/b.txt": "b\n",
    "lib/c.txt": "c\n",
  });
  git(folder, "remote", "add", "backup", "https://example.invalid/backup.git");
  git(folder, "remote", "add", "origin", "https://example.invalid/shop.git");
  return folder;
}

/** A repository after `change`, which may return another folder to work in. */
const after =
  (change: (folder: string) => unknown, ...options: string[]) =>
  () => {
    const folder = repository(...options);
    const other = change(folder);
    return typeof other === "string" && other.startsWith(folder) ? other : folder;
  };

const situations = {
  "no repository": scratchFolder,
  "no commit yet": () => {
    const folder = initRepository(scratchFolder());
    writeFiles(folder, { "staged.txt": "s", "new/untracked.txt": "u" });
    git(folder, "add", "staged.txt");
    return folder;
  },
  "a detached HEAD": after((folder) => git(folder, "checkout", "--detach")),
  "a subfolder": after((folder) => {
    writeFiles(folder, { "a.txt": "changed\n", "src/new.txt": "n" });
    return join(folder, "src");
  }),
  "a linked worktree": after((folder) => {
    git(folder, "worktree", "add", "-b", "feature/側", "linked");
    commit(join(folder, "linked"), "On the side");
    return join(folder, "linked");
  }),
  "a sparse checkout": after((folder) => git(folder, "sparse-checkout", "set", "--sparse-index", "src")),
  "a rename": after((folder) => {
    git(folder, "mv", "a.txt", "renamed.txt");
    writeFiles(folder, { "renamed.txt": "a\nmore\n" });
  }),
  "a merge conflict": after((folder) => {
    git(folder, "checkout", "-b", "other");
    commit(folder, "Theirs", { "a.txt": "theirs\n" });
    git(folder, "checkout", "main");
    commit(folder, "Ours", { "a.txt": "ours\n" });
    expect(() => git(folder, "merge", "other")).toThrow();
  }),
  "paths with spaces and CJK": after((folder) => {
    commit(folder, "More", { "two words/設計 書.md": "1\n" });
    writeFiles(folder, { "two words/設計 書.md": "2\n3\n", 'a -> "b".txt': "" });
    return join(folder, "two words");
  }),
  "a deleted file, a touched binary and no origin": after((folder) => {
    rmSync(join(folder, "a.txt"));
    utimesSync(join(folder, "b.bin"), 1, 1);
    git(folder, "remote", "rename", "origin", "upstream");
  }),
  "merges, empty commits and odd subjects": after((folder) => {
    git(folder, "checkout", "-b", "side");
    commit(folder, "\x1b[31mred\x1b[0m 赤");
    git(folder, "commit", "--allow-empty", "--allow-empty-message", "--message", "");
    git(folder, "checkout", "main");
    commit(folder, "On main");
    git(folder, "merge", "--no-ff", "side");
  }),
  "a shallow clone": after((folder) => {
    for (const subject of ["Second", "Third"]) commit(folder, subject);
    git(folder, "clone", "--depth=2", `file://${folder}`, "shallow");
    return join(folder, "shallow");
  }),
  "a remote with two URLs": after((folder) =>
    git(folder, "remote", "set-url", "--add", "origin", "https://example.invalid/mirror.git"),
  ),
  "a replaced commit": after((folder) => {
    commit(folder, "Second");
    git(folder, "replace", "--graft", "HEAD");
    git(folder, "pack-refs", "--all");
  }),
  "SHA-256": after((folder) => writeFiles(folder, { "a.txt": "" }), "--object-format=sha256"),
};

/** Git's own answers, by other commands than the adapters use. */
function truthAbout(cwd: string) {
  const ask = (...args: string[]) => {
    try {
      return git(cwd, ...args) || undefined;
    } catch {
      return undefined;
    }
  };
  const root = ask("rev-parse", "--show-toplevel");
  const paths = (...args: string[]) =>
    [
      ...new Set(
        (root &&
          ask("-C", root, ...args, "-z")
            ?.split("\0")
            .filter(Boolean)) ||
          [],
      ),
    ].sort();
  const commits = (ask("rev-list", "HEAD")?.split("\n") ?? []).map((hash) => {
    const show = (format: string) => ask("show", "--no-patch", `--format=${format}`, hash) ?? "";
    return {
      hash,
      subject: show("%s"),
      author: show("%an"),
      at: Number(show("%ct")) * 1000,
      parents: show("%P").split(" ").filter(Boolean),
    };
  });
  const [staged, unstaged] = [
    paths("diff", "--name-only", "--cached", "--diff-filter=u"),
    paths("diff", "--name-only"),
  ];
  return {
    history: {
      branch: ask("branch", "--show-current"),
      commits,
      fromOldest: commits.filter(({ parents }) => parents.length === 0),
      remoteUrl: ask("remote", "get-url", "origin") ?? ask("remote", "get-url", "backup"),
    },
    tree: {
      root,
      staged,
      unstaged,
      changed: [
        ...staged,
        ...unstaged.filter((path) => !staged.includes(path)),
        ...paths("ls-files", "--others"),
      ].sort(),
      diffStat: (root && ask("diff", "--shortstat")?.trim()) ?? "none",
    },
  };
}

const askHistory = async (history) => ({
  branch: await history.branch(),
  commits: await history.commits({ count: 50 }),
  fromOldest: await history
    .commits({ count: 50 })
    .then((all) =>
      all.length > 0 ? history.commits({ from: [all.find(({ parents }) => parents.length === 0).hash], count: 2 }) : [],
    ),
  remoteUrl: await history.remoteUrl(),
});
const commandHistory = (cwd: string, runner = processRunner) => new CommandHistory(cwd, gitIn(cwd, runner));
const workingTree = (cwd: string, runner = processRunner) => new CommandWorkingTree(cwd, gitIn(cwd, runner));
const withoutGit = { run: (command) => processRunner.run({ ...command, env: { PATH: "/nowhere" } }) };
const nodegitTest = hasNodegit ? test : test.skip;

describe.each(Object.entries(situations))("with %s", (name, build) => {
  test("the git command gives git's history", async () => {
    const cwd = build();
    expect(await askHistory(commandHistory(cwd))).toEqual(truthAbout(cwd).history);
  });

  nodegitTest("nodegit gives git's history, or hands over to the command", async () => {
    const cwd = build();
    const nodegit = new NodegitHistory(cwd);
    const handsOver = ["SHA-256", "a remote with two URLs", "a replaced commit"].includes(name);
    if (handsOver) await expect(askHistory(nodegit)).rejects.toThrow();
    const history = handsOver ? withFallback(nodegit, commandHistory(cwd)) : nodegit;
    expect(await askHistory(history)).toEqual(truthAbout(cwd).history);
  });

  test("the working tree is as git sees it", async () => {
    const cwd = build();
    const tree = workingTree(cwd);
    const changes = await tree.changes();
    const paths = (belongs) =>
      changes
        .filter(belongs)
        .map(({ path }) => path)
        .sort();
    expect({
      root: await tree.root(),
      staged: paths(({ staged }) => staged),
      unstaged: paths(({ unstaged }) => unstaged),
      changed: paths(() => true),
      diffStat: renderPrompt("{{diff_stat}}", { changes, lineCounts: await tree.lineCounts() }),
    }).toEqual(truthAbout(cwd).tree);
  });
});

describe.each([
  ["the git command", commandHistory, test],
  ["nodegit", (cwd) => new NodegitHistory(cwd), nodegitTest],
])("%s", (_name, open, check) => {
  check("pages through merges and wrong clocks to every commit, once", async () => {
    const cwd = initRepository(scratchFolder());
    const commits = Array.from({ length: 400 }, (_, n) => {
      const parents = [n > 1 && `from :${n - 1}`, n > 20 && n % 7 === 0 && `merge :${n}`].filter(Boolean);
      const time = 1_500_000_000 + n * 60 - (n % 13 === 0 ? 90_000 : 0);
      return [
        `commit refs/heads/${n % 2 ? "main" : "side"}`,
        `mark :${n + 1}`,
        `committer T <t@example.invalid> ${time} +0000`,
        "data 1",
        "x",
        ...parents,
        "",
      ].join("\n");
    });
    execFileSync("git", ["fast-import", "--quiet"], { cwd, input: commits.join("\n") });
    const log = new CommitLog(open(cwd), systemClock);
    const seen = [];
    for (let index = 0, hasMore = true; hasMore; index++) {
      const page = await new Promise((resolve) => log.watch("", index, (shown) => shown.isSearching || resolve(shown)));
      seen.push(...page.commits.map(({ hash }) => hash));
      hasMore = page.hasMore;
    }
    expect(seen.sort()).toEqual(git(cwd, "rev-list", "HEAD").split("\n").sort());
  });
});

describe("with no git", () => {
  test("the command adapters name the cause", async () => {
    const cwd = repository();
    await expect(commandHistory(cwd, withoutGit).branch()).rejects.toThrow("git is not installed");
    await expect(workingTree(cwd, withoutGit).changes()).rejects.toThrow("git is not installed");
  });

  nodegitTest("nodegit still reads the history", async () => {
    const cwd = repository();
    const history = withFallback(new NodegitHistory(cwd), commandHistory(cwd, withoutGit));
    expect(await askHistory(history)).toEqual(truthAbout(cwd).history);
    expect(await history.commits({ count: 10_000 })).toEqual(truthAbout(cwd).history.commits);
  });
});

test("the branch is asked of git again only once it has changed", async () => {
  const cwd = repository();
  const asked = [];
  const counting = { run: (command) => asked.push(command.args[0]) && processRunner.run(command) };
  mkdirSync(join(cwd, "deep"), { recursive: true });
  const history = commandHistory(join(cwd, "deep"), counting);
  for (let time = 0; time < 4; time++) expect(await history.branch()).toBe("main");
  expect(asked).toEqual(["symbolic-ref", "rev-parse"]);
  git(cwd, "switch", "--create", "main-2");
  expect(await history.branch()).toBe("main-2");
  git(cwd, "switch", "--detach");
  expect(await history.branch()).toBeUndefined();
});

test("a project folder that is gone is not taken for a missing git", async () => {
  await expect(workingTree(join(scratchFolder(), "gone")).root()).rejects.toThrow(/gone is gone/);
});

test.each(["yes", "yes >&2"])("a program that prints without end (%s) is ended at the limit", async (script) => {
  const result = await processRunner.run({ program: "sh", args: ["-c", script], cwd: ".", timeoutMs: 20_000 });
  expect(result).toEqual({ kind: "unfinished", reason: "printed more than 256 MB" });
});

test("a failed read of the history is shown, and not repeated unasked", async () => {
  let reads = 0;
  const history = { commits: () => Promise.reject(new Error(`read ${++reads} failed`)) };
  const log = new CommitLog(history, { after: (_milliseconds, action) => action() });
  const page = await new Promise((resolve) => log.watch("", 0, (shown) => shown.isSearching || resolve(shown)));
  expect([page.problem, reads]).toEqual(["read 1 failed", 1]);
});

test("reading the working tree leaves the index alone", async () => {
  const cwd = repository();
  utimesSync(join(cwd, "a.txt"), 1, 1);
  const indexFile = () => statSync(join(cwd, ".git/index")).ino;
  const before = indexFile();
  await workingTree(cwd).changes();
  await workingTree(cwd).lineCounts();
  expect(indexFile()).toBe(before);
});

test("the root follows a repository's creation and removal", async () => {
  const cwd = scratchFolder();
  const tree = workingTree(cwd);
  expect(await tree.root()).toBeUndefined();
  initRepository(cwd);
  expect(await tree.root()).toBe(cwd);
  rmSync(join(cwd, ".git"), { recursive: true });
  expect(await tree.root()).toBeUndefined();
});

test.each([
  ["git", () => workingTree(repository())],
  ["git in a linked worktree", () => workingTree(situations["a linked worktree"]())],
  ["git in a subfolder", () => workingTree(situations["a subfolder"]())],
  ["memory", () => new MemoryGit({ root: "/project" })],
])("%s ignores what was excluded, and nothing else", async (_name, open) => {
  const tree = open();
  expect(await tree.ignores("report-1.md")).toBe(false);
  await tree.exclude("report-*");
  expect([await tree.ignores("report-1.md"), await tree.ignores("other.md")]).toEqual([true, false]);
});

test("excluding keeps the user's lines and adds ours once", async () => {
  const cwd = repository();
  mkdirSync(join(cwd, ".git/info"), { recursive: true });
  writeFiles(cwd, { ".git/info/exclude": "mine" });
  await workingTree(cwd).exclude("report-*");
  await workingTree(cwd).exclude("report-*");
  expect(readFileSync(join(cwd, ".git/info/exclude"), "utf8")).toBe("mine\nreport-*\n");
});
