import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { createWorld, hosts } from "../support/pi.ts";
import { planBlock } from "../support/samples.ts";
import { cleanUp } from "../support/scratch.ts";

afterEach(cleanUp);

const plan = "# Shop\n\n- [ ] Add cart\n  Check: `test -f cart.txt`\n- [ ] Add till\n  Check: `test -f till.txt`\n";

/** Runs a command in print mode, and gives the result file. */
async function resultOf(world, ...args: string[]) {
  const path = join(world.home, "result.json");
  await world.run("--cadence-result", path, "-p", ...args);
  return JSON.parse(readFileSync(path, "utf8"));
}

describe.each(hosts)("$name, from one process to the next", (host) => {
  test("the model's tick in an ordinary turn is checked, and the user's after it is not", async () => {
    const tickTill = { tools: [["write", { path: "plan.md", content: plan.replace("[ ] Add till", "[x] Add till") }]] };
    const script = ({ prompt, toolResults }) => {
      if (prompt !== "tidy up") return "Which colour?";
      return toolResults.length === 0 ? tickTill : "Tidied.";
    };
    const world = await createWorld(host, { script });
    const path = join(world.cwd, "plan.md");
    writeFileSync(path, plan);
    await world.run("-p", "/planit:build plan.md");
    await world.run("-p", "tidy up");
    expect(readFileSync(path, "utf8")).toContain("- [x] Add till");
    writeFileSync(path, readFileSync(path, "utf8").replace("[ ] Add cart", "[x] Add cart"));
    expect((await resultOf(world, "/planit:build plan.md")).steps).toMatchObject([
      { status: "completed", check: { status: "not-run" } },
      { status: "open", check: { status: "failed" } },
    ]);
  });

  test("the result file holds a chain's proposal, and then its rewind", async () => {
    const script = ({ prompt, toolResults }) => {
      if (prompt.includes("```plan")) return `Findings.\n\n${planBlock}`;
      return toolResults.length === 0 ? { tools: [["write", { path: "note.txt", content: "Note\n" }]] } : "Done.";
    };
    const config = { builtIns: true, tasks: [{ name: "Note", prompt: "Take a note", check: "true" }] };
    const world = await createWorld(host, { script, config });
    expect(await resultOf(world, "/do-always chain Security, Note")).toMatchObject({
      status: "done",
      proposal: { tiers: [{ id: "P0" }, { id: "P1" }] },
    });
    expect(await resultOf(world, "-c", "/cadence rewind 2 --yes")).toMatchObject({
      status: "paused",
      steps: [{ status: "completed" }, { status: "open" }],
    });
  });
});
