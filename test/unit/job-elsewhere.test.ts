import { expect, test } from "@jest/globals";
import { fail, pass, planning, planOf } from "../support/jobs.ts";

const there = { ranIn: "agent's bash" };
const here = { ranIn: "local shell" };

async function build(exits: object[], act) {
  const app = await planning(planOf("Add a"), [act, "Tried."], {
    mode: "print",
    shell: () => exits.shift(),
    files: { "/project/Makefile": "test:\n\ttrue\n" },
  });
  const results = [];
  app.jobs.subscribe((update) => update.type === "result" && results.push(update.result));
  await app.planit("build", "auto");
  return results.at(-1);
}

test("a pass on this machine does not overrule a failure in the agent's bash", async () => {
  const exits = [
    { ...pass, ...here },
    { ...fail, ...there },
    { ...pass, ...here },
  ];
  expect(await build(exits, (hands) => hands.step())).toMatchObject({
    status: "needs-review",
    doubts: [expect.stringContaining("passed only on this machine")],
  });
});

test("a check that fails here and passes there has not been turned green", async () => {
  const exits = [
    { ...fail, ...here },
    { ...pass, ...there },
  ];
  expect(await build(exits, (hands) => hands.complete())).toMatchObject({
    status: "needs-review",
    doubts: [expect.stringContaining("no file on this machine")],
  });
});

test("a failure before the first step counts where the agent's edits show on this machine", async () => {
  const exits = [
    { ...fail, ...here },
    { ...fail, ...there },
  ];
  expect(await build(exits, (hands) => hands.step())).toMatchObject({ status: "unverified", check: { attempts: 1 } });
});
