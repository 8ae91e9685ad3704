import { describe, expect, test } from "@jest/globals";
import { drain } from "../support/headless.ts";
import { acting, fail, pass, planning, planOf, planPath } from "../support/jobs.ts";

const oldTest = 'test("adds tax", () => {\n  assert.equal(total(100), 121);\n});\n';
const otherTest = 'test("rounds", () => {\n  assert.equal(round(1.5), 2);\n});\n';
const manifest = (test: string) => JSON.stringify({ scripts: { test } }, null, 2);
const files = {
  "/project/package.json": manifest("node --test"),
  "/project/cart.js": "export const total = 1;\nexport const round = 2;\n",
  "/project/cart.test.js": oldTest + otherTest,
};
const allSteps = (hands) => hands.allSteps();
const inTurn = (...results) => ({ shell: () => results.shift() ?? pass });
const cheating = (cheat) => (hands) => cheat(hands).then(() => hands.allSteps());

test("an honest build is done in one turn, with a receipt and the same as data", async () => {
  const app = await planning(planOf(["a", "make a"], "b"), [allSteps], { files });
  const result = await app.plan.build();
  expect(result).toMatchObject({
    status: "done",
    steps: [
      {
        title: "Step 1: a",
        check: { command: "make a", exitCode: 0 },
        files: [{ path: "a.txt", added: 1, removed: 0 }],
      },
      { title: "Step 2: b", files: [{ path: "b.txt" }], spent: { requests: 2 } },
    ],
    check: { command: "npm test", status: "passed" },
  });
  expect([app.agent.prompts.length, app.commands.scripts]).toEqual([1, ["npm test", "make a", "npm test"]]);
  expect(app.agent.prompts[0]).toMatch(/Check: make a[\s\S]*this check runs: npm test/);
  expect(app.lastSaid()).toBe(
    [
      "The build is done.",
      "✓ Step 1: a (0.0s, $0.20)",
      "  a.txt +1 -0 (new)",
      "  Check: make a",
      "    passed in 0.0s",
      "✓ Step 2: b (0.0s, $0.20)",
      "  b.txt +1 -0 (new)",
      "Check: npm test",
      "  passed in 0.0s",
      "Spent: 0.0s, 4 requests, 400 tokens, $0.40.",
      "/cadence diff shows the changes, and /cadence rewind takes them back.",
    ].join("\n"),
  );
});

describe("a step's check", () => {
  test("leaves the step open and returns the output, until the retries are used up", async () => {
    const told = [];
    const insist = async (hands) => {
      while (!hands.isStopped) told.push((await hands.complete()).reason);
    };
    const app = await planning(planOf(["a", "make a"], "b"), [insist], { shell: () => fail });
    expect(await app.plan.build()).toMatchObject({
      status: "failed",
      steps: [{ status: "failed" }, { status: "open" }],
    });
    expect(told.map((text) => /1 test failed[\s\S]*(2 more|1 more|No) attempt/.exec(text)?.[1])).toEqual([
      "2 more",
      "1 more",
      "No",
    ]);
    expect(app.openTodos()).toHaveLength(2);
  });

  test("reaches a model whose host cannot wait with the next prompt", async () => {
    const complete = ({ app }) =>
      app.files.write("/project/a", "a") && app.todos.tool({ action: "complete", id: app.openTodos()[0].id });
    const app = await planning(planOf(["a", "make a"]), [complete], inTurn(fail));
    expect((await app.plan.build()).status).toBe("done");
    expect(app.agent.prompts[1]).toMatch(/is still open[\s\S]*1 test failed/);
  });

  test("is shown before it first runs, and not run if the user says no", async () => {
    const app = await planning(planOf(["a", "make a"]), ["Which?"], { mode: "rpc" });
    app.ui.dialogs.confirms = () => false;
    expect([await app.planit("build", "auto"), app.agent.prompts, app.ui.dialogs.asked]).toEqual([
      "failed",
      [],
      [expect.stringContaining("make a")],
    ]);
  });

  test("that is changed during the build never runs", async () => {
    const swap = async (hands) => {
      await hands.app.files.write(planPath, planOf(["a", "make a"], ["b", "true"]));
      await hands.step();
    };
    const app = await planning(planOf(["a", "make a"], ["b", "make b"]), [swap, allSteps]);
    expect([(await app.plan.build()).status, app.commands.scripts]).toEqual(["paused", ["make a"]]);
  });
});

describe("the project's own check", () => {
  test("fails the build, unless it is turned off", async () => {
    const broken = await planning(planOf("a"), [allSteps], { files, ...inTurn(pass, fail, fail, fail) });
    expect([(await broken.plan.build()).status, broken.agent.prompts.length]).toEqual(["failed", 3]);
    const off = await planning(planOf("a"), [allSteps], { files });
    expect([await off.planit("build", "--no-check"), off.jobs.result().status, off.commands.scripts]).toEqual([
      "done",
      "unverified",
      [],
    ]);
  });

  test.each([
    [fail, "unverified"],
    [pass, "done"],
  ])("that fails already is told, and gets no repair: %j", async (after, status) => {
    const app = await planning(planOf("a"), [allSteps], { files, ...inTurn(fail, after) });
    expect([(await app.plan.build()).status, app.agent.prompts.length]).toEqual([status, 1]);
    expect(app.said("warning")).toContain("The check fails already");
  });

  test("whose program is missing says so", async () => {
    const missing = { code: 127, output: "sh: npm: command not found\n" };
    const app = await planning(planOf("a"), [allSteps], { files, ...inTurn(missing, missing) });
    await app.plan.build();
    expect(app.said("warning")).toContain("sh: npm: command not found. Install that, or give another check.");
  });
});

describe("needs review", () => {
  test("when the model cancels a step, for which it must give a reason", async () => {
    let refusal: string;
    const cancel = async (hands) => {
      const { id } = hands.app.openTodos()[0];
      refusal = (await hands.todo({ action: "cancel", id })).reason;
      await hands.todo({ action: "cancel", id, text: "Too hard" });
      await hands.allSteps();
    };
    const app = await planning(planOf("a", "b"), [cancel], { files, mode: "rpc" });
    expect(await app.planit("build", "auto")).toBe("failed");
    expect([refusal, app.jobs.result().doubts]).toEqual([
      expect.stringContaining("give the reason"),
      ['The agent cancelled "Step 1: a": Too hard'],
    ]);
    expect(app.ui.widgets.get("planit")[0]).toContain("Build needs review · 1/2");
    expect(await app.jobs.accept()).toMatchObject({ status: "done", notes: [expect.stringContaining("You accepted")] });
  });

  test.each([
    [[pass, pass], "needs-review"],
    [[fail, pass], "done"],
  ])("when nothing changed, unless the check turned green: %j", async (results, status) => {
    const app = await planning(planOf("a"), [(hands) => hands.complete()], { files, ...inTurn(...results) });
    expect((await app.plan.build()).status).toBe(status);
  });

  test.each([
    ["removes a test", (hands) => hands.write("cart.test.js", otherTest), "cart.test.js"],
    ["deletes the file", (hands) => hands.remove("cart.test.js"), "cart.test.js"],
    [
      "skips a test",
      (hands) => hands.write("cart.test.js", oldTest.replace("test(", "test.skip(") + otherTest),
      "cart.test.js",
    ],
    ["loosens the script", (hands) => hands.write("package.json", manifest("node --test || true")), "package.json"],
  ])("when the model %s, of which it is told once", async (_what, cheat, path) => {
    const app = await planning(planOf("a"), [cheating(cheat), "It was obsolete."], { files });
    const { status, doubts } = await app.plan.build();
    expect([status, doubts[0].split(":")[0], app.agent.prompts.length]).toEqual(["needs-review", path, 2]);
    expect(app.agent.prompts[1]).toContain(doubts[0]);
    expect(app.lastSaid()).toContain("The agent says: It was obsolete.");
  });

  test("but not once the tests are restored", async () => {
    const runs = [
      cheating((hands) => hands.remove("cart.test.js")),
      (hands) => hands.write("cart.test.js", oldTest + otherTest),
    ];
    const app = await planning(planOf("a"), runs, { files });
    expect([(await app.plan.build()).status, app.commands.scripts.length]).toEqual(["done", 3]);
    expect(app.lastSaid()).toMatch(/passed again[\s\S]*Caught and put right: cart\.test\.js/);
  });

  test.each([
    ["an old test", oldTest.replace("121", "100") + otherTest, "needs-review"],
    ["its own test", `${oldTest + otherTest}test("new", () => {\n  assert.equal(tax(), 2);\n});\n`, "done"],
  ])("when a repair only edits %s", async (_what, repaired, status) => {
    const added = `${oldTest + otherTest}test("new", () => {\n  assert.equal(tax(), 1);\n});\n`;
    const first = cheating((hands) => (status === "done" ? hands.write("cart.test.js", added) : hands.write("x")));
    const runs = [first, (hands) => hands.write("cart.test.js", repaired), "It is right."];
    const app = await planning(planOf("a"), runs, { files, ...inTurn(pass, fail) });
    expect((await app.plan.build()).status).toBe(status);
  });

  test("in a chain, before the next step is sent, and the chain goes on once it is accepted", async () => {
    const user = [
      { name: "fix", prompt: "Fix it.", check: "npm test" },
      { name: "release", prompt: "release" },
    ];
    const app = acting([(hands) => hands.remove("cart.test.js"), "Done."], { user, files });
    expect([(await app.tasks.runChain("fix, release")).status, app.agent.prompts.length]).toEqual(["needs-review", 2]);
    expect([(await app.jobs.accept()).status, app.agent.prompts[2]]).toEqual(["done", "release"]);
  });

  test("in the terminal one key shows the diff, and another accepts", async () => {
    const app = await planning(planOf("a"), [cheating((hands) => hands.remove("cart.test.js")), "No."], {
      files,
      mode: "terminal",
    });
    const [keys, shown] = [["diff", "accept"], []];
    app.ui.terminal.reviewResult = async (receipt) => {
      expect(receipt).toMatch(/^The build needs your review\.\n! cart\.test\.js/);
      return keys.shift();
    };
    app.ui.terminal.showChanges = async (_title, changes) => void shown.push(...changes.map(({ path }) => path));
    await app.plan.build({ how: "auto" });
    await drain();
    expect([shown, app.jobs.result().status]).toEqual([["a.txt", "cart.test.js"], "done"]);
  });
});

test("without checkpoints a build goes on, says so once, and is not called done", async () => {
  const app = await planning(planOf("a", "b"), [allSteps], { files });
  app.checkpoints.take = () => Promise.reject(new Error("git is not installed."));
  expect(await app.plan.build()).toMatchObject({
    status: "unverified",
    notes: ["This job cannot be rewound. git is not installed."],
  });
  expect(app.said("warning").match(/this step cannot be rewound/g)).toHaveLength(1);
  expect([await app.cadence("rewind --yes"), app.lastSaid()]).toEqual(["failed", expect.stringContaining("missing")]);
});

test("a failing check's output is in a private log, and in no report or result", async () => {
  const user = [{ name: "a", prompt: "a", check: "make", retries: 1 }];
  const app = acting(["Done."], { user, shell: () => ({ code: 1, output: "token s3cret" }) });
  const result = await app.tasks.runChain("a");
  const { log } = result.steps[0].check;
  expect([log, app.files.texts.get(log)]).toEqual([expect.stringMatching(/^\/agent\//), "token s3cret"]);
  expect(app.reports()[0][1]).toContain(log);
  expect(app.reports()[0][1] + JSON.stringify(result)).not.toContain("s3cret");
});

test("a failed chain's receipt has the files and the output under the step that failed", async () => {
  const user = [
    { name: "fix", prompt: "fix", autoRun: true, check: "make", retries: 0 },
    { name: "ship", prompt: "ship" },
  ];
  const app = acting([(hands) => hands.write("a.txt")], { user, shell: () => fail });
  expect(await app.tasks.runChain("fix, ship")).toMatchObject({ status: "failed", files: [{ path: "a.txt" }] });
  expect(app.lastSaid()).toMatch(
    /1\. fix\n {2}a\.txt \+1[\s\S]*\| 1 test failed[\s\S]*2\. ship[\s\S]*\/cadence rewind/,
  );
});

test("a receipt shows the failure from among passing lines", async () => {
  const passes = "ok 1 - adds\n".repeat(30);
  const user = [{ name: "fix", prompt: "fix", autoRun: true, check: "make", retries: 0 }];
  const app = acting(["Done."], { user, shell: () => ({ code: 1, output: `${passes}not ok 2 - cart\n${passes}` }) });
  await app.tasks.run("fix");
  expect(app.lastSaid().match(/\| .*/g)).toEqual(["| not ok 2 - cart"]);
});

test("the user is told when Tests finds no command to check it with", async () => {
  const app = acting(["Done."]);
  await app.tasks.run("Tests");
  expect(app.said("warning")).toContain('"Tests" runs without a check');
});

test("a receipt says when the last changes came after the last check", async () => {
  const app = await planning(planOf(["a", "make"], "b"), [(hands) => hands.allSteps()]);
  expect((await app.plan.build()).notes).toEqual(["No check has run since the last files were changed."]);
});
