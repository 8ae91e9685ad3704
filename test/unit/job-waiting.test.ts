import { describe, expect, test } from "@jest/globals";
import { drain } from "../support/headless.ts";
import { acting, planning, planOf } from "../support/jobs.ts";

const user = ["a", "b", "c"].map((name) => ({ name, prompt: name, autoRun: true }));
const question = "The tests still fail. Should I change the test or the code?";

/** A run that does `act` once the test lets it. */
function held(act) {
  let resolve: () => void;
  const promise = new Promise<void>((given) => {
    resolve = given;
  });
  return { run: (hands) => promise.then(() => act(hands)), release: () => drain().then(resolve) };
}

describe("a chain that has waited for its turn", () => {
  test.each([
    [question, "paused", ["hi"]],
    ["All is well.", "unverified", ["hi", "a", "b"]],
  ])("after the reply %j is %s", async (reply, status, prompts) => {
    const first = held(() => reply);
    const app = acting([first.run, "Done."], { user });
    app.agent.userSends("hi");
    await drain();
    const [result] = await Promise.all([app.tasks.runChain("a, b"), first.release()]);
    expect([result.status, app.agent.prompts]).toEqual([status, prompts]);
    await app.cadence("go");
    expect(app.agent.prompts).toEqual(["hi", "a", "b"]);
  });

  test("is not sent after the task before it was blocked", async () => {
    const first = held((hands) => hands.todo({ action: "block", text: "I need the key." }));
    const app = acting([first.run, "Done."], { user });
    app.run("c");
    await drain();
    const [result] = await Promise.all([app.tasks.runChain("a, b"), first.release()]);
    expect([result.reason, app.agent.prompts]).toEqual([expect.stringContaining("I need the key"), ["c"]]);
  });

  test("does not talk over the question of a task that went in between", async () => {
    const first = held(() => "Done.");
    const app = acting([first.run, question, "Done."], { user });
    const chain = app.tasks.runChain("a, b");
    await drain();
    await Promise.all([app.run("c"), first.release()]);
    expect([(await chain).status, app.agent.prompts]).toEqual(["paused", ["a", "c"]]);
  });
});

test("a chain that the user starts after reading a question is sent", async () => {
  const app = acting([question, "Done."], { user });
  await app.say("hi");
  expect((await app.tasks.runChain("a, b")).status).toBe("unverified");
});

test("after Esc, a block does not set the build going by itself again", async () => {
  const block = (hands) => hands.todo({ action: "block", text: "Which one?" });
  const runs = [{ kind: "aborted", reply: "" }, block, (hands) => hands.step()];
  const app = await planning(planOf("a", "b"), runs);
  await app.plan.build();
  await app.say("Only do the first step");
  await app.say("The blue one");
  expect(app.openTodos()).toMatchObject([{ text: "Step 2: b" }]);
});

describe("a git branch that was changed from outside", () => {
  test("is noticed though the agent then lists the branches", async () => {
    const listing = async (hands) => {
      hands.app.git.state.branch = "other";
      await hands.request("bash", { command: "git branch" }, () => "* other");
      await hands.allSteps();
    };
    const app = await planning(planOf("a", "b"), [listing]);
    expect((await app.plan.build()).reason).toBe('the git branch was changed from "main" to "other"');
  });

  test.each(["manual", "auto"])("does not keep the user from finishing a %s build by hand", async (how) => {
    const runs = [(hands) => hands.step().then(() => "Go on?"), (hands) => hands.step()];
    const app = await planning(planOf(["a", "make"], ["b", "make"], "c"), runs, { mode: "rpc" });
    await app.plan.build({ how });
    await (how === "manual" ? app.say("Do the first step") : app.cadence("stop"));
    app.git.state.branch = "other";
    await app.say("Do the second step");
    expect(app.openTodos()).toMatchObject([{ text: "Step 3: c" }]);
  });
});

test.each([
  ["No.", "paused"],
  ["Please stop", "paused"],
  ["OK, let's stop here", "paused"],
  ["Not yet", "paused"],
  ["Yes, now", "unverified"],
])("after the answer %j, which changes no file, a chain is %s", async (answer, status) => {
  const app = acting(["Shall I go on?", "Very well."], { user });
  await app.tasks.runChain("a, b");
  await app.say(answer);
  expect([app.jobs.result().status, app.agent.prompts.includes("b")]).toEqual([status, status !== "paused"]);
});

test('what the agent does on "continue" is the work of the stopped build, though it closes no step', async () => {
  const runs = [{ kind: "aborted", reply: "" }, (hands) => hands.write("a.txt"), (hands) => hands.complete()];
  const app = await planning(planOf("a"), runs);
  await app.plan.build({ check: "make" });
  await app.say("continue");
  expect(await app.jobs.go()).toMatchObject({ status: "done", steps: [{ files: [{ path: "a.txt" }] }] });
});
