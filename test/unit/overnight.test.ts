import { describe, expect, it } from "@jest/globals";
import { drain } from "../support/headless.ts";
import { acting, fail, pass, planning, planOf } from "../support/jobs.ts";

const plan = planOf("Add `cart`", "Add till");
const minute = 60_000;
const allSteps = (hands) => hands.allSteps();
const failure = (reason: string) => ({ kind: "failed", reply: "", reason });
const limit = (minutes: number) => failure(`You have hit your ChatGPT usage limit. Try again in ~${minutes} min.`);

async function started(runs, options = {}, flags = "") {
  const app = await planning(plan, runs, { mode: "terminal", ...options });
  const ended = app.planit("build", `auto --check "npm test" ${flags}`);
  await drain();
  const pass = async (milliseconds: number) => {
    app.clock.advance(milliseconds);
    await drain();
  };
  return { ...app, ended, pass, result: () => app.jobs.result("build") };
}

describe("a usage limit", () => {
  it("is waited out, at no cost to maxMinutes", async () => {
    const app = await started([limit(120), allSteps], { settings: { piAutoprompt: { maxMinutes: 30 } } });
    expect(app.ui.widgets.get("cadence-wait")[0]).toMatch(/Waiting until 16:3\d\. Esc or a message/);
    await app.pass(119 * minute);
    expect(app.agent.prompts).toHaveLength(1);
    await app.pass(3 * minute);
    expect(app.result().status).toBe("done");
    expect(app.ui.widgets.get("cadence-wait")).toBeUndefined();
  });

  it("pauses at Esc, and nothing is sent later", async () => {
    const app = await started([limit(60), allSteps]);
    await app.pass(30 * minute);
    app.agent.interrupt();
    await app.ended;
    await app.pass(120 * minute);
    expect(app.result().status).toBe("paused");
    expect(app.agent.prompts).toHaveLength(1);
    expect(app.ui.terminal.alerts).toEqual([]);
  });

  it("is no longer waited for after a message", async () => {
    const app = await started([limit(60), "Hello.", allSteps]);
    await app.say("Are you there?");
    await app.pass(120 * minute);
    expect(app.result().status).toBe("paused");
    expect(app.agent.prompts).toHaveLength(2);
  });

  it("goes on after a message that gets the work going, as on another model", async () => {
    const app = await started([limit(60), (hands) => hands.step(), allSteps]);
    await app.say("Go on");
    expect(app.result().status).toBe("done");
  });

  it("is not stretched by a laptop's sleep", async () => {
    const app = await started([limit(120), allSteps]);
    // The wall clock jumps, and the timers do not.
    const awake = app.clock.now.bind(app.clock);
    app.clock.now = () => awake() + 180 * minute;
    await app.pass(10_000);
    expect(app.result().status).toBe("done");
  });

  it.each([
    ["terminal", 355, {}, "", true],
    ["terminal", 365, {}, "", false],
    ["rpc", 355, {}, "", true],
    ["print", 8, {}, "", true],
    ["print", 11, {}, "", false],
    ["print", 11, { maxWaitMinutes: 20 }, "", true],
    ["terminal", 1, { maxWaitMinutes: 0 }, "", false],
    ["terminal", 1, {}, "--no-wait", false],
  ])("in %s mode, of %d minutes, with %j %s: waits is %s", async (mode, minutes, piAutoprompt, flags, waits) => {
    const app = await started([limit(minutes), allSteps], { mode, settings: { piAutoprompt } }, flags);
    await app.pass(400 * minute);
    expect(app.result().status).toBe(waits ? "done" : "paused");
  });

  it("counts all of a job's waits against the cap", async () => {
    const app = await started([limit(200)]);
    await app.pass(202 * minute);
    await app.ended;
    expect(app.agent.prompts).toHaveLength(2);
    expect(app.result()).toMatchObject({ status: "paused", reason: expect.stringContaining("usage limit") });
  });

  it.each([
    "429 You exceeded your current quota, please check your plan and billing details.",
    "400 Your credit balance is too low to access the Anthropic API. Try again in 5 minutes.",
    "429 Too many requests",
  ])("pauses at once for: %s", async (reason) => {
    const app = await started([failure(reason), allSteps]);
    await app.ended;
    expect(app.result().status).toBe("paused");
  });
});

describe("the notice", () => {
  const slowly = (then) => (hands) => {
    hands.app.clock.advance(minute);
    return then(hands);
  };

  it.each([
    ["ends", allSteps, "The build is done."],
    ["is blocked", (hands) => hands.todo({ action: "block", text: "No key" }), "The build is blocked at 0/2: No key."],
    ["asks", () => "Red or blue?", expect.stringContaining("asked you something")],
  ])("is given once when a long job %s", async (_, act, text) => {
    expect((await started([slowly(act)])).ui.terminal.alerts).toEqual([text]);
  });

  it("is given when the time went by in waiting for a usage limit", async () => {
    const app = await started([limit(200)]);
    await app.pass(202 * minute);
    expect(app.ui.terminal.alerts).toEqual([expect.stringContaining("usage limit")]);
  });

  it("is not given for a quick job, or one that the user aborted", async () => {
    expect((await started([allSteps])).ui.terminal.alerts).toEqual([]);
    expect((await started([slowly(() => ({ kind: "aborted", reply: "" }))])).ui.terminal.alerts).toEqual([]);
  });
});

describe("--commit", () => {
  const commitsOf = (app) => app.stepCommits.commits.map(({ title, paths }) => [title, ...paths]);
  const step = (name: string) => (hands) => hands.write(name).then(() => hands.complete());
  const both = (hands) => step("cart.js")(hands).then(() => step("till.js")(hands));

  it("is off by default", async () => {
    expect(commitsOf(await started([both]))).toEqual([]);
  });

  it("commits each step, and then the repair of the last check", async () => {
    const results = [fail];
    const shell = () => results.shift() ?? pass;
    const app = await started([both, (hands) => hands.write("fix.js")], { shell }, "--commit");
    expect(commitsOf(app)).toEqual([
      ["Add cart", "cart.js"],
      ["Add till", "till.js"],
      ['Fix what checking "Shop" found', "fix.js"],
    ]);
    expect(app.result().steps.map(({ commit }) => commit)).toEqual(
      app.stepCommits.commits.slice(0, 2).map(({ hash }) => hash),
    );
  });

  it("commits a step only once its check has passed", async () => {
    const results = [fail];
    const work = async (hands) => {
      await step("cart.js")(hands);
      expect(commitsOf(hands.app)).toEqual([]);
      await step("more.js")(hands);
    };
    const app = await planning(planOf(["Add cart", "test"]), [work], { shell: () => results.shift() ?? pass });
    await app.planit("build", "auto --commit");
    expect(commitsOf(app)).toEqual([["Add cart", "cart.js", "more.js"]]);
  });

  it("leaves out what the user changed while the build was paused in that step", async () => {
    const begin = (hands) => hands.write("begun.js").then(() => ({ kind: "aborted", reply: "" }));
    const app = await started([begin, both], {}, "--commit");
    await app.files.write("/project/mine.txt", "Mine");
    await app.cadence("go");
    expect(commitsOf(app)[0]).toEqual(["Add cart", "begun.js", "cart.js"]);
  });

  it("leaves out what the user changed during a wait for a usage limit", async () => {
    const app = await started([limit(60), both], {}, "--commit");
    await app.files.write("/project/mine.txt", "Mine");
    await app.pass(61 * minute);
    expect(commitsOf(app)[0]).toEqual(["Add cart", "cart.js"]);
  });

  it("does not commit a file that both the step and the user changed", async () => {
    const begin = (hands) => hands.write("begun.js").then(() => ({ kind: "aborted", reply: "" }));
    const app = await started([begin, both], {}, "--commit");
    await app.files.write("/project/begun.js", "Mine");
    await app.cadence("go");
    expect(commitsOf(app)).toEqual([["Add till", "till.js"]]);
    expect(app.result().notes).toEqual([expect.stringMatching(/Step 1: .*begun.js/)]);
  });

  it("leaves out the ticks of a plan that is in the project", async () => {
    const app = acting([both], { files: { "/project/plan.md": plan } });
    await app.planit("build", 'plan.md auto --commit --check "npm test"');
    expect(commitsOf(app)).toEqual([
      ["Add cart", "cart.js"],
      ["Add till", "till.js"],
    ]);
  });

  it.each([
    ["a hook fails", (commits) => Object.assign(commits, { hookFailure: "lint: bad cart" }), /Step 1: .*bad cart/s],
    ["a file held the user's work", (commits) => commits.uncommitted.add("cart.js"), /Step 1: .*cart\.js/s],
  ])("says so and goes on when %s", async (_, arrange, note) => {
    const app = await started([(hands) => arrange(hands.app.stepCommits) && both(hands)], {}, "--commit");
    expect(commitsOf(app).flat()).not.toContain("cart.js");
    expect(app.result()).toMatchObject({
      status: "done",
      notes: expect.arrayContaining([expect.stringMatching(note)]),
    });
  });
});
