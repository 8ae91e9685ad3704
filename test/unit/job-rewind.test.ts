import { describe, expect, test } from "@jest/globals";
import { drain } from "../support/headless.ts";
import { acting, fail, pass, planning, planOf, planPath } from "../support/jobs.ts";

const files = { "/project/shared.txt": "0\n", "/project/mine.txt": "mine\n" };
const project = (app) =>
  Object.fromEntries(
    [...app.files.texts].flatMap(([path, text]) => (path.startsWith("/project/") ? [[path.slice(9), text]] : [])),
  );

/** Each step adds a file of its own, and a line to one that they share. */
async function oneStep(hands) {
  await hands.write("shared.txt", `${hands.app.files.texts.get("/project/shared.txt")}more\n`);
  await hands.step();
}

async function built(options = {}) {
  const app = await planning(planOf("a", "b", "c"), [oneStep], { files, mode: "rpc", ...options });
  await app.plan.build({ how: "auto" });
  return app;
}

test("/cadence diff shows the whole job, or one step", async () => {
  const app = await built();
  await app.cadence("diff");
  expect(app.lastSaid().match(/^\S+ \+\d+ -\d+/gm)).toEqual([
    "a.txt +1 -0",
    "b.txt +1 -0",
    "c.txt +1 -0",
    "shared.txt +3 -0",
  ]);
  await app.cadence("diff 2");
  expect(app.lastSaid()).toMatch(/^b\.txt \+1 -0 \(new\)\n@@.*\n\+b\.txt\n\s*shared\.txt \+1 -0\n/);
  for (const typed of ["diff 4", "diff two"]) expect(await app.cadence(typed)).toBe("failed");
});

test("a rewind puts back the job's files alone, reopens the steps, tells the model, and can be undone", async () => {
  const app = await built();
  await app.files.write("/project/mine.txt", "edited\n");
  await app.files.write("/project/c.txt", "edited\n");
  const before = project(app);
  expect(await app.cadence("rewind 2")).toBe("done");
  expect(app.ui.dialogs.asked.at(-1)).toMatch(
    /^Rewind to before step 2 \(Step 2: b\)\?\nYou have edited these since.*\n {2}c\.txt\n\n.*\n {2}b\.txt\n {2}shared\.txt\n\n.*commits stay\.\n2 steps will be open again/,
  );
  expect(project(app)).toEqual({ "shared.txt": "0\nmore\n", "mine.txt": "edited\n", "a.txt": "a.txt\n" });
  expect(app.openTodos().map(({ text }) => text)).toEqual(["Step 2: b", "Step 3: c"]);
  expect((await app.restart().conversation.briefing()).text).toMatch(/has rewound to before step 2[\s\S]*shared\.txt/);

  const later = app.restart();
  expect(await later.cadence("rewind undo")).toBe("done");
  expect([project(later), later.openTodos(), later.jobs.result().status]).toEqual([before, [], "unverified"]);
});

test("after a rewind the build goes on from that step", async () => {
  const app = await built();
  await app.cadence("rewind 3");
  expect(await app.jobs.go()).toMatchObject({
    status: "unverified",
    steps: [{}, {}, { files: [{ path: "c.txt" }, {}] }],
  });
  expect(project(app)["shared.txt"]).toBe("0\nmore\nmore\nmore\n");
});

test("what the user changed during a pause is not the job's", async () => {
  const app = await planning(planOf("a", "b"), [(hands) => hands.step().then(() => "Go on?"), oneStep], { files });
  await app.plan.build();
  await app.files.write("/project/mine.txt", "edited\n");
  await app.files.write("/project/shared.txt", "edited\n");
  expect((await app.jobs.go()).steps[1].files.map(({ path }) => path)).toEqual(["b.txt", "shared.txt"]);
  await app.cadence("rewind --yes");
  expect(project(app)).toEqual({ "mine.txt": "edited\n", "shared.txt": "edited\n" });
});

test.each([
  ["rpc", "Nothing was rewound"],
  ["print", "add --yes"],
])("without a yes, nothing changes in %s mode", async (mode, said) => {
  const app = await built({ mode });
  const before = project(app);
  if (app.ui.dialogs) app.ui.dialogs.confirms = () => false;
  expect([await app.cadence("rewind"), project(app), app.lastSaid()]).toEqual([
    "failed",
    before,
    expect.stringContaining(said),
  ]);
});

test("a move to an earlier step offers to take the files along", async () => {
  let back: () => void;
  const remembering = async (hands) => {
    await oneStep(hands);
    back ??= hands.app.session.bookmark();
  };
  const app = await planning(planOf("a", "b", "c"), [remembering], { files, mode: "rpc" });
  await app.plan.build({ how: "auto" });
  back();
  await drain();
  expect(app.ui.dialogs.asked.at(-1)).toContain("Rewind the files too, to before step 2");
  expect(project(app)).toEqual({ "shared.txt": "0\nmore\n", "mine.txt": "mine\n", "a.txt": "a.txt\n" });
  expect((await app.jobs.go()).status).toBe("unverified");
});

test("a timed follow-up can be looked at and rewound", async () => {
  const app = acting(["Done.\n```followups\n- more\n```", (hands) => hands.write("shared.txt", "1\n")], {
    files,
    mode: "terminal",
  });
  await app.agent.userSends("go");
  await drain().then(() => app.clock.advance(10_000));
  await drain().then(app.finished);
  expect((await app.jobs.changes()).files).toMatchObject([{ path: "shared.txt", added: 1, removed: 1 }]);
  await app.cadence("rewind");
  expect(project(app)["shared.txt"]).toBe("0\n");
});

const tasks = [
  { name: "a", prompt: "a", autoRun: true },
  { name: "b", prompt: "b", autoRun: true },
  { name: "look", prompt: "look", autoRun: true, readOnly: true },
];
const append = (hands, line) =>
  hands.write("shared.txt", `${hands.app.files.texts.get("/project/shared.txt")}${line}\n`);

describe("steps that ended out of order", () => {
  async function builtBackwards(firstStep = (hands) => append(hands, "a")) {
    const backwards = async (hands) => {
      const [a, b] = hands.app.openTodos();
      await append(hands, "b");
      await hands.complete(b.id);
      await firstStep(hands);
      await hands.complete(a.id);
    };
    const app = await planning(planOf("a", "b"), [backwards], { files });
    await app.plan.build();
    return app;
  }

  test("are rewound to how the files were before the job", async () => {
    const app = await builtBackwards();
    await app.cadence("rewind --yes");
    expect(project(app)["shared.txt"]).toBe("0\n");
  });

  test("are not rewound singly if that would take the work of a step that stays done", async () => {
    const app = await builtBackwards();
    expect(await app.cadence("rewind 2 --yes")).toBe("failed");
    expect(app.lastSaid()).toContain("Step 1 changed shared.txt after step 2 began");
    expect(project(app)["shared.txt"]).toBe("0\nb\na\n");
  });

  test("are rewound singly if they share no file", async () => {
    const app = await builtBackwards((hands) => hands.write("a.txt"));
    await app.cadence("rewind 2 --yes");
    expect(project(app)).toMatchObject({ "shared.txt": "0\n", "a.txt": "a.txt\n" });
  });
});

test("a chain that went round is rewound to before its first round", async () => {
  const results = [fail, pass];
  const user = { tasks, chains: { loop: { steps: ["a", "b"], until: "make" } } };
  const runs = ["Done.", (hands) => append(hands, "b"), (hands) => append(hands, "a"), "Done."];
  const app = acting(runs, { files, user, shell: () => results.shift() });
  await app.tasks.runChain("loop");
  await app.cadence("rewind --yes");
  expect(project(app)["shared.txt"]).toBe("0\n");
});

test("a rewind to a step that has not begun leaves the current step's work", async () => {
  const app = await planning(planOf("a", "b"), [(hands) => hands.write("a.txt").then(() => "Go on?")], { files });
  await app.plan.build();
  expect(await app.cadence("rewind 2 --yes")).toBe("failed");
  expect(app.lastSaid()).toContain("Step 2 has not begun");
  expect(project(app)["a.txt"]).toBe("a.txt\n");
});

test("after a kill, a rewind takes back the half-done step, and not what the user writes later", async () => {
  const first = acting([(hands) => hands.write("half.txt").then(() => new Promise(() => {}))], { files, user: tasks });
  first.tasks.runChain("a, b");
  await drain();
  const app = first.restart();
  expect((await app.jobs.changes()).files).toMatchObject([{ path: "half.txt" }]);
  await app.files.write("/project/mine.txt", "edited\n");
  await app.cadence("rewind --yes");
  expect(project(app)).toEqual({ "shared.txt": "0\n", "mine.txt": "edited\n" });
});

test("ticking a step by hand does not make the user's edits the job's", async () => {
  const app = await planning(planOf("a", "b", "c"), [(hands) => hands.step().then(() => "Go on?")], { files });
  await app.plan.build();
  await app.files.write("/project/mine.txt", "edited\n");
  await app.todos.command(`cancel ${app.openTodos()[0].id}`);
  await drain();
  await app.cadence("rewind --yes");
  expect(project(app)).toEqual({ "shared.txt": "0\n", "mine.txt": "edited\n" });
});

test("a rewind is of the job that changed files last, whatever its kind", async () => {
  const runs = [(hands) => hands.write("chain.txt"), "Done.", oneStep, "Done."];
  const app = acting(runs, { files: { ...files, [planPath]: planOf("a") }, user: tasks });
  await app.tasks.runChain("a, b");
  await app.planit("resume", "1");
  await app.plan.build();
  await app.run("look");
  expect((await app.jobs.changes()).title).toBe("Shop");
});

test("a second undo reopens the steps whose files it takes away again", async () => {
  const app = await built();
  for (const typed of ["rewind 3", "rewind undo", "rewind undo"]) await app.cadence(typed);
  expect(project(app)["c.txt"]).toBeUndefined();
  expect(app.jobs.result()).toMatchObject({ status: "paused", steps: [{}, {}, { status: "open" }] });
  expect(app.openTodos()).toMatchObject([{ text: "Step 3: c" }]);
});

test("what the user accepted before a rewind is not accepted of the work after it", async () => {
  const app = await planning(planOf("a"), [(hands) => hands.complete()]);
  await app.plan.build({ check: "make" });
  await app.cadence("accept");
  await app.cadence("rewind --yes");
  expect((await app.jobs.go()).status).toBe("needs-review");
});

test("a task can be rewound after a read-only one, until a later task changes a file", async () => {
  const app = acting([(hands) => append(hands, "a"), "Fine.", (hands) => hands.write("b.txt")], { files, user: tasks });
  for (const name of ["a", "look"]) await app.run(name);
  expect(await app.restart().jobs.changes()).toMatchObject({ title: "a", files: [{ path: "shared.txt" }] });
  await app.cadence("rewind --yes");
  expect(project(app)["shared.txt"]).toBe("0\n");
  await app.run("b");
  expect(await app.jobs.changes()).toMatchObject({ title: "b", files: [{ path: "b.txt" }] });
});
