import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { checkGuards } from "../../domain/tasks/guards.ts";
import { renderPrompt } from "../../domain/tasks/placeholders.ts";
import { drain, headless, manualRuns, modified, untracked } from "../support/headless.ts";

async function sent(prompt: string, git = {}) {
  const app = headless({ user: [{ name: "t", prompt }], git });
  await app.run("t");
  return app.agent.prompts[0];
}

describe("finding a task", () => {
  const user = {
    aliases: { " G ": "Second one", gone: "Secnd one" },
    tasks: [
      { name: "secret", prompt: "secret", hidden: true },
      { name: "elsewhere", prompt: "elsewhere", when: { branch: "dev" } },
      { name: "first", prompt: "first", aliases: ["third"] },
      { name: "Second one", prompt: "second" },
      { name: "third", prompt: "third" },
      { name: "list", prompt: "list" },
    ],
  };

  test.each([
    ["2", "second"],
    ["second   ONE", "second"],
    ['"Second one"', "second"],
    ["g", "second"],
    ["THIRD", "first"],
    ["secret", "secret"],
    ["task list", "list"],
    ["task 3", "third"],
  ])("%s", async (typed, prompt) => {
    const app = headless({ user });
    await app.run(typed);
    expect(app.agent.prompts).toEqual([prompt]);
  });

  test.each([
    ["frist", 'There is no task "frist". Did you mean "first"?'],
    ["second", 'Did you mean "Second one"?'],
    ["zzz", 'There is no task "zzz". See /do-always list.'],
    ["5", "There is no task number 5."],
    ["0", "There is no task number 0."],
    ["gone", 'The alias "gone" stands for "Secnd one", which is not a task. Did you mean "Second one"?'],
    ["elsewhere", 'available only on the branch "dev"'],
  ])("%s is refused", async (typed, message) => {
    const app = headless({ user });
    expect(await app.run(typed)).toBe("failed");
    expect(app.lastSaid()).toContain(message);
    expect(app.agent.prompts).toEqual([]);
  });

  test.each([
    ["se", ["Second one"]],
    ["li", ["list", "list-details"]],
    ["task l", ["task list"]],
    ["chain first, s", ["chain first, Second one"]],
    ["first", []],
  ])("%s completes to %j", async (typed, values) => {
    expect((await headless({ user }).tasks.completions(typed)).map(({ value }) => value)).toEqual(values);
  });
});

describe("picking a task", () => {
  test.each([
    [{}, "editor"],
    [{ category: "plan", questionnaire: false }, "agent"],
    [{ category: "Plan", autoRun: false }, "editor"],
    [{ autoRun: true }, "agent"],
    [{ autoRun: true, mode: "fill" }, "editor"],
    [{ autoRun: false, mode: "run" }, "agent"],
  ])("with %j, the prompt goes to the %s", async (fields, place) => {
    const app = headless({ user: [{ name: "t", prompt: "p", ...fields }], mode: "terminal" });
    await app.run("t");
    expect({ editor: app.ui.terminal.editor, agent: app.agent.prompts.join() }).toEqual({
      editor: "",
      agent: "",
      [place]: "p",
    });
  });

  test("while the agent works, it waits and then reads fresh facts", async () => {
    const runs = manualRuns();
    const app = headless({ user: [{ name: "t", prompt: "on {{branch}}" }], script: runs.script });
    app.agent.userSends("hello");
    app.run("t");
    await drain();
    app.git.state.branch = "later";
    await runs.end();
    expect(app.agent.prompts).toEqual(["hello", "on later"]);
  });

  test("while git is slow, that shows, and a second press of the shortcut opens no second selector", async () => {
    const app = headless({ mode: "terminal" });
    const slow = manualRuns();
    let opened = 0;
    app.git.root = slow.script;
    app.ui.terminal.pickTasks = async () => void opened++;
    for (let press = 0; press < 2; press++) await Promise.race([app.run(""), drain()]);
    app.clock.advance(1000);
    expect(app.ui.statuses.get("cadence-git")).toBe("waiting for git");
    await slow.end("/project");
    expect([opened, app.ui.statuses.get("cadence-git")]).toEqual([1, undefined]);
  });

  test("aborting the current run also calls off the waiting task", async () => {
    const runs = manualRuns();
    const app = headless({ script: runs.script });
    app.agent.userSends("hello");
    const outcome = app.run("build");
    await runs.end({ kind: "aborted", reply: "" });
    expect([await outcome, app.lastSaid()]).toEqual(["failed", "⊘ Build cancelled before it was sent"]);
    expect(app.agent.prompts).toEqual(["hello"]);
  });
});

describe("placeholders", () => {
  const all =
    "{{cwd}}|{{date}}|{{ branch }}|{{last_commit}}|{{files_changed}}|{{files_changed_count}}|{{user}}|{{diff_stat}}|{{repo}}|{{staged_files}}|{{unstaged_files}}|{{selected_commits}}|{{constructor}}";

  test("in a repository", async () => {
    const git = {
      commits: [{ hash: "a", subject: "Fix it" }],
      userName: "Test User",
      remoteUrl: "git@example.invalid:team/shop.git",
      changes: [{ path: "a", staged: true, unstaged: false }, modified("b"), modified("c"), untracked("d")],
      lineCounts: [
        { path: "b", added: 1, removed: 0 },
        { path: "c", added: 0, removed: 7 },
        { path: "only touched", added: 0, removed: 0 },
      ],
    };
    expect(await sent(all, git)).toBe(
      "/project|2030-01-15|main|Fix it|a, b, c, d|4|Test User|2 files changed, 1 insertion(+), 7 deletions(-)|shop|a|b\nc|none|{{constructor}}",
    );
  });

  test("outside a repository", async () => {
    expect(await sent(all, { root: undefined })).toBe(
      "/project|2030-01-15|unknown|unknown|none|0|unknown|none|project|none|none|none|{{constructor}}",
    );
  });

  test("long lists are capped, and say how much is left out", async () => {
    const changes = Array.from({ length: 60 }, (_, index) => modified(`f${index}`));
    expect(await sent("{{files_changed}}", { changes })).toMatch(/^f0, .*f19, and 40 more$/);
    expect(await sent("{{unstaged_files}}", { changes })).toMatch(/\nf49\nand 10 more$/);
  });

  test.each([
    "https://u:secret@example.invalid/a/shop.git/",
    "https://example.invalid/shop?token=x/y",
    "C:\\code\\shop\\.git",
  ])("the repository of %s is shop", async (remoteUrl) => expect(await sent("{{repo}}", { remoteUrl })).toBe("shop"));

  test("escape codes from git become visible text", async () => {
    expect(await sent("{{last_commit}}", { commits: [{ hash: "a", subject: "\x1b[2Jhi\x9b" }] })).toBe("␛[2Jhi\uFFFD");
  });

  test("a value is never expanded again", () => {
    const subject = fc.string({ unit: fc.constantFrom("$&", "$1", "$'", "{{branch}}", "{{", "}}", "a", "界") });
    fc.assert(
      fc.property(subject, (lastSubject) => {
        expect(renderPrompt("<{{last_commit}}> {{branch}}", { lastSubject, branch: "main" })).toBe(
          `<${lastSubject}> main`,
        );
      }),
      { seed: 1 },
    );
  });

  test("a failing git is not passed off as a clean tree", async () => {
    const app = headless({
      user: [
        { name: "t", prompt: "{{files_changed}}" },
        { name: "g", prompt: "p", requireDirty: true },
      ],
    });
    app.git.changes = () => Promise.reject(new Error("git status failed: bad index"));
    await app.run("t");
    await app.run("g");
    expect(app.agent.prompts).toEqual(["unknown"]);
    expect(app.said("warning")).toMatch(/bad index[\s\S]*git could not list the changed files/);
  });
});

describe("conditions and guards", () => {
  const git = { remoteUrl: "https://example.invalid/shop.git", changes: [untracked("src/a.test.ts")] };

  test.each([
    [{ when: "git" }, "done"],
    [{ when: "!git" }, "failed"],
    [{ when: { git: true, branch: "main", repo: "shop", file: "src" } }, "done"],
    [{ when: { git: true, file: "missing" } }, "failed"],
    [{ when: { branch: "Main" } }, "failed"],
    [{ when: { repo: "other" } }, "failed"],
    [{ requireDirty: true, guards: [{ type: "requireBranch", value: "main" }] }, "done"],
    [{ requireDirty: true, guards: [{ type: "requireBranch", value: "dev" }] }, "failed"],
    [{ guards: [{ type: "requireRepo", value: "shop" }] }, "done"],
    [{ guards: [{ type: "requireRepo", value: "project" }] }, "failed"],
    [{ guards: [{ type: "requireFilePattern", value: "**/*.test.ts" }] }, "done"],
    [{ guards: [{ type: "requireFilePattern", value: "*.test.ts" }] }, "failed"],
  ])("%j: %s", async (fields, outcome) => {
    const app = headless({
      user: [{ name: "t", prompt: "p", ...fields }],
      git,
      files: { "/project/src/a.test.ts": "" },
    });
    expect(await app.run("t")).toBe(outcome);
    expect(app.agent.prompts).toHaveLength(outcome === "done" ? 1 : 0);
  });

  const matches = (value: string, path: string) =>
    !checkGuards(
      { name: "t", guards: [{ type: "requireFilePattern", value }] },
      { root: "/", changes: [untracked(path)] },
    );

  test.each([
    ["**/*.ts", "a.ts", true],
    ["src/**.ts", "src/a/b/c.ts", true],
    ["src/**.ts", "src/c.ts", true],
    ["**.md", "docs/a.md", true],
    ["src/*", "src/a/b", false],
    ["*", ".env", true],
    ["a?c", "a/c", false],
    ["app/[id]/*.tsx", "app/[id]/page.tsx", true],
    ["app/[id]/*.tsx", "app/i/page.tsx", false],
    ["*.{js,ts}", "a.js", false],
    ["!a", "b", false],
  ])("%s against %s is %s", (glob, path, expected) => expect(matches(glob, path)).toBe(expected));

  test("characters other than * and ? are literal", () => {
    const name = fc
      .string({ unit: fc.constantFrom(..."a.+^$()[]{}|!@,-\"' 界"), minLength: 1 })
      .map((text) => `x${text}`);
    fc.assert(
      fc.property(name, name, (glob, other) => {
        expect(matches(`*/${glob}`, `dir/${glob}`)).toBe(true);
        expect(matches(`*/${glob}`, `dir/${other}`)).toBe(glob === other);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
