import { describe, expect, test } from "@jest/globals";
import { drain, headless } from "../support/headless.ts";
import { acting, planning, planOf } from "../support/jobs.ts";

const user = [
  { name: "a", prompt: "a", autoRun: true },
  { name: "b", prompt: "b", autoRun: true },
];
const bounded = (piAutoprompt: object) => ({ user, settings: { piAutoprompt } });

/** One turn that never ends by itself. Each request takes a minute and does something new. */
async function endless(hands) {
  for (let n = 0; n < 1000 && !hands.isStopped; n++) {
    hands.app.clock.advance(60_000);
    await hands.write("a", String(n));
  }
}

describe("within one turn", () => {
  test.each([
    [{ maxCost: 1.05 }, 11, "$1.05 (maxCost)"],
    [{ maxTokens: 450 }, 5, "450 tokens (maxTokens)"],
    [{ maxMinutes: 3 }, 3, "3 minutes (maxMinutes)"],
    [{ maxRequests: 7 }, 7, "7 requests in one step (maxRequests)"],
    [{}, 200, "200 requests in one step (maxRequests)"],
  ])("%j stops a task, a chain and a build after %d requests", async (bounds, requests, reason) => {
    const expected = { status: "paused", reason: expect.stringContaining(reason), spent: { requests } };
    const app = await planning(planOf("a"), [endless], bounded(bounds));
    expect(await app.plan.build()).toMatchObject(expected);
    await app.planit("exit");
    expect(await app.tasks.run("a")).toMatchObject(expected);
    expect(await app.tasks.runChain(["a", "b"])).toMatchObject(expected);
    expect(app.agent.prompts).toHaveLength(3);
  });

  test.each([
    [{}, 23],
    [{ maxRepeats: 2 }, 5],
  ])("with %j a circle of three calls is stopped after %d requests", async (bounds, requests) => {
    const circle = async (hands) => {
      for (let n = 0; !hands.isStopped; n++) await hands.request("read", { path: n % 3 }, () => "the same");
    };
    expect(await acting([circle], bounded(bounds)).tasks.run("a")).toMatchObject({
      reason: expect.stringContaining("only repeated earlier calls"),
      spent: { requests },
    });
  });

  test("the same call with new results is no repeat", async () => {
    const poll = async (hands) => {
      for (let n = 0; n < 50; n++) await hands.request("bash", { command: "status" }, () => `${n}%`);
    };
    expect(await acting([poll], { user }).tasks.run("a")).toMatchObject({ status: "unverified" });
  });

  test("each step has its own requests, but todos that the model adds buy none", async () => {
    const long = await planning(planOf(..."abcdef"), [(hands) => hands.allSteps()], bounded({ maxRequests: 3 }));
    expect(await long.plan.build()).toMatchObject({ status: "unverified", spent: { requests: 12 } });
    const dodge = async (hands) => {
      while (!hands.isStopped) {
        const created = await hands.todo({ action: "create", text: "more" });
        await hands.complete(created?.event.id);
      }
    };
    const dodging = await planning(planOf("a"), [dodge], bounded({ maxRequests: 9 }));
    expect(await dodging.plan.build()).toMatchObject({ status: "paused", spent: { requests: 9 } });
  });

  test("a follow-up is stopped, and a turn of the user's is not", async () => {
    const counts = [];
    const work = async (hands) => {
      let n = 0;
      for (; n < 30 && !hands.isStopped; n++) await hands.write("a", `${counts.length} ${n}`);
      counts.push(n);
      return "Done.\n```followups\n- more\n```";
    };
    const app = acting([work], { mode: "terminal", settings: { piAutoprompt: { maxCost: 0.45 } } });
    await app.agent.userSends("go");
    await drain().then(() => app.clock.advance(10_000));
    await drain().then(app.finished);
    expect([counts, app.lastSaid()]).toEqual([[30, 5], expect.stringContaining("(maxCost) is reached")]);
  });

  test("a host that only asks for permission has its calls refused", async () => {
    const refusals = [];
    const oldHost = async ({ run }) => {
      for (let n = 0; n < 3; n++) {
        run.spend({ cost: 0.6 });
        refusals.push(Boolean(await run.permit("write", {})));
      }
    };
    const result = await acting([oldHost], bounded({ maxCost: 1 })).tasks.runChain("a, b");
    expect([refusals, result.status, result.steps[0].status]).toEqual([[false, true, true], "paused", "open"]);
  });
});

test.each([
  [{ maxCost: 5 }, { maxCost: 0.25 }, 3],
  [{ maxCost: 0.25 }, { maxCost: 5 }, 3],
  [{ maxCost: 0.25 }, { maxCost: null }, 3],
  [{ maxCost: null }, { maxCost: 0.25 }, 3],
  [{}, { maxRequests: 5000 }, 200],
])("the user's %j and the project's %j allow %d requests", async (own, ofProject, requests) => {
  const files = { "/project/.pi/settings.json": JSON.stringify({ piAutoprompt: ofProject }) };
  expect(await acting([endless], { ...bounded(own), files }).tasks.run("a")).toMatchObject({ spent: { requests } });
});

test("a chain's cost adds up over its steps, and going on gives it the bound anew", async () => {
  const app = acting([(hands) => hands.write("a", hands.prompt)], bounded({ maxCost: 0.15 }));
  expect((await app.tasks.runChain("a, b, a, b")).status).toBe("paused");
  expect(await app.jobs.go()).toMatchObject({ spent: { requests: 4 } });
});

test("unrelated work while a build is paused is not in its ledger", async () => {
  const lookUp = (hands) => hands.request("read", {}, () => "It is noon.");
  const app = await planning(planOf("a", "b"), [(hands) => hands.step().then(() => "Which way?"), lookUp]);
  await app.plan.build();
  await app.say("What time is it");
  expect(app.jobs.result("build")).toMatchObject({ status: "paused", spent: { requests: 2 } });
});

test("a model without a price is pointed out before the job starts, if there is a maxCost", async () => {
  for (const [bounds, warnings] of [
    [{ maxCost: 1 }, 1],
    [{}, 0],
  ]) {
    const app = acting([() => app.said("warning")], { ...bounded(bounds), models: ["p/free"] });
    app.models.known = () => [{ provider: "p", id: "free", hasKey: true, hasPrice: false }];
    await app.tasks.runChain("a");
    expect(app.reports()[0][1].match(/p\/free has no price, so maxCost cannot hold/g) ?? []).toHaveLength(warnings);
  }
});

test("a mistyped bound is reported once, and the status shows the bounds that hold", async () => {
  const app = headless({
    mode: "terminal",
    settings: { piAutoprompt: { maxCost: "five" } },
    files: { "/project/.pi/settings.json": JSON.stringify({ piAutoprompt: { maxTurns: 2 } }) },
  });
  await app.overview.command("");
  expect(app.said("warning").match(/maxCost/g)).toHaveLength(1);
  expect(app.lastSaid()).toMatch(/"maxCost"[\s\S]*maxTurns=2, maxCost=none/);
});

test("a bound holds in any letter case", async () => {
  const app = headless({ settings: { piAutoPrompt: { MaxCost: 2 } } });
  expect(await app.autoprompt.status()).toContain("maxCost=$2.00");
});
