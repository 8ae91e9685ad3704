import { describe, expect, it } from "@jest/globals";
import fc from "fast-check";
import { readFindings } from "../../domain/review/findings.ts";
import { drain } from "../support/headless.ts";
import { planning, planOf } from "../support/jobs.ts";

const plan = planOf("Add cart", "Add till");
const block = (...lines: string[]) => `I looked.\n\`\`\`review\n${lines.join("\n")}\n\`\`\``;
const [clean, gap] = [block("none"), block("- missing: the till takes no cards")];
const allSteps = async (hands) => {
  await hands.allSteps();
  return "The builder's own words.";
};
const inTurn =
  (...replies) =>
  (request) => {
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    return typeof reply === "function" ? reply(request) : reply;
  };
const never = () => new Promise(() => {});

async function started(review, runs = [allSteps], options = {}) {
  const app = await planning(plan, runs, { review, ...options });
  const ended = app.planit("build", 'auto --review --check "npm test"');
  await drain();
  return { ...app, ended, result: () => app.jobs.result("build") };
}

describe("reading a reviewer's reply", () => {
  it.each([
    [block("None."), []],
    [block("- No findings"), []],
    [block("- missing: none", "- fault: none"), []],
    ["```Review\r\nnone\r\n```\r\n", []],
    [block("1. missing: a", "   and b", "fault: x.ts:3: c"), ["missing: a and b", "fault: x.ts:3: c"]],
    [block("None of the routes checks the token"), ["None of the routes checks the token"]],
    [`${gap}\nThe README says:\n${clean}`, ["missing: the till takes no cards"]],
    [block("- fault: \x1b]0;x\x07"), ["fault: ␛]0;x␇"]],
  ])("%j", (reply, findings) => expect(readFindings(reply)).toEqual(findings));

  it.each(["", "Looks good to me.", "```review\n```", "```review\nnone", "```json\n[]\n```"])(
    "does not take %j for a clean review",
    (reply) => expect(readFindings(reply)).toMatchObject({ kind: "refused" }),
  );

  it("loses no finding, whatever prose is around the block", () => {
    const prose = fc.string().map((text) => text.replace(/[`~]/g, ""));
    const findings = fc.uniqueArray(fc.nat(), { minLength: 1, maxLength: 30 });
    const holds = (before, numbers, after) => {
      const items = numbers.map((number) => `fault: a.ts:${number}: wrong`);
      expect(readFindings(`${before}\n${block(...items.map((item) => `- ${item}`))}\n${after}`)).toEqual(items);
    };
    fc.assert(fc.property(prose, findings, prose, holds), { seed: 17 });
  });
});

describe("--review", () => {
  it("sends the plan and the diff, and none of the builder's talk", async () => {
    const app = await started(inTurn(clean), [allSteps], {
      models: ["a/own", "b/other"],
      plan: { reviewModel: "other" },
    });
    expect(app.result().status).toBe("done");
    const [{ prompt, model }, ...more] = app.reviewer.requests;
    expect({ model, more }).toEqual({ model: "b/other", more: [] });
    expect(prompt).toMatch(/Step 2: Add till.*=== cart.txt.*1 \+cart.txt.*=== till.txt/s);
    expect(prompt).not.toContain("own words");
  });

  it("gives the builder one round, checks again, and shows the reviewer its answer", async () => {
    const fix = (hands) => hands.write("cards.txt").then(() => "Cards work now.");
    const app = await started(inTurn(gap, clean), [allSteps, fix]);
    expect(app.agent.prompts[1]).toContain("- missing: the till takes no cards");
    expect(app.reviewer.requests[1].prompt).toMatch(/cards.txt.*takes no cards.*Cards work now/s);
    expect(app.result()).toMatchObject({
      status: "done",
      check: { attempts: 2 },
      notes: ["Fixed or answered after the review: missing: the till takes no cards"],
    });
  });

  it("needs the user's review if a finding remains", async () => {
    const app = await started(inTurn(gap), [allSteps, "Not needed."]);
    expect(app.agent.prompts).toHaveLength(2);
    expect(app.result()).toMatchObject({
      status: "needs-review",
      doubts: ["Review: missing: the till takes no cards"],
    });
  });

  it("does not count a round that was cut off", async () => {
    const app = await started(inTurn(gap, gap, clean), [allSteps, { kind: "aborted", reply: "" }, "Fixed."]);
    await app.cadence("go");
    expect(app.result().status).toBe("done");
  });

  it("tries an unreadable reply once more", async () => {
    expect((await started(inTurn("Fine.", clean))).result().status).toBe("done");
    const app = await started(inTurn("Fine."));
    expect(app.reviewer.requests).toHaveLength(2);
    expect(app.result()).toMatchObject({ status: "needs-review", doubts: [expect.stringMatching(/no finished/)] });
  });

  it("needs review if the reviewer fails, and asks again when told to go on", async () => {
    const app = await started(inTurn(() => Promise.reject(new Error("401 bad key")), clean));
    expect(app.result()).toMatchObject({ status: "needs-review", doubts: ["There is no review: 401 bad key."] });
    await app.cadence("go");
    expect(app.result().status).toBe("done");
  });

  it("waits out a usage limit of the reviewer's", async () => {
    const app = await started(
      inTurn(() => Promise.reject(new Error("Usage limit reached. Try again in 5 min.")), clean),
    );
    expect(app.said()).toContain("Waiting until 14:37");
    app.clock.advance(6 * 60_000);
    await app.ended;
    expect(app.result().status).toBe("done");
  });

  it("names an unknown reviewModel before anything is sent", async () => {
    const app = await started(inTurn(clean), [allSteps], { models: ["a/own"], plan: { reviewModel: "a/owm" } });
    expect(await app.ended).toBe("failed");
    expect(app.agent.prompts).toEqual([]);
    expect(app.said()).toMatch(/"reviewModel" in .*config.json.*no model "a\/owm".*a\/own/);
  });

  it("is in the ledger, and stops at a bound", async () => {
    const endless = async ({ spend, proceed }) => {
      do spend({ input: 10, cost: 1 });
      while (proceed());
      return clean;
    };
    const app = await started(endless, [allSteps], { settings: { piAutoprompt: { maxCost: 3 } } });
    expect(app.result()).toMatchObject({ status: "paused", reason: expect.stringMatching(/review.*maxCost/) });
    expect(app.result().spent).toMatchObject({ requests: 7, cost: expect.closeTo(3.4) });
    expect(app.reviewer.requests[0].signal.aborted).toBe(true);
  });

  it("stops at Esc, even if the reviewer does not listen", async () => {
    const app = await started(inTurn(never, clean), [allSteps], { mode: "terminal" });
    app.agent.interrupt();
    await app.ended;
    expect(app.reviewer.requests[0].signal.aborted).toBe(true);
    expect(app.result()).toMatchObject({ status: "paused", reason: "its review was stopped" });
    await app.cadence("go");
    expect(app.result().status).toBe("done");
  });

  it("begins again after a message, with what that said and changed", async () => {
    const app = await started(inTurn(never, clean), [allSteps, (hands) => hands.write("late.txt")]);
    await app.say("Leave cards out.");
    expect(app.reviewer.requests[1].prompt).toMatch(/<user>\nLeave cards out.*late.txt/s);
    expect(app.result()).toMatchObject({ status: "done", check: { attempts: 2 } });
  });

  describe("with a diff too large to send", () => {
    const large = async (hands) => {
      await hands.write("big.js", `${"const filler = 1;\n".repeat(4000)}const last = 2;\n`);
      await hands.write("package-lock.json", "{}\n");
      await hands.allSteps();
    };

    it("has it read by file", async () => {
      let pages: string[];
      const read = ({ diffTool }) => {
        pages = [1, 2, 3].map((page) => diffTool.run({ path: "big.js", page }));
        return clean;
      };
      const app = await started(read, [large]);
      expect(app.reviewer.requests[0].prompt.length).toBeLessThan(2000);
      expect(pages[2]).toMatch(/^Page 3 of 3.*4001 \+const last/s);
      expect(app.result().status).toBe("done");
    });

    it("does not believe a reviewer that has not read it all", async () => {
      const app = await started(({ diffTool }) => diffTool.run({ path: "big.js" }) && clean, [large]);
      expect(app.result().doubts).toEqual(["There is no review: the reviewer did not read all the changes to big.js."]);
    });
  });
});
