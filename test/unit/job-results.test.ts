import { describe, expect, test } from "@jest/globals";
import { acting, planning, planOf } from "../support/jobs.ts";

const proposing = (id: string, title: string) =>
  `Findings.\n\n\`\`\`plan\n${JSON.stringify({ summary: title, tiers: [{ id, label: id, items: [{ title }] }] })}\n\`\`\``;
const tiersOf = (holder) => holder.proposal?.tiers.map(({ id, items }) => `${id} ${items[0].title}`);
const aborted = { kind: "aborted", reply: "" };

describe("a Plan task's proposal", () => {
  test("is in the result of a chain: with its step, and joined with those of the other steps", async () => {
    const app = acting([proposing("P0", "Leak"), proposing("P3", "Unasked"), proposing("P2", "Dead code")], {
      user: { builtIns: true, tasks: [{ name: "Note", prompt: "Take a note" }] },
    });
    const result = await app.tasks.runChain(["Security", "Note", "Cleanup"]);
    expect(app.agent.prompts.map((prompt) => prompt.includes("```plan"))).toEqual([true, false, true]);
    expect(tiersOf(result)).toEqual(["P0 Leak", "P2 Dead code"]);
    expect(result.steps.map(tiersOf)).toEqual([["P0 Leak"], undefined, ["P2 Dead code"]]);
  });

  test("outlasts a restart in the middle of the chain", async () => {
    const first = acting([proposing("P0", "Leak"), aborted, proposing("P2", "Dead code")]);
    await first.tasks.runChain(["Security", "Cleanup"]);
    expect(tiersOf(await first.restart().jobs.go())).toEqual(["P0 Leak", "P2 Dead code"]);
  });

  test("is noted as missing, so that a chain's result does not pass for one with no findings", async () => {
    const result = await acting(["All is well."]).tasks.runChain(["Security"]);
    expect(result).toMatchObject({ proposal: undefined, notes: ['"Security" gave no readable plan block.'] });
  });

  test("is in the result of a task that was continued, also when that is asked for later", async () => {
    const app = acting([aborted, proposing("P0", "Leak")]);
    await app.tasks.run("Security");
    expect(tiersOf(await app.jobs.go())).toEqual(["P0 Leak"]);
    expect(tiersOf(app.restart().jobs.result())).toEqual(["P0 Leak"]);
  });
});

describe("a rewind", () => {
  test("gives subscribers the job's new result, and so does its undo", async () => {
    const app = await planning(planOf(["Add cart", "test cart"], "Add till"), [(hands) => hands.allSteps()]);
    await app.planit("build", "auto");
    const heard = [];
    app.jobs.subscribe((update) => heard.push(update));
    await app.cadence("rewind 2");
    expect(heard).toEqual([]);
    await app.cadence("rewind 2 --yes");
    await app.cadence("rewind undo --yes");
    expect(heard).toMatchObject([
      {
        type: "result",
        result: {
          status: "paused",
          reason: "it was rewound to before step 2",
          steps: [{ status: "completed" }, { status: "open", files: [] }],
        },
      },
      { type: "result", result: { status: "done", steps: [{ status: "completed" }, { status: "completed" }] } },
    ]);
  });
});

describe("a weakening that the agent is told of", () => {
  const suite = (how = "test") => `${how}("the cart is now empty", () => {\n  expect(cart()).toEqual([]);\n});\n`;
  const manifest = (test: string) => JSON.stringify({ scripts: { test } });
  async function resultAfter(name: string, [original, weakened, last]: string[]) {
    const weakens = (hands) => hands.write(name, weakened).then(hands.allSteps);
    const app = await planning(planOf(["Add cart", "npm test"]), [weakens, (hands) => hands.write(name, last)], {
      files: { [`/project/${name}`]: original },
    });
    await app.planit("build", "auto --no-check");
    return app.jobs.result();
  }

  test.each([
    ["cart.test.js", suite(), suite("test.skip"), 'the test "the cart is now empty" was skipped'],
    ["package.json", manifest("jest"), manifest("jest || true"), 'the script "test" was made to ignore a failure'],
  ])("has the same words whether %s is put right or not", async (name, original, weakened, what) => {
    expect((await resultAfter(name, [original, weakened, weakened])).doubts).toEqual([`${name}: ${what}`]);
    expect((await resultAfter(name, [original, weakened, original])).notes).toEqual([
      `Caught and put right: ${name}: ${what}`,
    ]);
  });

  test("is not put right by weakening the same test in another way", async () => {
    expect(await resultAfter("cart.test.js", [suite(), suite("test.skip"), ""])).toMatchObject({
      doubts: ['cart.test.js: the test "the cart is now empty" was removed'],
      notes: [],
    });
  });
});
