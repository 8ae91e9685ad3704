import { describe, expect, it } from "@jest/globals";
import { acting, planning, planOf } from "../support/jobs.ts";

const plan = planOf(["Add cart", "test cart"], "Add till", "Add door");

/** A host that asks for a fresh start before each step, and does so many. */
const working =
  (starts: string[], count = 3, reply = "Done.") =>
  async (hands) => {
    for (let done = 0; done < count && hands.app.openTodos().length > 0; done++) {
      starts.push(await hands.run.freshStart());
      const [{ id, text }] = hands.app.openTodos();
      await hands.todo({ action: "add", id, text: `A note on ${text}` });
      expect(await hands.run.freshStart()).toBeUndefined();
      await hands.step();
    }
    return reply;
  };

describe("--fresh-steps", () => {
  it("gives each step of one run the plan, the open steps, and the receipts and notes so far", async () => {
    const starts = [];
    const app = await planning(plan, [working(starts)]);
    await app.planit("build", "auto --fresh-steps --commit");
    expect(app.jobs.result().status).toBe("done");
    expect(app.agent.prompts).toHaveLength(1);
    const [cart, , door] = app.jobs.result().steps;
    for (const start of starts) expect(start).toMatch(/<plan>\n# Shop.*<\/plan>/s);
    for (const start of starts) expect(start).toContain('action "block"');
    expect(starts[2]).toContain(`- ${door.id}: Step 3: Add door`);
    expect(starts[2]).not.toContain(cart.id);
    expect(starts[2]).toContain(
      [
        "- Step 1: Add cart (completed)",
        "  Changed: cart.txt +1 -0 (new)",
        "  Check: test cart (passed)",
        `  Committed as ${cart.commit.slice(0, 8)}`,
        "  Note: A note on Step 1: Add cart",
      ].join("\n"),
    );
  });

  it.each([
    ["keeps", true],
    ["drops", false],
  ])("gives the instructions and the check once to a host that %s the run's prompt", async (_what, keepsPrompt) => {
    const requests = [];
    const oneStep = async (hands) => {
      const { text } = await hands.app.conversation.freshStart({ keepsPrompt });
      requests.push(keepsPrompt ? `${hands.prompt}\n${text}` : text);
      await hands.step();
    };
    await (await planning(plan, [oneStep])).planit("build", "auto --fresh-steps --check make");
    const told = (request) =>
      [/As you finish each step/g, /check runs: make/g].map((words) => request.match(words)?.length);
    expect(requests.map(told)).toEqual(Array(3).fill([1, 1]));
  });

  it("is off by default", async () => {
    const starts = [];
    await (await planning(plan, [working(starts)])).planit("build", "auto");
    expect(starts).toEqual([undefined, undefined, undefined]);
  });

  it("keeps what the user said, with the question that it answers, over a restart", async () => {
    const starts = [];
    const first = await planning(plan, [working(starts, 1, "Red or blue?"), working(starts)]);
    first.conversation.userSaid("Before the build.");
    await first.planit("build", "auto --fresh-steps");
    const app = first.restart();
    await app.say("The second.");
    expect(app.jobs.result().status).toBe("done");
    expect(starts.at(-1)).toContain("<agent>\nRed or blue?\n</agent>\n<user>\nThe second.\n</user>");
    expect(starts.at(-1)).not.toContain("Before the build");
  });

  it("does not start a step afresh twice, and tells it all again after a compaction", async () => {
    const starts = [];
    const ask = async ({ run }) => {
      starts.push(await run.freshStart());
      return { kind: "aborted", reply: "" };
    };
    const app = await planning(plan, [working(starts, 1), ask]);
    await app.planit("build", "auto --fresh-steps");
    await app.cadence("go");
    expect(app.agent.briefings.at(-1) ?? "").not.toContain("A note on");
    app.session.compact();
    await app.cadence("go");
    expect(starts.slice(1)).toEqual([expect.stringContaining("A note on"), undefined, undefined]);
    expect(app.agent.briefings.at(-1)).toMatch(/<plan>.*A note on Step 1/s);
  });

  it("lets the model make all the todos in one context", async () => {
    const starts = [];
    const makeTodos = async (hands) => {
      for (const text of ["Add cart", "Add till"]) {
        starts.push(await hands.run.freshStart());
        await hands.todo({ action: "create", text });
      }
      return working(starts)(hands);
    };
    const app = await planning("# Shop\n\nMake a shop.\n", [makeTodos]);
    await app.planit("build", "auto --fresh-steps");
    expect(starts.map((start) => start !== undefined)).toEqual([true, false, false, true]);
  });

  it("keeps the conversation if the plan is nowhere else, and says so", async () => {
    const starts = [];
    const app = acting([async ({ run }) => void starts.push(await run.freshStart())]);
    await app.plan.command("");
    await app.planit("build", "auto --fresh-steps");
    expect(starts).toEqual([undefined]);
    expect(app.said("warning")).toContain("Fresh steps need a plan file");
  });
});
