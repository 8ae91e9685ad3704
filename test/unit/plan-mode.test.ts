import { describe, expect, test } from "@jest/globals";
import { projectFolderName } from "../../domain/plans/names.ts";
import { endsWithQuestion, isOnlyQuestion } from "../../domain/turns/question.ts";
import { drain, headless, manualRuns, planConfigFile } from "../support/headless.ts";

const folder = "/agent/plans/--project";
const draft = "# Move to $& {planContent}\n\n### Step 1: Add it\n";
const mayCall = async (app, tool = "write", input = {}) =>
  (await app.conversation.beforeToolCall({ tool, input })) === undefined;

/** Planning, with a first plan saved. The agent answers with `replies`, then with "Done.". */
async function withPlan(replies = [], options = {}) {
  const answers = [draft, ...replies];
  const script = (prompt, run) => {
    const answer = answers.shift() ?? "Done.";
    return typeof answer === "function" ? answer(prompt, run) : answer;
  };
  const app = headless({ mode: "terminal", script, ...options });
  await app.plan.command("");
  await app.planit("write");
  const { path } = app.planMode.state;
  return {
    ...app,
    path,
    backups: () => [...app.files.texts].flatMap(([name, text]) => (name.includes(".bak-") ? text : [])),
  };
}

describe("the gate", () => {
  test.each([
    ["read", {}, true],
    ["todo", {}, true],
    ["bash", { command: "git log | head" }, true],
    ["bash", { command: "ls > out" }, false],
    ["bash", { command: ["ls"] }, false],
    ["write", {}, false],
    ["mcp__files__save", {}, false],
    ["codemode", {}, false],
  ])("while planning, %s %j is %s", async (tool, input, expected) => {
    const app = headless();
    expect(await mayCall(app, tool, input)).toBe(true);
    await app.plan.command("");
    expect(await mayCall(app, tool, input)).toBe(expected);
  });

  test("follows the config, and falls back to the defaults when that breaks", async () => {
    const app = headless({
      plan: { allowedTools: ["bash", "mine", "edit"], blockedTools: ["Todo", "edit"], allowedCommands: ["npm test"] },
    });
    await app.plan.command("");
    const verdicts = async () =>
      Promise.all(
        [["mine"], ["todo"], ["edit"], ["bash", { command: "npm test" }]].map((call) => mayCall(app, ...call)),
      );
    expect(await verdicts()).toEqual([true, false, false, true]);
    await app.files.write(planConfigFile, '{"allowedTools": ["edit"');
    expect(await verdicts()).toEqual([false, true, false, false]);
    expect(app.said("warning")).toContain(`${planConfigFile} cannot be read: line 1`);
  });

  test("an error of ours blocks the call", async () => {
    const app = headless();
    app.session.read = () => JSON.parse("{");
    expect(await mayCall(app, "read")).toBe(false);
  });

  test("follows the branch through a restart and a move, and a damaged last entry means planning", async () => {
    const app = headless();
    const toIdle = app.session.bookmark();
    await app.plan.command("");
    const toPlanning = app.session.bookmark();
    expect(await mayCall(app.restart())).toBe(false);
    toIdle();
    expect(await mayCall(app)).toBe(true);
    toPlanning();
    expect(await mayCall(app)).toBe(false);
    await app.planit("exit");
    app.session.append("planit", { v: 2, phase: "idle" });
    expect(await mayCall(app.restart())).toBe(false);
  });

  test("holds for a read-only task's run alone, also when the user sends it from the editor", async () => {
    const allowed = [];
    const script = async (_prompt, run) => String(allowed.push(!(await run.permit("edit", {}))));
    const user = [
      { name: "sent", prompt: "p", readOnly: true, autoRun: true },
      { name: "filled", prompt: "p", readOnly: true },
    ];
    const app = headless({ user, script, mode: "terminal" });
    await app.run("sent");
    await app.agent.userSends("mine");
    app.run("filled");
    await drain();
    app.agent.interrupt();
    await app.agent.userSends("p, edited");
    await app.agent.userSends("mine");
    expect(allowed).toEqual([false, true, false, true]);
  });

  test("a task with an invalid readOnly is refused, and so is a chain while planning", async () => {
    const app = headless({
      user: [
        { name: "a", prompt: "p", readOnly: "yes" },
        { name: "b", prompt: "p" },
      ],
    });
    expect(await app.run("a")).toBe("failed");
    await app.plan.command("");
    expect([await app.run("chain b"), await app.run("b"), app.agent.prompts]).toEqual(["failed", "done", ["p"]]);
  });
});

describe("/planit", () => {
  test.each([
    ["write a parser", ["write a parser"]],
    ["Exit", []],
  ])("%s sends %j", async (typed, prompts) => {
    const app = headless();
    await app.plan.command("");
    await app.plan.command(typed);
    expect([app.agent.prompts, app.planMode.state.phase]).toEqual([prompts, prompts.length > 0 ? "planning" : "idle"]);
  });

  test.each(["write", "build", "finish", "replan", "review", "undo", "resume", "delete"])(
    ":%s with nothing to act on says what to do",
    async (action) => {
      const app = headless({ mode: "terminal" });
      expect([await app.planit(action), app.lastSaid()]).toEqual(["failed", expect.stringContaining("/planit")]);
    },
  );

  test("shows the phase and the plan's title", async () => {
    const app = await withPlan();
    await drain();
    expect([app.ui.statuses.get("planit"), app.ui.widgets.get("planit")]).toEqual([
      "plan mode",
      ["Planning, read-only · Move to $& {planContent}"],
    ]);
    await app.planit("exit");
    await drain();
    expect([app.ui.statuses.get("planit"), app.ui.widgets.size]).toEqual([undefined, 0]);
  });
});

describe("writing", () => {
  test("titles in any script, and rounds in one second, give distinct files", async () => {
    const app = headless({ script: () => draft });
    for (const title of ["", "", "認証", "../Вход!", "two words"]) {
      await app.plan.command("");
      await app.planit("write", title);
      await app.planit("exit");
    }
    expect([...app.files.texts]).toEqual(
      ["plan", "plan-2", "認証", "вход", "plan-3"].map((slug) => [`${folder}/${slug}-2030-01-15T14-32-00.md`, draft]),
    );
    expect(app.agent.prompts.at(-1)).toContain("two words");
  });

  test.each([
    [{ kind: "aborted", reply: "# Half" }, "aborted"],
    [{ kind: "failed", reply: "# Half", reason: "the reply was cut off" }, "cut off"],
    ["Which database do you use?", "question"],
    [" ", "empty"],
  ])("%j saves nothing, and says so", async (reply, why) => {
    const app = await withPlan([reply]);
    expect([await app.planit("write"), app.planText(), app.backups()]).toEqual(["failed", draft, []]);
    expect(app.lastSaid()).toMatch(new RegExp(`^Nothing was saved.*${why}`));
  });

  test("an overwrite shows its diff, can be declined, and keeps a backup", async () => {
    const app = await withPlan(["# New", "# New"]);
    app.ui.dialogs.confirms = () => false;
    await app.planit("write");
    expect([app.planText(), app.ui.dialogs.asked[0]]).toEqual([
      draft,
      expect.stringMatching(/-### Step 1: Add it\n\+# New$/),
    ]);
    app.ui.dialogs.confirms = () => true;
    await app.planit("write");
    expect([app.planText(), app.backups()]).toEqual(["# New", [draft]]);
  });

  test("the model is told once that a declined draft is not the plan, after a restart too", async () => {
    const app = await withPlan(["# Another way\n"]);
    app.ui.dialogs.confirms = () => false;
    await app.planit("write");
    const { agent } = app.restart();
    for (const message of ["one", "two"]) await agent.userSends(message);
    expect(agent.briefings).toEqual([expect.stringContaining("you last wrote was not saved"), undefined]);
  });

  test("edits made elsewhere, during the run or the dialog too, reach the model and are not overwritten", async () => {
    const editing = (text, answer) => () => app.files.write(app.path, text).then(() => answer);
    const app = await withPlan([editing("second edit", "# Stale"), "# Stale too", "# Merged"]);
    await app.files.write(app.path, "first edit");
    app.ui.dialogs.confirms = () => {
      app.ui.dialogs.confirms = () => true;
      return editing("third edit", true)();
    };
    await app.planit("write");
    expect(app.agent.prompts.slice(1).map((prompt) => prompt.match(/\w+ edit\b/)[0])).toEqual([
      "first edit",
      "second edit",
      "third edit",
    ]);
    expect([app.planText(), app.backups()]).toEqual(["# Merged", ["third edit"]]);
  });

  test("a failing write costs none of ten backups", async () => {
    const app = await withPlan(Array.from({ length: 11 }, (_, n) => `# Version ${n}`));
    for (let n = 0; n < 10; n++) await app.planit("write");
    const before = app.backups();
    app.files.update = () => Promise.reject(new Error("disk full"));
    expect([await app.planit("write"), before.length, app.backups()]).toEqual(["failed", 10, before]);
  });

  test("of two sessions that save at the same moment, the second merges", async () => {
    const app = await withPlan(["# Mine", (prompt) => `# Merged${prompt.includes("# Theirs") ? " with theirs" : ""}`]);
    const create = app.files.create.bind(app.files);
    app.files.create = (path, text) => {
      if (text === draft) app.files.texts.set(app.path, "# Theirs");
      return create(path, text);
    };
    await app.planit("write");
    expect([app.planText(), app.backups()]).toEqual(["# Merged with theirs", ["# Theirs"]]);
  });

  test("the ten newest backups are kept, and undo walks back through them without losing any", async () => {
    const app = await withPlan(
      Array.from({ length: 12 }, (_, n) => `# v${n + 1}`),
      { plan: { previewDiff: false } },
    );
    for (let n = 0; n < 12; n++) await app.planit("write");
    const seen = [];
    for (let n = 0; n < 11; n++) seen.push(await app.planit("undo").then(app.planText));
    expect(seen.join("")).toBe([11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 12].map((n) => `# v${n}`).join(""));
    expect(app.ui.dialogs.asked).toEqual(Array(11).fill(expect.stringMatching(/and no code\.\n@@.*\n-# v\d+\n\+# v/)));
  });

  test("an answer to a message that the user sent meanwhile is not saved as the plan", async () => {
    const app = await withPlan([() => app.agent.userJoins() ?? "We use Node 20."]);
    expect([await app.planit("write"), app.planText()]).toEqual(["failed", draft]);
  });

  test("a compaction during the write brings the saved plan back", async () => {
    let briefing: string;
    const compacting = async () => {
      app.session.compact();
      briefing = (await app.conversation.briefing()).text;
      return draft;
    };
    const app = await withPlan([compacting]);
    await app.planit("write");
    expect(briefing).toContain(draft);
  });

  test("a failing write says so, and the file stays", async () => {
    const app = await withPlan(["# New"]);
    app.files.update = () => Promise.reject(new Error("disk full"));
    expect([await app.planit("write"), app.planText(), app.backups(), app.lastSaid()]).toEqual([
      "failed",
      draft,
      [],
      expect.stringContaining("disk full"),
    ]);
  });
});

describe("plan files", () => {
  test("review keeps a backup, and the model gets the edit once", async () => {
    const app = await withPlan();
    app.ui.terminal.editFile = (path) => app.files.write(path, "# Edited");
    await app.agent.userSends("before");
    await app.planit("review");
    for (const prompt of ["after", "again"]) await app.agent.userSends(prompt);
    expect(app.agent.briefings.slice(1)).toEqual([
      undefined,
      expect.stringContaining("<plan>\n# Edited\n</plan>"),
      undefined,
    ]);
    expect(app.backups()).toEqual([draft]);
  });

  test("a deleted file stops a build, and undo brings it back", async () => {
    const app = await withPlan();
    await app.files.remove(app.path);
    expect([await app.planit("build", "auto"), app.lastSaid()]).toEqual([
      "failed",
      expect.stringContaining("/planit:undo"),
    ]);
    await app.planit("undo");
    expect(app.planText()).toBe(draft);
  });

  test.each([
    ["terminal", true, 0],
    ["terminal", false, 2],
    ["print", true, 2],
  ])("discard in %s mode, confirming %s, leaves %d files", async (mode, confirms, count) => {
    const app = await withPlan(["# New"], { mode });
    await app.planit("write");
    if (app.ui.dialogs) app.ui.dialogs.confirms = () => confirms;
    await app.planit("discard");
    expect([app.files.texts.size, app.planMode.state.phase]).toEqual([count, "idle"]);
  });

  test("pi-planit's files are listed newest first, from every place, and one can be resumed or deleted", async () => {
    const files = {
      [`${folder}/old-2025-01-01T00-00-00.md`]: "No heading",
      [`${folder}/old-2025-01-01T00-00-00.md.bak-17`]: "backup",
      "/project/.pi/plans/flat.md": "```sh\n# comment\n```\n# Flat",
      "/project/.pi/plans/--project/nested.md": "# Nested",
    };
    const app = headless({ files, mode: "rpc" });
    app.ui.dialogs.chooses = (options) => {
      expect(options).toEqual(["Nested (nested.md)", "Flat (flat.md)", "old (old-2025-01-01T00-00-00.md)"]);
      return 1;
    };
    await app.planit("resume");
    await app.planit("delete", "old");
    expect([app.planMode.state.path, app.files.texts.size]).toEqual(["/project/.pi/plans/flat.md", 2]);
  });

  test("pi-planit's session entries open as they are", async () => {
    const app = headless({ files: { "/plan.md": "# On disk" } });
    app.session.append("planit", {
      phase: "building",
      planFilePath: "/plan.md",
      planContent: "# Stale",
      restoredTools: ["read", "write"],
    });
    await app.agent.userSends("go on");
    expect([app.agent.briefings[0], app.planMode.toolsTakenByPlanit()]).toEqual([
      expect.stringContaining("# On disk"),
      ["write"],
    ]);
  });

  test.each([
    ["/a/b", "--a--b"],
    ["/a:b\\c", "--a:b\\c"],
    ["C:\\a\\b", "C----a--b"],
    [`/${"界".repeat(100)}`, expect.stringMatching(/^界{50}-[0-9a-f]{8}$/)],
  ])("the folder of %s", (cwd, name) => expect(projectFolderName(cwd)).toEqual(name));
});

describe("the briefing", () => {
  test("has the exact plan once, again once after a compaction, and ends it after finish", async () => {
    const app = await withPlan();
    await app.planit("build", "manual");
    const next = () => app.agent.userSends("hi").then(() => app.agent.briefings.at(-1));
    expect([await next(), await next()]).toEqual([expect.stringContaining(`<plan>\n${draft}\n</plan>`), undefined]);
    app.session.compact();
    expect([await next(), await next()]).toEqual([expect.stringContaining(`<plan>\n${draft}\n</plan>`), undefined]);
    await app.planit("finish");
    app.session.compact();
    expect([await next(), await next()]).toEqual([expect.stringContaining("no longer applies"), undefined]);
  });

  test("uses custom templates and manualBuildPause, with one warning for a missing one", async () => {
    const files = {
      "/home/prompts/building-manual.md": "Mine: {planFilePath} {planContent}",
      "/home/prompts/writing.md": "Write it.",
    };
    const app = await withPlan([], {
      files,
      plan: { systemPromptDir: "~/prompts", manualBuildPause: "Wait for me.", avoidPlanDuplication: true },
    });
    await app.agent.userSends("more");
    app.ui.dialogs.chooses = (options) => options.indexOf("Build it as it was saved");
    await app.planit("build", "manual");
    await app.agent.userSends("go");
    expect([app.agent.prompts[0], app.agent.briefings.at(-1)]).toEqual([
      "Write it.",
      expect.stringContaining(`Mine: ${app.path} ${draft}\n\nWait for me.`),
    ]);
    expect(app.said("warning")).toBe(
      "/home/prompts/planning.md is missing or empty, so the bundled planning.md is used.",
    );
  });

  test("a change of phase during a run counts from the next tool call", async () => {
    const runs = manualRuns();
    const app = headless({ script: runs.script });
    app.agent.userSends("work");
    await app.plan.command("");
    expect(await mayCall(app)).toBe(false);
    await runs.end();
  });
});

test.each([
  ["Which one?", true, true],
  ["Before I write it:\n\n1. Which database?\n2. Do you need SSO?", true, true],
  ["Which do you prefer?\n- Postgres\n- SQLite", true, true],
  ["Should I keep the old API? Let me know.", true, true],
  ["どちらにしますか？", true, true],
  ["# Plan\n\n1. Add it\n\n**Shall I start?**", true, false],
  ["# Plan\n\nAdd a cache.\n\n## Open questions\n- How large?", true, false],
  ["Should I run this?\n\n```sh\nrm -rf build\n```", true, true],
  ["Do you want A or B?\n\n**Option A:** drop it.\n\nI'd recommend A.\n\n---", true, true],
  ["A few things:\n1. **Database**: which one? It affects the migration.", true, true],
  ["Is it before or after tax? The ticket says after.", true, true],
  ["I cannot go on. Please specify the columns.", true, true],
  ['The dialog now reads "Are you sure?"', false, false],
  ["Checked:\n- Is order kept? Yes.", false, false],
  ['Is the button meant to say "Save" or "Submit?"', true, true],
  ["I updated your call sites.", false, false],
  ["The form now shows Please select a file when empty.", false, false],
  ["# Plan\n\n1. Please provide for retries.\n2. Add tests.", true, false],
  ["The pattern is now `colou?r?`", false, false],
  ["Why did it fail? The path was wrong.\n\nIt is fixed now.", false, false],
  ["Done. Let me know if you need more.", false, false],
])("%j ends with a question: %s; is only one: %s", (reply, ends, isOnly) => {
  expect([endsWithQuestion(reply), isOnlyQuestion(reply)]).toEqual([ends, isOnly]);
});
