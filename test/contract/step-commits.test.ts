import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { GitStepCommits } from "../../adapters/checkpoints/git-step-commits.ts";
import { MemoryStepCommits } from "../../adapters/memory/memory-step-commits.ts";
import { inMemory, onDisk, repositoryWith } from "../support/checkpoints.ts";
import { cleanUp, commit, git, initRepository, scratchFolder } from "../support/scratch.ts";

afterEach(cleanUp);

const files = { "a.txt": "a\n", "b.txt": "b\n", "lib/c.txt": "c\n" };
const committed = { kind: "committed", hash: expect.stringMatching(/^[\da-f]{40,}$/) };
const refused = (text: string) => ({ kind: "refused", reason: expect.stringContaining(text) });

/** Each step starts where the last one ended, as in a build. */
function jobIn(world, commits) {
  const ids = [];
  const prepare = async (work, title = "A step") => {
    if (ids.length === 0) ids.push(await world.take());
    const { from, to } = await world.step(work, ids.at(-1));
    ids.push(to);
    return { from, to, jobStart: ids[0], title };
  };
  return { ...world, commits, prepare, run: async (work, title?) => commits.commit(await prepare(work, title)) };
}

function withGit(cwd = repositoryWith(files)) {
  const world = onDisk(cwd);
  const hook = (name: string, script: string) => {
    world.edit({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(cwd, ".git/hooks", name), 0o755);
  };
  const newCommit = (hash: string) => ({
    title: git(cwd, "log", "-1", "--format=%B", hash),
    paths: git(cwd, "show", "--format=", "--name-only", "--no-renames", hash).split("\n"),
  });
  return {
    ...jobIn(world, new GitStepCommits(world.project, world.runner)),
    hook,
    git: (...args: string[]) => git(cwd, ...args),
    status: () => git(cwd, "status", "--porcelain"),
    failHook: (output: string) => hook("pre-commit", output && `echo '${output}'; exit 1`),
    userEdits: world.edit,
    log: () => git(cwd, "rev-list", "--reverse", "--min-parents=1", "HEAD").split("\n").filter(Boolean).map(newCommit),
  };
}

function withMemory() {
  const world = inMemory(files);
  const commits = new MemoryStepCommits(world.checkpoints);
  return {
    ...jobIn(world, commits),
    failHook: (output: string) => Object.assign(commits, { hookFailure: output || undefined }),
    userEdits(edits) {
      world.edit(edits);
      for (const path of Object.keys(edits)) commits.uncommitted.add(path);
    },
    log: () => commits.commits.map(({ title, paths }) => ({ title, paths })),
  };
}

describe.each([
  ["in memory", withMemory],
  ["with git", () => withGit()],
])("step commits %s", (_name, create) => {
  test("each step is one commit of its own changes, and a second call makes no other", async () => {
    const job = create();
    job.userEdits({ "b.txt": "mine\n" });
    const step = await job.prepare({ "a.txt": "1\n", "lib/c.txt": null, "*.txt": "new" }, "# --amend $(id)\n`x`");
    const outcome = await job.commits.commit(step);
    expect(outcome).toEqual(committed);
    expect(await job.commits.commit(step)).toEqual(outcome);
    expect(await job.run({})).toEqual({ kind: "nothing" });
    expect(await job.run({ "a.txt": "2\n" }, " ")).toEqual(committed);
    expect(job.log()).toEqual([
      { title: "# --amend $(id) `x`", paths: ["*.txt", "a.txt", "lib/c.txt"] },
      { title: "Complete a step", paths: ["a.txt"] },
    ]);
  });

  test("a step that repeats an earlier one gets a commit of its own", async () => {
    const job = create();
    for (const text of ["1\n", "a\n", "1\n"]) await job.run({ "a.txt": text });
    expect(job.log()).toHaveLength(3);
  });

  test.each([
    ["an edit", { "a.txt": "mine\n" }, { "a.txt": "mine\nmore\n" }],
    ["an edit that the step undid", { "a.txt": "mine\n" }, { "a.txt": "a\n" }],
    ["a deletion", { "a.txt": null }, { "a.txt": "back\n" }],
    ["a new file", { "new.txt": "mine\n" }, { "new.txt": "more\n" }],
  ])("the user's uncommitted work is refused: %s", async (_kind, mine, step) => {
    const job = create();
    job.userEdits(mine);
    const outcome = await job.run({ ...step, "b.txt": "new\n" });
    expect(outcome).toEqual(refused(`changed ${Object.keys(mine)}, which held uncommitted work of yours`));
    expect(job.log()).toEqual([]);
  });

  test("a failing hook refuses, and its step is not swept into a later commit", async () => {
    const job = create();
    job.failHook("lint says no");
    expect(await job.run({ "a.txt": "1\n" })).toEqual(refused("lint says no"));
    job.failHook("");
    expect(await job.run({ "a.txt": "1\n2\n" })).toEqual(refused("a.txt, where there are other uncommitted changes"));
    expect(await job.run({ "b.txt": "3\n" })).toEqual(committed);
    expect(job.log()).toEqual([{ title: "A step", paths: ["b.txt"] }]);
  });

  test("a pruned checkpoint is a refusal", async () => {
    const job = create();
    const step = await job.prepare({ "a.txt": "1\n" });
    job.pruneAll();
    expect(await job.commits.commit(step)).toEqual(refused("no longer kept"));
  });
});

describe("step commits and the user's git", () => {
  test("staged and unstaged work stays as it was, whether or not the hook passes", async () => {
    const job = withGit();
    job.edit({ "b.txt": "staged\n", planned: "p" });
    job.git("add", "b.txt");
    job.git("add", "--intent-to-add", "planned");
    job.edit({ "b.txt": "unstaged\n", loose: "" });
    const before = job.status();
    job.failHook("no");
    const step = await job.prepare({ new: "n" });
    await job.commits.commit(step);
    expect(job.status()).toBe(`${before}\n?? new`);
    job.failHook("");
    expect(await job.commits.commit(step)).toEqual(committed);
    expect(job.status()).toBe(before);
    expect(job.git("show", ":b.txt")).toBe("staged");
  });

  test("work that is only in the index is not overwritten", async () => {
    const job = withGit();
    job.edit({ "a.txt": "staged\n" });
    job.git("add", "a.txt");
    job.edit({ "a.txt": "a\n" });
    expect(await job.run({ "a.txt": "1\n" })).toEqual(refused("a.txt"));
    expect(job.git("show", ":a.txt")).toBe("staged");
  });

  test("an edit made after the step is not committed with it", async () => {
    const job = withGit();
    const step = await job.prepare({ "a.txt": "1\n" });
    job.edit({ "a.txt": "1\nmine\n" });
    expect(await job.commits.commit(step)).toEqual(refused("other uncommitted changes"));
  });

  test("only what the model has not committed itself is committed", async () => {
    const job = withGit();
    expect(await job.run(() => commit(job.cwd, "All", { "a.txt": "1\n" }))).toEqual({ kind: "nothing" });
    await job.run(() => {
      commit(job.cwd, "Part", { "a.txt": "2\n", "b.txt": "2\n" });
      job.edit({ "a.txt": "3\n", new: "n" });
      job.git("add", "new");
    });
    expect(job.log().map(({ paths }) => paths)).toEqual([["a.txt"], ["a.txt", "b.txt"], ["a.txt", "new"]]);
    expect(job.status()).toBe("");
  });

  test("once the user has committed their own work, steps in that file are committed", async () => {
    const job = withGit();
    job.edit({ "a.txt": "mine\n" });
    await job.run({ "a.txt": "mine\n1\n" });
    commit(job.cwd, "By hand");
    expect(await job.run({ "a.txt": "mine\n2\n" })).toEqual(committed);
  });

  test("hooks may reformat files and reword the message", async () => {
    const job = withGit();
    job.hook("pre-commit", "echo formatted >> a.txt; git add '*a.txt'");
    job.hook("commit-msg", 'echo "Reworded" > "$1"');
    for (const text of ["1\n", "2\n"]) expect(await job.run({ "a.txt": text })).toEqual(committed);
    expect(job.git("show", "--format=%s", "HEAD")).toMatch(/^Reworded.*\+2\n formatted$/s);
    expect(job.status()).toBe("");
  });

  test("line-ending rules and filters apply, and make no clean file look edited", async () => {
    const cwd = repositoryWith({ ".gitattributes": "*.txt text\n*.up filter=up\n" });
    git(cwd, "config", "filter.up.clean", "tr a-z A-Z");
    commit(cwd, "Second", { "a.txt": "a\r\n", "b.up": "b\n" });
    const job = withGit(cwd);
    expect(await job.run({ "a.txt": "a\r\nb\r\n", "b.up": "c\n" })).toEqual(committed);
    expect(job.git("show", "HEAD:a.txt", "HEAD:b.up")).toBe("a\nb\nC");
  });

  test.each(["pre-commit", "post-commit"])("killed in %s, a second call ends with one commit", async (name) => {
    const job = withGit();
    const step = await job.prepare({ "a.txt": "1\n", new: "n" });
    job.hook(name, 'kill -KILL "$PPID"');
    let isDead = false;
    const run = async (command) => {
      if (isDead) throw new Error("dead");
      isDead = command.args.includes("commit");
      return job.runner.run(command);
    };
    await new GitStepCommits(job.project, { run }).commit(step);
    job.hook(name, "");
    expect(await job.commits.commit(step)).toEqual({ kind: "committed", hash: job.git("rev-parse", "HEAD") });
    expect(job.log()).toHaveLength(1);
    expect(job.status()).toBe("");
  });

  test("a first commit, a sparse checkout, a split index and a linked worktree", async () => {
    const [sparse, split, main] = [1, 2, 3].map(() => repositoryWith(files));
    git(sparse, "sparse-checkout", "set", "--sparse-index", "none");
    git(split, "update-index", "--split-index");
    git(main, "worktree", "add", "linked");
    for (const cwd of [initRepository(scratchFolder()), sparse, split, join(main, "linked")]) {
      const job = withGit(cwd);
      const names = readdirSync(cwd);
      expect(await job.run({ "a.txt": "1\n" })).toEqual(committed);
      expect(job.git("show", "--format=", "--name-only")).toBe("a.txt");
      expect(job.status()).toBe("");
      expect(existsSync(join(cwd, "lib"))).toBe(names.includes("lib"));
    }
  });

  test("a merge under way and a plain folder are refused", async () => {
    const job = withGit();
    job.edit({ ".git/MERGE_HEAD": job.git("rev-parse", "HEAD") });
    expect(await job.run({ "a.txt": "1\n" })).toEqual(refused("a merge is under way"));
    expect(await withGit(scratchFolder()).run({ a: "" })).toEqual(refused('Run "git init"'));
  });
});
