import { describe, expect, test } from "@jest/globals";
import { drain, headless, manualRuns, modified, untracked } from "../support/headless.ts";

const user = {
  tasks: [
    { name: "one", prompt: "1 on {{branch}}", autoRun: true, aliases: ["first"] },
    { name: "two words", prompt: "2 on {{branch}}" },
    { name: "dirty", prompt: "3", requireDirty: true },
    { name: "browse", prompt: "4", browser: "commits" },
    ...[..."abcdefghi"].map((name) => ({ name, prompt: name, autoRun: true })),
  ],
  chains: { Ship: ["first", "two words"], broken: ["one", "tow words"] },
};
const reportPath = "/project/do-always-report-tasks-2030-01-15-1432.md";

function withManualRuns(options = {}) {
  const runs = manualRuns();
  const app = headless({ user, script: runs.script, ...options });
  return { ...app, end: runs.end, widget: () => app.ui.widgets.get("do-always") };
}

describe("starting", () => {
  test.each(["ship", "one, two words", 'one "two words"', "1,2,"])("chain %s", async (typed) => {
    const app = headless({ user });
    expect(await app.run(`chain ${typed}`)).toBe("done");
    expect(app.agent.prompts).toEqual(["1 on main", "2 on main"]);
  });

  test("the project wins for each chain name", async () => {
    const app = headless({ user, project: { chains: { ship: ["b"] } }, settings: { defaultProjectTrust: "always" } });
    await app.run("chain ship");
    await app.run("chain");
    expect(app.agent.prompts).toEqual(["b"]);
    expect(app.lastSaid()).toContain("ship: b\n  broken: one → tow words");
  });

  test.each([
    ["shpi", 'There is no saved chain "shpi". Did you mean "Ship"?'],
    [",", 'There is no saved chain ","'],
    ["broken", 'There is no task "tow words". Did you mean "two words"?'],
    ["one, dirty", 'The chain did not start. "dirty" is blocked: it needs changed files'],
    ["one, browse", '"browse" cannot be a step'],
    ["a b c d e f g h i", "at most 8 tasks"],
  ])("chain %s sends nothing", async (typed, message) => {
    const app = headless({ user });
    expect(await app.run(`chain ${typed}`)).toBe("failed");
    expect(app.lastSaid()).toContain(message);
    expect([app.agent.prompts, app.reports(), [...app.ui.widgets]]).toEqual([[], [], []]);
  });

  test("a second chain is refused while one runs", async () => {
    const app = withManualRuns();
    app.run("chain a, b");
    expect(await app.run("chain c, d")).toBe("failed");
    await app.end();
    expect(app.agent.prompts).toEqual(["a", "b"]);
  });
});

describe("running", () => {
  test("the widget follows the steps, the report grows, and placeholders stay as at the start", async () => {
    const app = withManualRuns({ mode: "terminal" });
    const outcome = app.run("chain ship");
    await drain();
    expect(app.widget()).toEqual(["⛓ do-always (1/2)", "▶ one", "○ two words"]);
    await app.conversation.beforeToolCall({ tool: "bash", input: { command: "git switch -c moved" } });
    app.git.state.branch = "moved";
    app.clock.advance(4000);
    await app.end("First result");
    expect(app.widget()).toEqual(["⛓ do-always (2/2)", "✓ one", "▶ two words"]);
    expect(app.reports()[0][1]).toMatch(/## 1\. one\n\nOutcome: completed in 4\.0s\n\nFirst result\n$/);
    app.clock.advance(65_000);
    await app.end("Second result");

    expect([await outcome, app.widget(), app.agent.prompts[1]]).toEqual(["done", undefined, "2 on main"]);
    expect(app.lastSaid()).toBe(
      `Chain completed: 2/2 steps.\n✓ 1. one (4.0s, $0.00)\n✓ 2. two words (1m 5s, $0.00)\nSpent: 1m 9s, 0 requests, 0 tokens, $0.00.\nReport: ${reportPath}`,
    );
    expect(app.reports()[0][1]).toMatch(
      /completed in 1m 5s\n\nSecond result\n\n## Summary\n[\s\S]*Spent: 1m 9s, .*\n$/,
    );
    expect(app.ui.terminal.documents).toEqual([app.reports()[0][1]]);
  });

  test.each([
    [{ kind: "aborted", reply: "" }, "⊘ b", "aborted after"],
    [{ kind: "failed", reply: "", reason: "400 bad" }, "✗ b", "400 bad"],
    [{ kind: "never-started", reason: "No key." }, "✗ b", "failed to start: No key."],
  ])("%j stops it, and leaves a trace until the next prompt", async (answer, marked, told) => {
    const app = withManualRuns({ mode: "terminal" });
    const outcome = app.run("chain a, b, c");
    await app.end();
    await app.end(answer);
    expect([await outcome, app.agent.prompts, app.ui.terminal.documents]).toEqual(["failed", ["a", "b"], []]);
    expect(app.widget()).toEqual(["⛓ do-always (2/3)", "✓ a", marked, "○ c"]);
    expect(app.lastSaid()).toContain(told);
    expect(app.reports()[0][1]).toContain("○ 3. c");
    app.agent.userSends("hello");
    await drain();
    expect(app.widget()).toBeUndefined();
  });

  test("a guard that no longer holds skips its step and stops", async () => {
    const app = withManualRuns({ git: { changes: [modified("x")] } });
    app.run("chain a, dirty, b");
    await drain();
    app.git.state.changes = [untracked("sub/do-always-report-tasks-2030-01-15-1432.md")];
    await app.end();
    expect(app.widget()).toEqual(["⛓ do-always (2/3)", "✓ a", "– dirty", "○ b"]);
    expect(app.agent.prompts).toEqual(["a"]);
  });

  test("a task that the user picks meanwhile goes before the next step", async () => {
    const app = withManualRuns();
    app.run("chain a, b");
    await drain();
    app.run("c");
    await app.end();
    await app.end();
    expect(app.agent.prompts).toEqual(["a", "c", "b"]);
  });

  test("a prompt that the user gets in between two steps is not taken for a step, and guards are read after it", async () => {
    const app = withManualRuns({ git: { changes: [modified("x")] } });
    app.run("chain a, dirty");
    await drain();
    app.git.changes = async () => {
      app.git.changes = async () => [];
      app.agent.userSends("commit it");
      return [modified("x")];
    };
    await app.end();
    app.files.texts.set("/project/CHANGES", "Committed");
    await app.end("Committed");
    expect(app.agent.prompts).toEqual(["a", "commit it"]);
    expect(app.widget()).toContain("– dirty");
  });
});

describe("a first step that fills the editor", () => {
  test("waits for the user's run, then goes on by itself", async () => {
    const app = withManualRuns({ mode: "terminal" });
    app.run("chain two words, a");
    await drain();
    expect([app.ui.terminal.editor, app.agent.prompts]).toEqual(["2 on main", []]);
    app.agent.userSends("2 on main, edited");
    await app.end();
    expect(app.agent.prompts).toEqual(["2 on main, edited", "a"]);
  });

  test("is cancelled when the user clears the editor", async () => {
    const app = withManualRuns({ mode: "terminal" });
    const outcome = app.run("chain two words, a");
    await drain();
    app.ui.terminal.clearEditor();
    expect(await outcome).toBe("failed");
    app.agent.userSends("something else");
    await app.end();
    expect(app.agent.prompts).toEqual(["something else"]);
  });
});

describe("the report file", () => {
  test("never overwrites another", async () => {
    const app = headless({ user, files: { [reportPath]: "older" } });
    await app.run("chain a");
    await app.run("chain b");
    expect(app.reports().map(([path]) => path.slice(-9))).toEqual(["5-1432.md", "1432-2.md", "1432-3.md"]);
    expect(app.files.texts.get(reportPath)).toBe("older");
  });

  test.each([
    ["it is switched off", { project: { report: false } }, 0],
    ["the first step fails with no text", { script: () => ({ kind: "failed", reply: "", reason: "x" }) }, 0],
    ["the first step is aborted after some text", { script: () => ({ kind: "aborted", reply: "Half" }) }, 1],
  ])("when %s", async (_case, options, count) => {
    const app = headless({ user, ...options });
    await app.run("chain a, b");
    expect(app.reports()).toHaveLength(count);
  });

  test("is kept outside the project if git cannot be made to ignore it", async () => {
    const app = withManualRuns();
    app.git.exclude = () => Promise.reject(new Error("read-only"));
    app.run("chain a, b");
    await app.end("First");
    expect(app.reports()).toEqual([[expect.stringMatching(/^\/agent\//), expect.stringContaining("First")]]);
    await app.end();
    expect(app.said("warning")).toContain("add do-always-report-tasks-* to .gitignore");
  });

  test("is written again, whole, if a step deletes it", async () => {
    const app = withManualRuns();
    app.run("chain a, b");
    await app.end("First");
    await app.files.remove(reportPath);
    await app.end("Second");
    expect(app.files.texts.get(reportPath)).toMatch(/First[\s\S]*Second/);
  });

  test("a failing write is a warning, and the chain goes on", async () => {
    const app = headless({ user });
    app.files.create = () => Promise.reject(new Error("disk full"));
    expect(await app.run("chain a, b")).toBe("done");
    expect(app.said("warning")).toContain("The report could not be saved: disk full");
    expect(app.lastSaid()).toMatch(/^Chain completed: 2\/2 steps\.(?![\s\S]*Report:)/);
  });
});

describe("resuming", () => {
  const failsOnB = (prompt) => (prompt === "b" ? { kind: "failed", reply: "", reason: "x" } : "Done.");

  test("runs the stored step, though an alias now has its name, and outlasts a chain that was never sent", async () => {
    const app = headless({ user, script: failsOnB, mode: "terminal" });
    await app.run("chain a, b");
    app.run("chain two words, c");
    await drain()
      .then(() => app.agent.interrupt())
      .then(drain);
    const later = app.restart({ project: { aliases: { b: "i" } } });
    await later.conversation.opened();
    expect(later.lastSaid()).toContain("stopped at step 2/2, b");
    await later.run("resume");
    expect(later.agent.prompts).toEqual([expect.stringMatching(/^The task below was interrupted.*\n\nb$/)]);
  });

  test("is not possible on a branch that the user moved to meanwhile", async () => {
    const app = withManualRuns();
    const toStart = app.session.bookmark();
    app.run("chain a, b");
    await app.end();
    toStart();
    await app.end({ kind: "aborted", reply: "" });
    expect([await app.run("resume"), app.agent.prompts]).toEqual(["failed", ["a", "b"]]);
  });
});
