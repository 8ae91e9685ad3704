import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { drain, headless, modified } from "../support/headless.ts";
import { planBlock } from "../support/samples.ts";

const plan = "# Plan\n### Step 1: a\nCheck: `make a`\n### Step 2: b\n";
const endless = "Done.\n```followups\n- more\n```";

function world() {
  const open = [];
  const faults = [];
  const script = async (prompt, run) => {
    if (open.length > 0) faults.push(`"${prompt}" was sent during another run`);
    const answer = await new Promise((resolve) => open.push(resolve));
    const wasPlanning = app.planMode.state.phase === "planning";
    if (!(await run.permit("write", {}))) {
      if (wasPlanning && app.planMode.state.phase === "planning") faults.push("wrote while planning");
      await app.files.write("/project/a", String(app.agent.prompts.length));
    }
    open.shift();
    return answer;
  };
  const user = [
    { name: "a", prompt: "a", autoRun: true, check: "x" },
    { name: "b", prompt: "b", model: "p/other" },
    { name: "look", prompt: "look", category: "Plan" },
  ];
  let checks = 0;
  const shell = () => ({ code: checks++ % 3 === 2 ? 0 : 1, output: "" });
  const app = headless({
    mode: "terminal",
    script,
    user,
    shell,
    models: ["p/own", "p/other"],
    git: { changes: [modified("a")] },
  });
  app.ui.terminal.pickItems = async ({ proposal: { tiers } }) => [{ tier: tiers[0], item: tiers[0].items[0] }];
  let back = app.session.bookmark();
  const fails = (work) => work.catch((error) => faults.push(error));
  const actions = {
    ...Object.fromEntries(
      ["a", "b", "look", "chain a, b", "chain b, a", "resume", "replan"].map((typed) => [
        `/do-always ${typed}`,
        () => fails(app.run(typed)),
      ]),
    ),
    ...Object.fromEntries(
      ["", "think", "write", "build", "exit", "replan", "finish"].map((typed) => [
        `/planit ${typed}`,
        () => fails(app.plan.command(typed)),
      ]),
    ),
    ...Object.fromEntries(
      ["go", "skip", "stop", "accept", "rewind", "rewind undo"].map((typed) => [
        `/cadence ${typed}`,
        () => fails(app.overview.command(typed)),
      ]),
    ),
    "reply: question": () => open[0]?.("Which one?"),
    "todo: block": () => app.todos.tool({ action: "block", text: "No key" }),
    "todo: cancel": () => app.todos.tool({ action: "cancel", id: app.openTodos()[0]?.id, text: "Not needed" }),
    "user: done": () => app.todos.command(`done ${app.openTodos()[0]?.id}`),
    "switch branch": () => {
      app.git.state.branch += "x";
    },
    "reply: plan": () => open[0]?.(plan),
    "reply: proposal": () => open[0]?.(planBlock),
    "reply: follow-up": () => open[0]?.(endless),
    abort: () => open[0]?.({ kind: "aborted", reply: "" }),
    error: () => open[0]?.({ kind: "failed", reply: "", reason: "scripted" }),
    "todo: create": () => app.todos.tool({ action: "create", text: "more" }),
    "todo: complete": () => app.todos.tool({ action: "complete", id: app.openTodos()[0]?.id }),
    type: () => {
      app.ui.terminal.editor = "";
      app.agent.userSends("typed");
    },
    escape: () => app.agent.isBusy() || app.agent.interrupt(),
    compact: () => app.session.compact(),
    mark: () => {
      back = app.session.bookmark();
    },
    move: () => app.agent.isBusy() || [back(), app.agent.interrupt()],
    wait: () => app.clock.advance(10_000),
  };
  return { app, actions, open, faults };
}

/** The user is away, and the model always has more to do. */
async function leaveAlone({ app, actions, open }) {
  const limit = app.agent.prompts.length + 300;
  for (let quiet = 0; quiet < 3 && app.agent.prompts.length < limit; quiet = open.length > 0 ? 0 : quiet + 1) {
    if (open.length > 0) for (const name of ["todo: create", "todo: complete", "reply: follow-up"]) actions[name]();
    await drain().then(actions.wait).then(drain);
  }
}

test("under any mix of commands and accidents: one send at a time, no write while planning, a true replay, and an end", async () => {
  const step = fc.tuple(
    fc.constantFrom(...Object.keys(world().actions)),
    fc.constantFrom(0, 1, 5, 20, "all", "all", "all"),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 40, size: "max" }), async (steps) => {
      const { app, actions, open, faults } = world();
      for (const [name, ticks] of steps) {
        actions[name]();
        if (ticks === "all") await drain();
        else for (let tick = 0; tick < ticks; tick++) await undefined;
      }

      const before = app.agent.prompts.length;
      await leaveAlone({ app, actions, open });
      expect([faults, app.said("error"), open.length]).toEqual([[], "", 0]);
      expect(app.agent.prompts.length - before).toBeLessThan(100);

      const replayed = app.restart();
      const stateOf = async ({ planMode, todos, autoprompt, jobs }) =>
        JSON.stringify([
          planMode.state.phase,
          planMode.state.path,
          ["task", "chain", "items", "build"].map((kind) => jobs.result(kind)),
          [...todos.list.byId],
          await autoprompt.status(),
        ]);
      expect(await stateOf(replayed)).toBe(await stateOf(app));
      app.agent.close();
      await app.finished();
      expect(app.models.selected.model).toBe("p/own");
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("two instances share nothing", async () => {
  const [one, other] = [headless(), headless()];
  await one.plan.command("");
  await one.todos.command("add mine");
  expect([other.planMode.state.phase, other.openTodos(), other.ui.notices]).toEqual(["idle", [], []]);
});
