import { afterEach, describe, expect, test } from "@jest/globals";
import { keys } from "../support/keys.ts";
import { createWorld, hosts, newPi } from "../support/pi.ts";
import { planBlock } from "../support/samples.ts";
import { cleanUp, commit, eventually, git } from "../support/scratch.ts";
import { allText, inOrder } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const findings = `Findings here.\n\n${planBlock}`;
const writes = { tools: [["write", { path: "fix.txt", content: "" }]] };

async function withHistory(host, size = {}) {
  const world = await createWorld(host, { config: { questionnaire: false } });
  for (let n = 1; n <= 24; n++) commit(world.cwd, n === 24 ? "\x1b]0;title\x07 設計 24" : `Change ${n}`);
  const terminal = await startTerminal(world, size);
  await terminal.submit("/do-always browse commits");
  await terminal.see("page 1+");
  return { world, terminal };
}

describe.each(hosts)("$name", (host) => {
  test("a Plan task cannot write, is nudged, hides its block, and its chosen items may write", async () => {
    const world = await createWorld(host, { script: inOrder(writes, "Only prose.", findings, writes, "Fixed.") });
    const terminal = await startTerminal(world);
    await terminal.submit("/do-always cleanup");
    await terminal.see(/Findings here[\s\S]*► \[·\] P0 — Critical/);
    expect([terminal.screen().includes('"Three things"'), git(world.cwd, "status", "--short")]).toEqual([false, ""]);
    await terminal.press(keys.escape);
    await terminal.submit("/do-always replan");
    await terminal.see("Confirm (0/3)");
    await terminal.resize(20, 12);
    await terminal.press(keys.end, "e", ..."注意", keys.enter);
    await terminal.see(/✎[\s\S]*Confirm \(1\/3\)/);
    await terminal.press(keys.down, keys.enter);
    await eventually(() => world.requests.length === 5);
    expect([world.prompts()[3], git(world.cwd, "status", "--short")]).toEqual([
      expect.stringMatching(/Drop the flag\n.*config\.ts\n.*注意/),
      "?? fix.txt",
    ]);
    // Pi 1.11 can hide the block on screen alone, and so leaves the reply as it was.
    expect(allText(world.requests[4]).includes("Three things")).toBe(host === newPi);
  });

  test("a reply that hits the output limit keeps its whole items, with a warning", async () => {
    const world = await createWorld(host, {
      script: inOrder({ text: findings.slice(0, findings.indexOf("the flag")), finish: "length" }),
    });
    const { stderr } = await world.run("-p", "/do-always security", "/do-always replan");
    expect(stderr).toMatch(/cut off[\s\S]*may be missing[\s\S]*2\. Check the length\nReply with/);
  });

  test("in print mode the block stays, and the items are listed", async () => {
    const world = await createWorld(host, { script: inOrder(findings) });
    expect(await world.run("-p", "/do-always security")).toEqual({
      code: 0,
      stdout: `${findings}\n`,
      stderr: expect.stringContaining("3. Drop the flag"),
    });
  });

  test("in print mode a block that ends an ordinary reply is listed too", async () => {
    const world = await createWorld(host, { script: inOrder(findings) });
    expect((await world.run("-p", "look")).stderr).toContain("3. Drop the flag");
  });

  test("the commit browser pages, filters and runs a task, from 20 columns", async () => {
    const { world, terminal } = await withHistory(host);
    await terminal.press(" ", keys.right);
    await terminal.see(/page 2\n.*\n► · \w{7} Change 4 /);
    await terminal.resize(20, 12);
    await terminal.press(..."first");
    await terminal.see("First com");
    await terminal.press(keys.enter, keys.down, keys.enter);
    await terminal.see("Run on 2 commits");
    await terminal.press(..."review", keys.enter);
    await eventually(() => world.requests.length === 1);
    expect(world.prompts()[0]).toMatch(
      new RegExp(
        `1\\. ␛\\]0;title␇ 設計 24\\n +commit ${git(world.cwd, "rev-parse", "HEAD")}[\\s\\S]*2\\. First commit`,
      ),
    );
    expect(terminal.raw()).not.toContain("\x1b]0;title");
  });
});

test("Pi 1.11 delivers the mouse to the questionnaire", async () => {
  const world = await createWorld(newPi, { script: inOrder(findings, "Fixed.") });
  const terminal = await startTerminal(world);
  await terminal.submit("/do-always cleanup");
  await terminal.see("Confirm (0/3)");
  for (const row of ["P0 — Critical", "Fix the null", "Confirm (1/3)"]) {
    await terminal.see(row).then(() => terminal.click(row));
  }
  await terminal.see("Fixed.");
  expect(world.prompts()[1].match(/^\d\. .*/gm)).toEqual([expect.stringContaining("Check the length")]);
});

test("Pi 1.11 delivers the mouse to the commit browser", async () => {
  const { world, terminal } = await withHistory(newPi);
  for (const row of ["Change 22", "(1 commit)", "Security"]) await terminal.see(row).then(() => terminal.click(row));
  await eventually(() => world.requests.length === 1);
  expect(world.prompts()[0]).toContain("Selected commits:\n1. Change 22");
});
