import { describe, expect, test } from "@jest/globals";
import { drain, modified } from "../support/headless.ts";
import { acting, fail, pass, planning, planOf } from "../support/jobs.ts";

const user = [
  { name: "test", prompt: "test", autoRun: true },
  { name: "release", prompt: "release", autoRun: true },
  { name: "checked", prompt: "checked", autoRun: true, check: "make" },
  { name: "look", prompt: "look", autoRun: true, readOnly: true },
  { name: "commit", prompt: "commit", autoRun: true, requireDirty: true, neverPushes: true },
];
const question = "The tests still fail. Should I change the test or the code?";
const error = { kind: "failed", reply: "", reason: "500" };
const oneStep = (hands) => hands.step();
const allSteps = (hands) => hands.allSteps();

describe("a block", () => {
  test("stops a build at once, shows the reason, and the build goes on once the step is closed", async () => {
    const block = async (hands) => {
      await hands.todo({ action: "block", text: "I need the staging key." });
      await hands.write("late.txt");
    };
    const results = [fail];
    const app = await planning(planOf("a", "b"), [block, oneStep, allSteps, (hands) => hands.write("fix.txt")], {
      shell: () => results.shift() ?? pass,
    });
    expect(await app.plan.build({ check: "make" })).toMatchObject({
      status: "blocked",
      reason: "I need the staging key.",
      steps: [{ status: "blocked" }, { status: "open" }],
    });
    expect(app.lastSaid()).toContain("The build is blocked at 0/2: I need the staging key.");
    expect(app.agent.briefings[0]).toContain('call todo with action "block"');
    expect(app.files.texts.has("/project/late.txt")).toBe(false);

    await app.say("It is in .env");
    expect(app.jobs.result()).toMatchObject({ status: "done", check: { attempts: 2 } });
  });

  test("has the answer sent with the step, and says once that an answer did not finish it", async () => {
    const block = (hands) => hands.todo({ action: "block", text: "How large?" });
    const app = await planning(planOf("a", "b"), [block, (hands) => hands.write("size.txt"), "Noted."]);
    await app.plan.build();
    expect(app.lastSaid()).toContain("How large?\n");
    await app.say("10 MB");
    expect(app.agent.briefings.at(-1)).toContain(`waiting at step ${app.openTodos()[0].id}`);
    await app.say("Thanks");
    expect(app.said().match(/the work still waits/g)).toHaveLength(1);
  });

  test("is over once the answer's run closes the step, and the rest of that run is held to the bounds", async () => {
    const block = (hands) => hands.todo({ action: "block", text: "How large?" });
    const answered = async (hands) => {
      await hands.step();
      expect(hands.app.jobs.result().reason).toBe("it is still running");
      for (let n = 0; n < 50; n++) await hands.write(`${n}.txt`);
    };
    const app = await planning(planOf("a", "b"), [block, answered], { settings: { piAutoprompt: { maxRequests: 5 } } });
    await app.plan.build();
    await app.say("10 MB");
    expect(app.jobs.result()).toMatchObject({ status: "paused", reason: expect.stringContaining("maxRequests") });
    expect(app.files.texts.has("/project/10.txt")).toBe(false);
  });

  test("stops a chain, whose step is not taken for done", async () => {
    const app = acting([(hands) => hands.todo({ action: "block", text: "No database." }), "Done."], { user });
    expect(await app.tasks.runChain("test, release")).toMatchObject({ status: "blocked", reason: "No database." });
    expect([app.agent.prompts, app.agent.briefings[0]]).toEqual([["test"], expect.stringContaining('"block"')]);
  });

  test("holds when the answer is met with the same block", async () => {
    const app = acting([(hands) => hands.todo({ action: "block", text: "No database." })], { user });
    await app.tasks.runChain("test, release");
    await app.say("Try again");
    expect([app.agent.prompts, app.jobs.result().status]).toEqual([["test", "Try again"], "blocked"]);
  });

  test.each([
    [{ action: "block" }, 'needs "text"'],
    [{ action: "block", text: "x" }, "No task, chain or build is running"],
  ])("%j is refused", (input, reason) => expect(acting([]).todos.tool(input).reason).toContain(reason));
});

describe("a question", () => {
  test("holds a chain, and the answer continues the step, after a restart too", async () => {
    const first = acting([question, "And the other one?", "Fixed.", "Released."], { user });
    expect(await first.tasks.runChain("test, release")).toMatchObject({
      status: "paused",
      reason: "the agent asked you something",
      steps: [{ status: "open" }, { status: "open" }],
    });
    const app = first.restart();
    await app.say("The code");
    expect(app.agent.prompts).toEqual(["The code"]);
    await app.say("That too");
    expect([app.agent.prompts, app.jobs.result().status]).toEqual([["The code", "That too", "release"], "unverified"]);
  });

  test("holds a repair", async () => {
    const app = await planning(planOf("a"), [(hands) => hands.step().then(() => question)], { shell: () => fail });
    expect([(await app.plan.build({ check: "make" })).status, app.agent.prompts.length]).toEqual(["paused", 1]);
  });

  test("does not hold up a build whose check passes, or a read-only task", async () => {
    const app = await planning(planOf("a"), [(hands) => hands.step().then(() => "Shall I commit?"), question], {
      user,
    });
    expect((await app.plan.build({ check: "make" })).status).toBe("done");
    expect((await app.tasks.run("look")).status).toBe("unverified");
  });

  test.each([
    ["Esc", (app) => app.agent.interrupt(), "The code"],
    ["/cadence stop", (app) => app.cadence("stop"), "The code"],
    ["another task", (app) => app.tasks.run("look"), "The code"],
    ["an answer that calls it off", () => undefined, "Stop, leave it"],
  ])("after %s the chain does not go on unasked", async (_what, act, answer) => {
    const app = acting([question, "Fine."], { user });
    await app.tasks.runChain("test, release");
    await act(app);
    await app.say(answer);
    expect(app.agent.prompts).not.toContain("release");
    await app.cadence("go");
    expect(app.agent.prompts.at(-1)).toBe("release");
  });

  test("may be answered with a push, though the task never pushes", async () => {
    const push = async ({ run }) => (await run.permit("bash", { command: "git push" }))?.reason ?? "Pushed.";
    const app = acting(["Committed. Shall I push?", push], { user, git: { changes: [modified("a")] } });
    await app.tasks.run("commit");
    expect(await app.agent.userSends("Yes")).toMatchObject({ reply: "Pushed." });
  });
});

describe("the user speaks during a job", () => {
  const interrupted = (then) => async (hands) => {
    await hands.write("before.txt");
    hands.app.agent.userJoins();
    await then?.(hands);
  };

  test.each([
    ["does nothing", undefined, "paused", 1],
    ["changes a file", (hands) => hands.write("after.txt"), "unverified", 2],
    ["closes a step", (hands) => hands.complete(), "unverified", 2],
  ])("and the agent then %s", async (_what, then, status, prompts) => {
    const app = await planning(planOf("a", "b"), [interrupted(then), allSteps]);
    expect([(await app.plan.build()).status, app.agent.prompts.length]).toEqual([status, prompts]);
  });

  test("and a chain sends no further step", async () => {
    const app = acting([interrupted(), "Done."], { user });
    expect([(await app.tasks.runChain("test, release")).reason, app.agent.prompts]).toEqual([
      expect.stringContaining("you spoke"),
      ["test"],
    ]);
  });
});

test("a job pauses when the agent stops after another gate denied its call", async () => {
  const denied = ({ run }) => run.proceed([{ tool: "bash", input: {}, result: "Denied", wasDenied: true }]);
  const app = await planning(planOf("a"), [denied]);
  expect([(await app.plan.build()).reason, app.agent.prompts.length]).toEqual([expect.stringContaining("denied"), 1]);
});

test("after Esc, closing a step restarts nothing, and closing the last runs the check without a repair", async () => {
  const app = await planning(planOf("a", "b"), [{ kind: "aborted", reply: "" }, oneStep], { shell: () => fail });
  await app.plan.build({ check: "make" });
  await app.say("Do the first");
  await app.say("Do the second");
  expect([app.agent.prompts.length, app.commands.scripts, app.jobs.result().status]).toEqual([3, ["make"], "failed"]);
});

test("a build that waits for a background job goes on when a later run closes the step", async () => {
  const app = await planning(planOf("a", "b"), [...Array(4).fill("Waiting for the server."), oneStep]);
  expect((await app.plan.build()).reason).toContain("no progress");
  await app.say("The server is up");
  expect(app.jobs.result().status).toBe("unverified");
});

describe("the git branch", () => {
  const switching = (command) => async (hands) => {
    await hands.request("bash", { command }, () => {
      hands.app.git.state.branch = "other";
    });
    await hands.allSteps();
  };

  test("pauses the job if it was changed from outside, even within a turn, and going on accepts it", async () => {
    const app = await planning(planOf("a", "b"), [switching("ls"), allSteps]);
    expect((await app.plan.build()).reason).toBe('the git branch was changed from "main" to "other"');
    expect(app.files.texts.has("/project/b.txt")).toBe(false);
    expect((await app.jobs.go()).status).toBe("unverified");
  });

  test("may be changed by the agent", async () => {
    const app = await planning(planOf("a", "b"), [switching("git checkout -b other")]);
    expect((await app.plan.build()).status).toBe("unverified");
  });
});

describe("a read-only task that broke off", () => {
  const tryWrite = async ({ run }) => ((await run.permit("write", {})) ? "Refused." : "Written.");

  test.each([
    [error, ["continue", "now write"], ["Refused.", "Written."]],
    [error, ["weiter", "now write"], ["Refused.", "Written."]],
    [{ kind: "aborted", reply: "" }, ["continue", "now write"], ["Refused.", "Written."]],
    [{ kind: "aborted", reply: "" }, ["now write"], ["Written."]],
  ])("with %j keeps its terms until it has ended: %j", async (ending, messages, replies) => {
    const first = acting([ending, tryWrite], { user });
    await first.tasks.run("look");
    const app = first.restart();
    const got = [];
    for (const message of messages) {
      got.push((await app.agent.userSends(message)).reply);
      await drain().then(app.finished);
    }
    expect(got).toEqual(replies);
  });

  test("keeps them through a second error, and loses them to /cadence stop", async () => {
    const app = acting([error, error, tryWrite], { user });
    await app.tasks.run("look");
    await app.say("continue");
    expect((await app.restart().agent.userSends("again")).reply).toBe("Refused.");
    await app.cadence("stop");
    expect((await app.agent.userSends("again")).reply).toBe("Written.");
  });
});

describe("going on", () => {
  test("/cadence skip passes over the step of a chain and of a build", async () => {
    const chain = acting([error, "Done."], { user });
    await chain.tasks.runChain("test, release");
    expect([await chain.cadence("skip"), chain.agent.prompts]).toEqual(["done", ["test", "release"]]);
    const build = await planning(planOf("a", "b"), [question, allSteps]);
    await build.plan.build({ check: "make" });
    expect(await build.jobs.skip()).toMatchObject({
      status: "done",
      steps: [{ status: "skipped" }, { status: "completed" }],
    });
  });

  test("/cadence go prefers a paused chain to a task that the conversation has moved past", async () => {
    const app = acting([error, { kind: "aborted", reply: "" }, "Done."], { user });
    await app.tasks.runChain("test");
    await app.tasks.run("release");
    await app.say("Something else");
    expect((await app.jobs.go()).kind).toBe("chain");
  });

  test.each(["go", "skip", "accept", "diff", "rewind"])("/cadence %s says when there is no job", async (word) => {
    const app = acting([]);
    expect([await app.cadence(word), app.lastSaid()]).toEqual(["failed", expect.stringMatching(/^(There is no|No )/)]);
  });

  test("a kill during a step's check reruns only the check", async () => {
    const first = acting(["Migrated."], { user, shell: () => new Promise(() => {}) });
    first.tasks.runChain("checked, release");
    await drain();
    const app = first.restart({ shell: () => pass });
    expect([await app.cadence("go"), app.commands.scripts, app.agent.prompts]).toEqual(["done", ["make"], ["release"]]);
  });

  test("a step that was cut off is continued as such, though it made its own guard false", async () => {
    const first = acting([() => new Promise(() => {}), "Done."], { user, git: { changes: [modified("a")] } });
    first.tasks.runChain("commit, release");
    await drain();
    const app = first.restart({ git: { changes: [] } });
    expect([await app.cadence("go"), app.agent.prompts]).toEqual([
      "done",
      [expect.stringMatching(/^The task below was interrupted[\s\S]*commit$/), "release"],
    ]);
  });

  test("a task may come twice in a chain, each time with its own arguments", async () => {
    const app = acting(["Done."], { user: { tasks: user, chains: { both: ["test -- unit", "release", "test"] } } });
    await app.tasks.runChain("both", { args: "all" });
    expect(app.agent.prompts).toEqual(["test\n\nunit", "release\n\nall", "test\n\nall"]);
  });
});

describe("a chain with until", () => {
  const looping = { tasks: user, chains: { loop: { steps: ["test", "release"], until: "make", maxRounds: 3 } } };

  test.each([
    [[pass], "done", 2],
    [[fail, pass], "done", 4],
    [[fail, fail, fail], "failed", 6],
  ])("repeats its steps until the command passes: %j", async (results, status, prompts) => {
    const app = acting(["Done."], { user: looping, shell: () => results.shift() });
    expect([(await app.tasks.runChain("loop")).status, app.agent.prompts.length]).toEqual([status, prompts]);
    if (prompts > 2) expect(app.agent.prompts[2]).toMatch(/^test\n\nThis is round 2 of 3[\s\S]*1 test failed/);
  });
});

test("the built-in Tests task is held to the project's own command", async () => {
  const files = { "/project/package.json": '{"scripts":{"test":"node --test"}}' };
  const app = acting(["1 test still fails."], { files, shell: () => fail, git: { changes: [modified("a")] } });
  expect(await app.tasks.runChain("Tests, Commit")).toMatchObject({
    status: "failed",
    steps: [{ status: "failed", check: { command: "npm test", exitCode: 1 } }, { status: "open" }],
  });
});

test("subscribers hear the start, each step and the result, also of a job that is refused", async () => {
  const app = acting(["Done."], { user });
  const heard = [];
  app.jobs.subscribe((update) => heard.push(`${update.type} ${update.step?.title ?? update.result?.status ?? ""}`));
  app.jobs.subscribe(() => {
    throw new Error("A subscriber's fault");
  });
  await app.run("chain test, checked");
  await app.run("commit");
  await app.run("nope");
  expect(heard).toEqual(["started ", "step test", "step checked", "result done", "result blocked", "result failed"]);
});
