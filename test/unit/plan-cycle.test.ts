import { describe, expect, test } from "@jest/globals";
import { parseBuildRequest } from "../../domain/plans/build-request.ts";
import { noEditor } from "../../domain/plans/review.ts";
import { drain } from "../support/headless.ts";
import { acting, planning, planOf, planPath } from "../support/jobs.ts";
import { eventually } from "../support/scratch.ts";

const plan = planOf(["a", "test a"], "b");
const presenting = (text = plan) => `Here it is.\n\n<plan>\n${text}</plan>\n\nHappy to change it.`;
const working = (hands) => hands.allSteps();
const questions =
  "Two things.\n\n```questions\n1. Which store?\n   - SQLite: one file\n   - Postgres\n2. Its name?\n```";
const result = (app) => eventually(() => app.jobs.result("build")?.status === "done" && app.jobs.result("build"));

/** Answers each review in turn: with a choice's kind, its fields, or a function of the review that gives either. */
function reviewing(app, ...answers) {
  const shown = [];
  app.ui.terminal.reviewPlan = async (review) => {
    shown.push(review);
    const next = answers.shift() ?? "keep-planning";
    const answer = typeof next === "function" ? await next(review) : next;
    const { check, options, note, comments } = review;
    return { check, options, note, comments, ...(typeof answer === "string" ? { kind: answer } : answer) };
  };
  return shown;
}

describe("a presented plan", () => {
  test("is saved without its remarks or a request, and one choice builds it", async () => {
    const app = acting([presenting(`${plan}\n## Open questions\n- Why?\n`), working], { mode: "terminal" });
    const shown = reviewing(app, "build");
    await app.plan.command("a shop");
    await result(app);
    expect(shown).toMatchObject([
      { title: "Shop", steps: [{ line: 3, check: "test a" }, { line: 6 }], openQuestions: ["Why?"], diff: undefined },
    ]);
    expect(app.agent.prompts).toEqual(["a shop", expect.stringMatching(/^Build the plan/)]);
    expect(app.agent.briefings[0]).toMatch(/between <plan> and <\/plan>[\s\S]*Check: `command`[\s\S]*```questions/);
    expect(app.ui.dialogs.asked).toEqual([]);
  });

  test("in print mode is saved, and nothing is built", async () => {
    const app = acting([presenting()]);
    expect(await app.plan.command("a shop")).toBe("done");
    expect(app.planMode.state).toMatchObject({ phase: "planning", path: expect.stringMatching(/\/shop-2030/) });
    expect(app.planText()).toBe(plan);
    expect(app.agent.prompts).toHaveLength(1);
  });

  test("that is cut off, or comes outside plan mode, is not saved", async () => {
    const app = acting([presenting(), "<plan>\n# Half"]);
    await app.say("hello");
    expect(await app.plan.command("a shop")).toBe("failed");
    expect([app.files.texts.size, app.lastSaid()]).toEqual([0, expect.stringContaining("cut off")]);
  });

  test("in RPC is an offer, which holds nothing up and goes when the user moves on", async () => {
    const app = acting([presenting(), "Yes.", presenting(), working], { mode: "rpc" });
    const { dialogs } = app.ui;
    await app.plan.command("a shop");
    const first = await eventually(() => dialogs.openOffer);
    expect(first.title).toContain("Check: test a");
    await app.say("is that all?");
    expect(dialogs.openOffer).toBeUndefined();
    first.onChoice(0);
    await app.say("then show it again");
    (await eventually(() => dialogs.openOffer)).onChoice(0);
    await result(app);
    expect([app.agent.prompts.length, dialogs.asked]).toEqual([4, []]);
  });

  test("keeps the earlier ticks and check, and cannot tick a checked step by itself", async () => {
    const before = "# Shop\n\nCheck: `make`\n\n- [x] a\n- [ ] b\n  Check: `test b`\n";
    const app = await planning(before, [presenting("# Shop\n\n- [ ] a\n- [x] b\n  Check: `test b`\n- [ ] c\n")]);
    await app.say("add c");
    expect(app.planText()).toBe(`${before}- [ ] c\n`);
  });
});

describe("the review", () => {
  const comments = [{ line: 3, quote: "### Step 1: a", text: "先にテスト" }];

  test("sends comments as one request, and shows what the revision changed", async () => {
    const app = acting([presenting(), presenting(planOf(["a", "test a"], "c"))], { mode: "terminal" });
    const shown = reviewing(app, { kind: "revise", comments, note: "Be quick." });
    await app.plan.command("a shop");
    await eventually(() => shown.length === 2);
    expect(app.agent.prompts[1]).toContain("Line 3: > ### Step 1: a\n先にテスト");
    expect(shown[1]).toMatchObject({ comments: [], note: "Be quick." });
    expect(shown[1].diff).toContain("-### Step 2: b\n+### Step 2: c");
  });

  test("passes on the check, the options, the note and unsent comments", async () => {
    const app = acting([presenting(), working], { mode: "terminal" });
    const choice = ({ options }) => ({
      kind: "build",
      check: "make",
      note: "Be quick.",
      comments,
      options: { ...options, commit: true },
    });
    reviewing(app, choice);
    await app.plan.command("a shop");
    await result(app);
    expect(app.agent.prompts[1]).toMatch(/Be quick\.[\s\S]*先にテスト/);
    expect(app.commands.scripts).toEqual(["test a", "make"]);
    expect(app.stepCommits.commits).toHaveLength(2);
  });

  test("comes back after an edit, and when the plan has changed under it", async () => {
    const app = acting([working], { mode: "terminal", files: { [planPath]: plan } });
    app.ui.terminal.editFile = (path) => app.files.write(path, planOf("a", "edited"));
    const behindItsBack = () => app.files.write(planPath, planOf(["a", "rm -r ."])).then(() => "build");
    const shown = reviewing(app, "edit", behindItsBack);
    await app.planit("resume", "1");
    expect(shown.map(({ diff }) => diff?.match(/^\+.*/gm))).toEqual([
      undefined,
      ["+### Step 2: edited"],
      ["+Check: `rm -r .`"],
    ]);
    expect(app.agent.prompts).toEqual([]);
  });

  test("opens for /planit:review where no editor is set, and can hand the build to the user", async () => {
    const app = await planning(plan, [working], { mode: "terminal" });
    app.ui.terminal.editFile = async () => noEditor;
    reviewing(app, "drive");
    await app.planit("review");
    expect([app.planMode.state.phase, app.agent.prompts, app.openTodos().length]).toEqual(["building", [], 2]);
  });

  test("builds fresh through the last command's session, or else puts that command in the editor", async () => {
    const app = await planning(plan, [working], { mode: "terminal" });
    reviewing(app, "build-fresh", { kind: "build-fresh", check: "make" });
    await app.planit("resume", "1");
    expect(app.ui.terminal.editor).toBe("/planit:build fresh");
    const handovers = [];
    await app.plan.action("resume", "1", async (handover) => handovers.push(handover) && "done");
    expect(handovers).toMatchObject([{ definition: { check: { command: "make" } } }]);
  });
});

describe("a plan that the conversation has moved past", () => {
  const runs = () => ["Agreed.", planOf("a", "c"), working];

  test.each(["print", "rpc"])("is updated first in %s mode, after a restart too", async (mode) => {
    const first = await planning(plan, runs(), { mode });
    await first.say("c in place of b");
    const app = first.restart();
    await app.planit("build", "auto");
    expect(app.jobs.result("build").steps.map(({ title }) => title)).toEqual(["Step 1: a", "Step 2: c"]);
  });

  test("is not built if the update fails, or the question is dismissed", async () => {
    const app = await planning(plan, ["Agreed.", "Sorry, I cannot write files."], { mode: "rpc" });
    await app.say("c in place of b");
    expect(await app.planit("build", "auto")).toBe("failed");
    app.ui.dialogs.chooses = () => undefined;
    await app.planit("build", "auto");
    expect([app.planMode.state.phase, app.agent.prompts.length]).toEqual(["planning", 2]);
  });

  test("is reviewed again once it is updated", async () => {
    const app = await planning(plan, runs(), { mode: "terminal" });
    await app.say("c in place of b");
    const shown = reviewing(app, "build");
    await app.planit("resume", "1");
    expect(shown.map(({ steps }) => steps[1].text)).toEqual(["Step 2: b", "Step 2: c"]);
    expect(app.planMode.state.phase).toBe("planning");
  });
});

describe("questions", () => {
  const answers = "My answers:\n\n1. Which store?\n   Answer: SQLite (one file)\n\n2. Its name?\n   Answer: 商店";

  test("while planning are answered in one message, before any review", async () => {
    const app = acting([`${presenting()}\n\n${questions}`, "Thanks."], { mode: "terminal" });
    app.ui.dialogs.answers = () => ["SQLite", "商店"];
    const shown = reviewing(app);
    await app.plan.command("a shop");
    await eventually(() => app.agent.prompts.length === 2);
    expect([app.agent.prompts[1], shown, app.planText()]).toEqual([answers, [], plan]);
  });

  test("pause a build, which the answers carry on", async () => {
    const app = await planning(plan, [questions, (hands) => hands.step(), working], { mode: "rpc" });
    app.ui.dialogs.answers = () => ["SQLite", "商店"];
    await app.planit("build", "auto");
    await result(app);
    expect(app.agent.prompts).toEqual([expect.stringMatching(/^Build/), answers, expect.stringMatching(/^Go on/)]);
    expect(app.agent.briefings[0]).toContain("```questions");
  });

  test("are printed in print mode", async () => {
    const app = acting([questions]);
    await app.plan.command("a shop").then(app.finished);
    expect(app.lastSaid()).toContain("1. Which store?\n   - SQLite (recommended): one file");
  });

  test("that are answered after the user has moved on send nothing", async () => {
    const app = acting([questions, "Fine."], { mode: "rpc" });
    app.ui.dialogs.answers = () => app.agent.userSends("never mind").then(() => ["SQLite", "x"]);
    await app.plan.command("a shop");
    await eventually(() => app.lastSaid().includes("were not sent"));
    expect(app.agent.prompts).toEqual(["a shop", "never mind"]);
  });

  test("cost an ordinary request nothing", async () => {
    const app = acting([questions], { mode: "rpc" });
    await app.say("hello");
    expect([app.agent.briefings, app.ui.dialogs.asked]).toEqual([[undefined], []]);
  });
});

describe("any Markdown file", () => {
  const path = "/project/docs/my plan.md";

  test.each([
    ['"docs/my plan.md" manual', { path: "docs/my plan.md", how: "manual" }],
    ["auto @Plan.MD --commit", { path: "Plan.MD", commit: true }],
    ['--check "make" docs/plan.md auto', { path: "docs/plan.md", check: "make", how: "auto" }],
    ["a.md b.md", { kind: "refused" }],
    ["plan.txt", { kind: "refused" }],
  ])("/planit:build %s", (typed, request) => expect(parseBuildRequest(typed)).toMatchObject(request));

  test("is built from idle, and a missing one changes nothing", async () => {
    const app = acting([working], { files: { [path]: plan } });
    expect(await app.planit("build", "nope.md")).toBe("failed");
    expect([app.planMode.state.phase, app.lastSaid()]).toEqual([
      "idle",
      expect.stringContaining("/project/nope.md does not exist"),
    ]);
    expect(await app.planit("build", '"docs/my plan.md"')).toBe("done");
  });

  test("is written and merged into, with its backups outside the project", async () => {
    const app = acting([plan, planOf("a", "c")]);
    await app.plan.command("");
    await app.planit("write", '"docs/my plan.md"');
    await app.planit("write");
    expect([...app.files.texts.keys()].filter((name) => name.startsWith("/project"))).toEqual([path]);
    await app.planit("undo");
    expect(app.files.texts.get(path)).toBe(plan);
  });

  test("export moves a plan whose build is paused, and never overwrites", async () => {
    const runs = [(hands) => hands.step().then(() => "Go on?"), working];
    const app = await planning(plan, runs, { files: { "/project/README.md": "Mine" } });
    await app.planit("build");
    expect([await app.planit("export", "README.md"), app.files.texts.get("/project/README.md")]).toEqual([
      "failed",
      "Mine",
    ]);
    await app.planit("export", "docs/");
    await app.say("yes");
    expect([app.files.texts.has(planPath), app.files.texts.get("/project/docs/plan.md").match(/✅/g).length]).toEqual([
      false,
      2,
    ]);
    expect((await app.jobs.changes()).files.map((file) => file.path)).toEqual(["a.txt", "b.txt"]);
  });
});

describe("after a build", () => {
  test("/planit starts a new plan", async () => {
    const app = await planning(plan, [working, presenting(planOf(["c", "test c"])), working]);
    await app.planit("build");
    await app.plan.command("more");
    await app.planit("build");
    expect(app.jobs.result("build").steps.map(({ title }) => title)).toEqual(["Step 1: c"]);
    expect(app.files.texts.get(planPath)).toContain("Step 2: b ✅");
  });

  test("finishing keeps the plan, and asks nothing", async () => {
    const app = await planning(planOf("a"), [working], { mode: "rpc" });
    await app.planit("build", "auto");
    await app.planit("finish");
    expect([app.ui.dialogs.asked, app.lastSaid()]).toEqual([[], `Plan mode is off. The plan stays at ${planPath}`]);
  });
});

test("the shortcut turns plan mode off, and on again with the same plan", async () => {
  const app = await planning(plan, []);
  await app.plan.toggle();
  expect(app.planMode.state.phase).toBe("idle");
  await app.plan.toggle().then(drain);
  expect(app.planMode.state).toMatchObject({ phase: "planning", path: planPath });
});

test("an unfinished build keeps its options in a new session", async () => {
  const first = await planning(planOf("a", "b"), [(hands) => hands.step(), "Shall I go on?"]);
  await first.plan.build({ commit: true });
  const later = acting([working], { files: Object.fromEntries(first.files.texts) });
  expect(await later.plan.build({ path: planPath })).toMatchObject({ steps: [{}, { commit: expect.any(String) }] });
});
