import { expect, test } from "@jest/globals";
import fc from "fast-check";
import type { MemorySessionStore } from "../../composition/testing.ts";
import { drain } from "../support/headless.ts";
import { acting, fail, pass, planning, planOf } from "../support/jobs.ts";

const names = [..."abcd"];
const moves = ["work", "work", "work", "idle", "ask", "block", "error", "waste"];
const [maxCost, requestCost] = [0.55, 0.1];

/** Notes a copy of the session and the files after every stored event: each is a place where Pi may be killed. */
function recordingKills(app) {
  const kills = [];
  const append = app.session.append.bind(app.session);
  app.session.append = (stream, event) => {
    append(stream, event);
    kills.push({ session: app.session.copy(), files: Object.fromEntries(app.files.texts) });
  };
  return kills;
}

function modelOf(script: string[], kind: string) {
  const plays = {
    work: (hands) =>
      kind === "build" && hands.app.openTodos()[0] ? hands.step() : hands.write(`${hands.app.agent.prompts.length}`),
    idle: () => "Thinking.",
    ask: () => "Which way?",
    block: (hands) => hands.todo({ action: "block", text: "No key" }),
    error: () => ({ kind: "failed", reply: "", reason: "500" }),
    async waste(hands) {
      for (let n = 0; n < 20 && !hands.isStopped; n++) await hands.request("read", { n }, () => n);
    },
  };
  return [...script, "work"].map((move) => plays[move]);
}

/** The user goes on until the job is over. Each time, it may spend at most its bound and one request. */
async function finish(app) {
  for (let round = 0; round < 40 && !["done", "needs-review"].includes(app.jobs.result().status); round++) {
    const before = app.jobs.result().spent.cost;
    await app.jobs.go();
    expect(app.jobs.result().spent.cost - before).toBeLessThan(maxCost + requestCost);
  }
  return app.jobs.result();
}

const stepsEnded = (session: MemorySessionStore) =>
  session.read("cadence-job").flatMap(({ kind, step }) => (kind === "step ended" ? step : []));

test("with a restart after any event, replay equals live state, no step runs twice, and the bounds hold", async () => {
  const scenario = fc.record({
    kind: fc.constantFrom("build", "chain"),
    checked: fc.array(fc.boolean(), { minLength: 1, maxLength: names.length }),
    script: fc.array(fc.constantFrom(...moves), { maxLength: 6 }),
    failures: fc.array(fc.boolean(), { maxLength: 5 }),
  });
  await fc.assert(
    fc.asyncProperty(scenario, async ({ kind, checked, script, failures }) => {
      const steps = checked.map((hasCheck, at) =>
        hasCheck || at === 0 ? [names[at], `make ${names[at]}`] : names[at],
      );
      const options = {
        user: steps.map((step) => [step].flat()).map(([name, check]) => ({ name, prompt: name, check })),
        settings: { piAutoprompt: { maxCost } },
        shell: () => (failures.shift() ? fail : pass),
      };
      const runs = modelOf(script, kind);
      const app = kind === "build" ? await planning(planOf(...steps), runs, options) : acting(runs, options);
      const kills = recordingKills(app);
      await (kind === "build" ? app.plan.build() : app.tasks.runChain(names.slice(0, steps.length)));
      const live = await finish(app);
      expect(app.restart().jobs.result()).toEqual(live);

      for (const kill of kills) {
        const later = app.restart(kill);
        if (!later.jobs.result(kind)) continue;
        const sentBefore = later.session.read("cadence-job").filter(({ purpose }) => purpose === "start").length;
        const { steps: results } = await finish(later);
        await drain();
        expect(results.map(({ status }) => status)).toEqual(steps.map(() => "completed"));
        expect(stepsEnded(later.session).sort()).toEqual(results.map(({ id }) => id).sort());
        expect([later.said("error"), later.openTodos()]).toEqual(["", []]);
        const sentAfter = later.agent.prompts.filter((prompt) => names.includes(prompt));
        if (kind === "chain") expect(sentAfter).toEqual(names.slice(sentBefore, steps.length));
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});
