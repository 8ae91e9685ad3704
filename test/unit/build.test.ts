import { describe, expect, test } from "@jest/globals";
import { parseBuildRequest } from "../../domain/plans/build-request.ts";
import { drain, headless, manualRuns, modified, projectFile } from "../support/headless.ts";
import { eventually } from "../support/scratch.ts";

const planPath = "/agent/plans/--project/plan.md";
const planOf = (...steps: string[]) =>
  `# Shop\n\n${steps.map((step, index) => `### Step ${index + 1}: ${step}\nDetails.\n`).join("\n")}`;
const [pass, fail] = [
  { code: 0, output: "" },
  { code: 1, output: "1 test failed" },
];

/** Planning on a saved plan. Unless told otherwise, the agent completes one step a turn. */
async function ready(plan = planOf("a", "b", "c"), { act, results = [], ...options } = {}) {
  const completeOne = () => {
    const [todo] = app.openTodos();
    if (todo) app.files.texts.set(`/project/${todo.id}.txt`, "Work\n");
    return todo && app.todos.tool({ action: "complete", id: todo.id });
  };
  const script = (prompt, run) => {
    run.spend({ input: 100, cost: 0.5 });
    return act ? act(app, completeOne, prompt) : (completeOne() && "Done.") || "Done.";
  };
  const app = headless({ script, shell: () => results.shift() ?? pass, files: { [planPath]: plan }, ...options });
  await app.planit("resume", "1");
  return app;
}

test.each([
  ["", { check: undefined }],
  ['AUTO --check "npm test && echo \\"ok\\""', { how: "auto", check: 'npm test && echo "ok"' }],
  ["--check='grep \"a b\" f' manual", { how: "manual", check: 'grep "a b" f' }],
  ["--check make test", { check: "make test" }],
  ['--check ""', { kind: "refused" }],
  ['--check "npm test', { kind: "refused" }],
  ["--check", { kind: "refused" }],
  ["quick", { kind: "refused" }],
])("/planit:build %s", (typed, request) => expect(parseBuildRequest(typed)).toMatchObject(request));

describe("an automatic build", () => {
  test("shows its steps, goes through them, repairs its check, and sums up", async () => {
    const app = await ready(undefined, { mode: "rpc", results: [fail], plan: { check: "npm test {{branch}}" } });
    expect(await app.planit("build")).toBe("done");
    const ids = [...app.todos.list.byId.keys()];
    expect(app.ui.dialogs.asked[0]).toContain("Check: npm test {{branch}}\n3 steps found:\n  Step 1: a");
    expect(app.agent.prompts.map((prompt) => ids.filter((id) => prompt.includes(id)).length)).toEqual([3, 2, 1, 0]);
    expect(app.agent.prompts[3]).toMatch(/exit code 1[\s\S]*npm test \{\{branch\}\}[\s\S]*1 test failed/);
    expect(app.lastSaid()).toMatch(
      /The build is done\.\n(✓ Step.*\n.*\.txt \+1 -0 \(new\)\n){3}Check: .*\n {2}failed with exit code 1.*\n {2}passed.*\nSpent: 0\.0s, 4 requests, 400 tokens, \$2\.00/,
    );
    expect(app.agent.briefings.slice(1)).toEqual([undefined, undefined, undefined]);
    await drain();
    expect(app.ui.statuses.get("planit")).toBe("built");
    expect(app.ui.widgets.get("planit")).toEqual(["Build done · 3/3 · 0.0s · $2.00 · Shop"]);
  });

  test.each([
    [{}, 3],
    [{ retries: 0 }, 1],
  ])("with %j a check that keeps failing runs %d times, and the build fails", async (plan, runs) => {
    const app = await ready(planOf("a"), { plan, results: Array(9).fill(fail) });
    expect([await app.planit("build", '--check "x"'), app.commands.scripts.length]).toEqual(["failed", runs]);
    expect(app.lastSaid()).toMatch(/^The build failed[\s\S]*1 test failed/);
  });

  test.each([{ check: ["npm", "test"] }, { check: "" }, "{ broken", { buildModel: "nope" }])(
    "is refused under the config %j",
    async (plan) => {
      const app = await ready(undefined, { plan });
      expect([await app.planit("build", "auto"), app.agent.prompts, app.planMode.state.phase]).toEqual([
        "failed",
        [],
        "planning",
      ]);
    },
  );

  test("closing an original step is free of maxTurns, but closing a later one is not", async () => {
    const settings = { piAutoprompt: { maxTurns: 2 } };
    const long = await ready(planOf(..."abcdef"), { settings });
    expect(await long.planit("build")).toBe("done");
    const act = (app, completeOne) => app.todos.tool({ action: "create", text: "more" }) && completeOne() && "Done.";
    const endless = await ready(planOf("a"), { settings, act });
    expect([await endless.planit("build"), endless.agent.prompts.length]).toEqual(["failed", 3]);
    expect(endless.lastSaid()).toMatch(
      /paused at 3\/4: the limit of 2 automatic turns.*\nSpent: 0\.0s, 3 requests, 300 tokens, \$1\.50/,
    );
  });

  test.each([
    ["no progress", () => "Thinking.", 4],
    ["asked you", () => "Which way?", 1],
    ["aborted", () => ({ kind: "aborted", reply: "" }), 1],
    ["failed", () => ({ kind: "failed", reply: "", reason: "x" }), 1],
  ])("pauses: %s", async (reason, act, turns) => {
    const app = await ready(undefined, { act });
    expect([await app.planit("build"), app.agent.prompts.length]).toEqual(["failed", turns]);
    expect(app.lastSaid()).toMatch(new RegExp(`paused at 0/3.*${reason}`));
  });

  test("editing an already modified file is progress", async () => {
    const act = (app) => app.files.write("/project/a", String(app.agent.prompts.length)).then(() => "Edited.");
    const app = await ready(undefined, { act, git: { changes: [modified("a")] } });
    await app.planit("build");
    expect([app.agent.prompts.length, app.lastSaid()]).toEqual([11, expect.stringContaining("maxTurns")]);
  });

  test("after a restart nothing runs until asked, and then it goes on with its check", async () => {
    const app = await ready(undefined, { act: (_app, completeOne) => completeOne() && "Go on?" });
    await app.planit("build", '--check "mine"');
    const later = app.restart({
      mode: "rpc",
      script: () => later.todos.tool({ action: "complete", id: later.openTodos()[0].id }).text,
    });
    await later.conversation.opened();
    await drain();
    expect([later.agent.prompts, later.ui.widgets.get("planit")]).toEqual([
      [],
      ["Build paused · 1/3 · 0.0s · $0.50 · /cadence go · Shop", "✓ Step 1: a", "▶ Step 2: b", "○ Step 3: c"],
    ]);
    expect([
      await later.planit("build"),
      later.todos.list.byId.size,
      later.commands.scripts,
      later.ui.dialogs.asked,
    ]).toEqual(["done", 3, ["mine"], []]);
  });

  test("after a replan, finished steps stay, renumbered ones match, and dropped ones are cancelled", async () => {
    const app = await ready(undefined, { act: (_app, completeOne) => completeOne() && "Go on?" });
    await app.planit("build");
    await app.planit("replan");
    await app.files.write(planPath, planOf("new", "A", "c"));
    await app.planit("build", "manual");
    expect([...app.todos.list.byId.values()].map(({ text, status }) => `${text} ${status}`)).toEqual([
      "Step 1: a completed",
      "Step 2: b cancelled",
      "Step 3: c open",
      "Step 1: new open",
    ]);
    await app.planit("finish");
    expect(app.openTodos()).toEqual([]);
  });

  test("where the steps are unclear, the model makes the todos", async () => {
    const act = (app, completeOne, prompt) => {
      if (prompt.includes("First create a todo")) {
        for (const text of ["x", "y"]) app.todos.tool({ action: "create", text });
      } else {
        completeOne();
      }
      return "Done.";
    };
    const app = await ready("Just do it.", { act, settings: { piAutoprompt: { maxTurns: 1 } } });
    expect([await app.planit("build"), app.agent.prompts.length]).toEqual(["done", 3]);
  });

  test.each([
    ["Which database?", "asked you"],
    ["I would rather not.", "made no todos"],
  ])("is not done when the model meets an unclear plan with %j", async (reply, reason) => {
    const app = await ready("Just do it.", { act: () => reply });
    expect([await app.planit("build"), app.lastSaid()]).toEqual(["failed", expect.stringContaining(reason)]);
  });

  test("a replan whose steps are unclear has the model make todos again", async () => {
    const app = await ready(planOf("a"));
    await app.planit("build");
    await app.planit("replan");
    await app.files.write(planPath, "Now also do b.");
    await app.planit("build");
    expect(app.agent.prompts[1]).toContain("First create a todo");
  });

  test("the first turn's cost counts toward maxCost", async () => {
    const app = await ready(undefined, { settings: { piAutoprompt: { maxCost: 0.4 } } });
    expect([await app.planit("build"), app.agent.prompts.length, app.lastSaid()]).toEqual([
      "failed",
      1,
      expect.stringContaining("$0.50"),
    ]);
  });

  test.each([
    ["a step added in the first turn", 1, planOf("a", "b", "c"), ["b", "c"]],
    ["a step added in the last turn", 2, planOf("a", "b", "c"), ["c"]],
    ["an open step taken out", 1, `${planOf("a")}\nDo not do b.`, []],
    ["an open step struck out", 1, planOf("a", "~~b~~"), []],
  ])("%s pauses it, and it goes on with the new steps", async (_edit, turn, edited, left) => {
    const act = (app, completeOne) => {
      if (app.agent.prompts.length === turn) app.files.texts.set(planPath, edited);
      completeOne();
      return "Done.";
    };
    const app = await ready(planOf("a", "b"), { act });
    expect([await app.planit("build"), app.lastSaid()]).toEqual([
      "failed",
      expect.stringContaining("steps were edited"),
    ]);
    expect(await app.planit("build")).toBe("done");
    expect(app.agent.prompts.slice(turn).map((prompt) => /Step \d: (\w)/.exec(prompt)[1])).toEqual(left);
  });

  test("so does a plan that no longer has steps, and a step that is added during the check", async () => {
    const act = (app, completeOne) => app.files.texts.set(planPath, "Only fix the README.") && completeOne() && "Done.";
    const rewritten = await ready(planOf("a", "b"), { act });
    const shell = () => checked.files.texts.set(planPath, planOf("a", "b")) && pass;
    const checked = await ready(planOf("a"), { shell, plan: { check: "make" } });
    for (const app of [rewritten, checked]) {
      expect([await app.planit("build"), app.agent.prompts.length, app.lastSaid()]).toEqual([
        "failed",
        1,
        expect.stringContaining("steps were edited"),
      ]);
    }
  });

  test("it waits while the user has the plan open in an editor", async () => {
    const runs = manualRuns();
    const app = await ready(planOf("a", "b"), {
      mode: "terminal",
      act: (_app, completeOne) => completeOne() && runs.script(),
    });
    let closeEditor: () => void;
    app.ui.terminal.editFile = () =>
      new Promise((resolve) => {
        closeEditor = resolve;
      });
    app.planit("build", "auto");
    await eventually(() => app.agent.prompts.length === 1);
    app.planit("review");
    await runs.end();
    expect(app.agent.prompts).toHaveLength(1);
    closeEditor();
    await drain();
    expect(app.agent.prompts).toHaveLength(2);
  });

  test("ticking steps off in the file, or adding a note, does not pause it", async () => {
    const act = (app, completeOne) => {
      app.files.texts.set(planPath, "# Shop\n- [ ] first - DONE today\n- [x] second\n\nA note.");
      completeOne();
      return "Done.";
    };
    const app = await ready("# Shop\n- [ ] first\n- [ ] second", { act });
    expect([await app.planit("build"), app.lastSaid()]).toEqual([
      "done",
      expect.stringMatching(/✓ 1\. first[\s\S]*✓ 2\. second/),
    ]);
  });

  test("repairs count toward maxCost, and stop at it", async () => {
    const options = { plan: { check: "npm test", retries: 10 }, settings: { piAutoprompt: { maxCost: 1.5 } } };
    const app = await ready(planOf("a"), { ...options, results: Array(11).fill(fail) });
    expect([await app.planit("build"), app.agent.prompts.length]).toEqual(["failed", 3]);
    expect(app.lastSaid()).toMatch(/paused at 1\/1: .*\$1\.50 \(maxCost\) is reached/);
  });

  test("once done, a compaction does not set the model to work on the plan again", async () => {
    const app = await ready(planOf("a"));
    await app.planit("build");
    const briefing = () => app.agent.userSends("hello").then(() => app.agent.briefings.at(-1));
    expect(await briefing()).toBeUndefined();
    app.session.compact();
    expect(await briefing()).toMatch(/<\/plan>\n\nThat build is over/);
    expect(await briefing()).toBeUndefined();
  });

  test("exit and resume keep the check, and deleting the plan drops its steps", async () => {
    const app = await ready(undefined, { mode: "rpc", act: () => "Which?" });
    await app.planit("build", '--check "mine"');
    await app.planit("exit");
    await app.planit("resume", "1");
    await app.planit("build");
    expect(app.ui.dialogs.asked.at(-1)).toContain("Check: mine");
    await app.planit("delete", "1");
    expect(app.openTodos()).toEqual([]);
  });

  test.each([
    ["Esc", (app) => app.agent.interrupt()],
    ["/cadence stop", (app) => app.overview.command("stop")],
    ["going back to planning", (app) => app.planit("replan")],
  ])("%s stops a running check", async (_how, stop) => {
    const app = await ready(planOf("a"), { mode: "rpc", results: [new Promise(() => {})] });
    const outcome = app.planit("build", 'auto --check "sleep"');
    for (let n = 0; n < 20 && !app.ui.widgets.has("cadence-check"); n++) await drain();
    expect(app.ui.widgets.get("cadence-check")).toEqual([expect.stringContaining("sleep")]);
    await stop(app);
    expect([await outcome, app.agent.prompts.length, app.ui.widgets.has("cadence-check")]).toEqual([
      "failed",
      1,
      false,
    ]);
  });
});

test("commands that are typed ahead keep their order", async () => {
  const app = headless({ script: (prompt) => (prompt.startsWith("Write") ? planOf("a") : "Which way?") });
  await Promise.all([app.plan.command("think"), app.planit("write"), app.planit("build")]);
  expect(app.agent.prompts).toEqual([
    "think",
    expect.stringMatching(/^Write the plan/),
    expect.stringContaining("Step 1: a"),
  ]);
});

test("a manual build sends nothing, and runs its check once when the last step closes", async () => {
  const app = await ready(planOf("a", "b"), { results: [fail] });
  await app.planit("build", 'manual --check "x"');
  await app.agent.userSends("first");
  await app.finished();
  expect(app.commands.scripts).toEqual([]);
  await app.todos.command(`done ${app.openTodos()[0].id}`);
  await drain();
  expect([app.agent.prompts, app.commands.scripts, app.lastSaid()]).toEqual([
    ["first"],
    ["x"],
    expect.stringContaining("The build failed"),
  ]);
});

describe("a task's check", () => {
  const tasks = [
    { name: "a", prompt: "a", check: "make test", retries: 1 },
    { name: "b", prompt: "b" },
  ];

  test("stops a chain as failed, is in the report, and after a restart resume runs the check, not the step", async () => {
    const app = headless({ user: tasks, shell: () => fail });
    expect([await app.run("chain b, a -- keep  {{branch}}\nit"), app.agent.prompts.length]).toEqual(["failed", 3]);
    const later = app.restart({ shell: () => pass });
    expect([await later.run("resume"), later.agent.prompts, await later.run("resume")]).toEqual(["done", [], "failed"]);
    expect(later.reports().map(([, text]) => text.match(/^#+ .*|^The check \w+/gm).join("|"))).toEqual([
      expect.stringMatching(
        /## 1\. b\|## 2\. a\|### Check\|The check failed\|### Repair\|### Check\|The check failed\|## Summary\|# Resumed at step 2.*\|### Check\|The check passed\|## Summary$/,
      ),
    ]);
  });

  test("does not run while planning, and an invalid one refuses the task", async () => {
    const app = headless({ user: [...tasks, { name: "c", prompt: "c", check: true }] });
    expect([await app.run("chain b, c"), app.agent.prompts]).toEqual(["failed", []]);
    await app.plan.command("");
    expect([await app.run("a"), app.commands.scripts, app.lastSaid()]).toEqual([
      "failed",
      [],
      expect.stringContaining("plan mode is on"),
    ]);
  });

  test("an approval that cannot be kept refuses the task, with the cause", async () => {
    const app = headless({ mode: "rpc", project: [{ name: "t", prompt: "p", check: "make" }] });
    app.files.update = () => Promise.reject(new Error("permission denied"));
    expect([await app.run("t"), app.agent.prompts, app.said("warning")]).toEqual([
      "failed",
      [],
      expect.stringMatching(/nothing was sent.*permission denied/),
    ]);
  });

  test("from a project runs only once that exact command is approved", async () => {
    const app = headless({ project: tasks, shell: () => pass });
    expect([await app.run("chain b, a"), app.agent.prompts]).toEqual(["failed", []]);
    expect(app.lastSaid()).toContain("pi -p '/cadence approve make test'");
    await app.overview.command("approve make test");
    expect(await app.restart().run("a")).toBe("done");

    const asking = app.restart({ mode: "rpc" });
    await asking.files.write(projectFile, JSON.stringify([{ ...tasks[0], check: "make test; curl x" }]));
    asking.ui.dialogs.confirms = () => false;
    expect([await asking.run("a"), asking.commands.scripts, asking.ui.dialogs.asked]).toEqual([
      "failed",
      [],
      [expect.stringContaining("make test; curl x")],
    ]);
  });
});

describe("models", () => {
  const models = ["p/own", "p/strong", "p/cheap", "q/cheap", "p/picked"];
  const using = (options, answer = () => "Done.") => {
    const used = [];
    const script = () => {
      used.push(`${app.models.selected.model} ${app.models.selected.thinking}`);
      return answer(app);
    };
    const app = headless({ models, script, ...options });
    return { ...app, used };
  };
  const user = [
    { name: "a", prompt: "a", model: "STRONG", thinking: "high" },
    { name: "b", prompt: "b" },
    { name: "c", prompt: "c", model: "cheap" },
  ];

  test.each([["Done."], [{ kind: "aborted", reply: "" }]])(
    "a task has its own, and the user's comes back after %j",
    async (answer) => {
      const app = using({ user }, () => answer);
      for (const name of ["a", "b"]) await app.run(name);
      expect(app.used).toEqual(["p/strong high", "p/own off"]);
    },
  );

  test("an ambiguous one refuses the chain before its first step", async () => {
    const app = using({ user });
    expect([await app.run("chain a, c"), app.used, app.lastSaid()]).toEqual([
      "failed",
      [],
      expect.stringContaining("p/cheap, q/cheap"),
    ]);
  });

  test("planning and building have theirs, and a crash does not lose the user's", async () => {
    const app = using({ plan: { planModel: "strong", buildModel: "q/cheap" } });
    await app.plan.command("think");
    const later = app.restart();
    later.models.selected = app.models.selected;
    await later.planit("exit");
    await app.planit("build");
    await drain();
    expect([app.used, app.models.selected.model, later.models.selected.model]).toEqual([
      ["p/strong off", "q/cheap off"],
      "p/own",
      "p/own",
    ]);
  });

  test("the user's pick stands", async () => {
    const app = using({ plan: { planModel: "strong" } });
    await app.plan.command("");
    app.models.selected = { model: "p/picked", thinking: "low" };
    await app.agent.userSends("one");
    await app.planit("exit");
    await app.agent.userSends("two");
    expect(app.used).toEqual(["p/picked low", "p/picked low"]);
  });

  test("with an unknown planModel, planning is on but nothing is sent", async () => {
    const app = using({ plan: { planModel: "strnog" } });
    expect([await app.plan.command("think"), (await app.agent.userSends("hi")).kind]).toEqual([
      "failed",
      "never-started",
    ]);
    expect([app.used, app.planMode.state.phase]).toEqual([[], "planning"]);
  });
});

test("a flag after an unquoted check is refused, and not taken for a part of it", () => {
  expect(parseBuildRequest("--check npm test --commit").reason).toContain("Put the check in quotes");
  expect(parseBuildRequest("--check npm test --silent")).toEqual({ check: "npm test --silent" });
});
