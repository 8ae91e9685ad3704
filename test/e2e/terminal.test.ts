import { afterEach, describe, expect, test } from "@jest/globals";
import { keys } from "../support/keys.ts";
import { createWorld, hosts, newPi } from "../support/pi.ts";
import { cleanUp, commit, eventually, sleep } from "../support/scratch.ts";
import { heldAnswer, inOrder, never, summarizing } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const config = [
  {
    name: "look",
    prompt: "Look at {{last_commit}}",
    category: "Plan",
    questionnaire: false,
    description: "Runs at once",
  },
  { name: "mend", prompt: "Mend {{branch}}", category: "Do" },
  { name: "ship", prompt: "Ship it", category: "Do" },
];

async function open(host, options = {}, size = {}) {
  const world = await createWorld(host, { config, ...options });
  const terminal = await startTerminal(world, size);
  const select = async (...pressed: string[]) => {
    await terminal.press(keys.f4);
    await terminal.see("Run the chain");
    await terminal.press(...pressed);
  };
  return { world, terminal, select };
}

describe.each(hosts)("$name, terminal", (host) => {
  test("F4 previews a task and runs it, with git's escape codes as text", async () => {
    const { world, terminal, select } = await open(host, {
      files: { ".pi/do-always.json": [{ name: "ours", prompt: "p" }] },
    });
    commit(world.cwd, "a \x1b]0;title\x07 $& {{branch}}");
    await select();
    expect(terminal.screen()).toMatch(/Plan\n► 1\. look ⚡ +Runs at once +·\n Do\n[\s\S]*4\. ours \(project\)/);
    await terminal.see("Look at a ␛]0;title␇ $& {{branch}}");
    await terminal.press("1");
    await terminal.see("✓ look completed");
    expect(terminal.raw()).not.toContain("\x1b]0;title");
  });

  test("a task fills the editor and keeps the user's draft, a long paste too", async () => {
    const { world, terminal, select } = await open(host);
    const pasted = "line\n".repeat(20).trim();
    await terminal.press(`\x1b[200~${pasted}\x1b[201~`);
    await select("3");
    await terminal.seeGone("Run the chain");
    await select("m", "e", keys.enter);
    await terminal.seeGone("Run the chain");
    await sleep(500);
    await terminal.press(keys.enter);
    await eventually(() => world.requests.length === 1);
    expect(world.prompts()).toEqual([`Mend main\n\n${pasted}`]);
  });

  test("names complete, and a whole name runs with one Enter", async () => {
    const { terminal } = await open(host);
    await terminal.press(..."/do-always lo");
    await terminal.see("Runs at once");
    await terminal.press(..."ok");
    await terminal.seeGone("Runs at once");
    await terminal.press(keys.enter);
    await terminal.see("✓ look completed");
  });

  test("a chain built in the selector waits for Enter, runs, and opens its report", async () => {
    const { world, terminal, select } = await open(host);
    await select(keys.right, keys.down, keys.enter, keys.up, keys.enter, keys.up, keys.enter);
    await terminal.see(/Mend main\s*\n─+\n ⛓ do-always \(1\/2\)\n ▶ mend\n ○ look/);
    await terminal.press(..." now", keys.enter);
    await terminal.see(/1\. mend[\s\S]*Reply to: Mend main now[\s\S]*2\. look[\s\S]*esc close/);
    await terminal.press(keys.escape);
    await terminal.seeGone("esc close");
    expect(terminal.screen()).toContain("Chain completed: 2/2 steps");
    expect([terminal.screen().includes("⛓"), world.prompts().length, world.reports().length]).toEqual([false, 2, 1]);
  });

  test.each([
    ["Esc", [keys.escape, keys.ctrlC]],
    ["clearing the editor", [keys.ctrlC]],
  ])("%s cancels a chain that waits for Enter", async (_how, pressed) => {
    const { world, terminal } = await open(host);
    await terminal.submit("/do-always chain mend, ship");
    await terminal.see("Mend main");
    await terminal.press(...pressed, ..."hi");
    await terminal.see("⊘ mend");
    await terminal.press(keys.enter);
    await terminal.see("Reply to: hi");
    await sleep(600);
    expect([world.prompts(), terminal.screen().includes("⛓")]).toEqual([["hi"], false]);
  });

  test.each([
    ["a step", never],
    ["the wait for a retry", { status: 500, error: "busy" }],
  ])("Esc during %s stops the chain", async (_when, answer) => {
    const { world, terminal } = await open(host, {
      script: inOrder(answer),
      settings: { retry: { baseDelayMs: 60_000, provider: { maxRetries: 0 } } },
    });
    await terminal.submit("/do-always chain look, ship");
    await eventually(() => world.requests.length === 1);
    await sleep(500);
    await terminal.press(keys.escape);
    await terminal.see(/⊘ look\n ○ ship/);
    expect(world.requests).toHaveLength(1);
  });

  test("/compact during a step aborts it, and the next message is not taken for the step", async () => {
    const script = summarizing(inOrder("Hello.", never, "Noon."));
    const { world, terminal } = await open(host, { script, settings: { compaction: { keepRecentTokens: 1 } } });
    await terminal.submit("hello");
    await terminal.see("Hello.");
    await terminal.submit("/do-always chain look, ship");
    await eventually(() => world.requests.length === 2);
    await terminal.submit("/compact");
    await terminal.see("⊘ look");
    await terminal.submit("what time is it");
    await terminal.see("Noon.");
    await sleep(600);
    expect(world.prompts()).not.toContain("Ship it");
  });

  test("a task in the editor keeps its terms through a cut and paste, and when it is sent during another run", async () => {
    const held = heldAnswer();
    const tasks = [config[0], { name: "mend", prompt: "Mend it", readOnly: true, model: "cheap" }];
    const { world, terminal, select } = await open(host, {
      config: tasks,
      script: inOrder(held.answer, { tools: [["write", { path: "x", content: "" }]] }, "Done."),
    });
    await select("2");
    await terminal.see("Mend it");
    await terminal.press(keys.ctrlU, "\x19");
    await select("1");
    await eventually(() => world.requests.length === 1);
    await terminal.press(keys.enter);
    held.give("Looked.");
    await terminal.see("✓ mend completed");
    expect([world.requests[1].body.model, world.requests[2].toolResults]).toEqual([
      "cheap",
      [expect.stringContaining("read-only")],
    ]);
  });

  test("on a short terminal a chain's widget leaves the selector its room", async () => {
    const tasks = [..."abcdefgh"].map((name) => ({ name, prompt: name, autoRun: true }));
    const { terminal, select } = await open(host, { config: tasks, script: inOrder() });
    await terminal.submit("/do-always chain a b c d e f g h");
    await terminal.see("✗ a");
    await terminal.resize(20, 12);
    await select();
    expect(terminal.screen()).toMatch(/► 1\. a[\s\S]*Run the chain/);
  });

  test("the shortcut can be changed, and survives /reload", async () => {
    const { terminal } = await open(host, { config: { shortcut: "F6", tasks: config } });
    await terminal.submit("/reload");
    await terminal.see(/Reloaded/);
    await terminal.press(keys.f4);
    await sleep(300);
    expect(terminal.screen()).not.toContain("Run the chain");
    await terminal.press("\x1b[17~");
    await terminal.see("Run the chain");
  });

  test("a fault in the config is told once at launch", async () => {
    const { terminal, select } = await open(host, { config: [{ name: "a", prompt: "p", hidden: "maybe" }] });
    await terminal.see('"hidden"');
    await select(keys.escape);
    expect(terminal.screen().match(/"hidden"/g)).toHaveLength(1);
  });

  test("wide characters fit every view at every size", async () => {
    const wide = "界面👩‍💻🇯🇵".repeat(12);
    const tasks = [1, 2].map((n) => ({
      name: `${n}${wide}`,
      prompt: wide,
      description: wide,
      category: wide,
      autoRun: true,
    }));
    const { terminal, select } = await open(host, { config: tasks, script: () => `| a | b |\n|-|-|\n| ${wide} | x |` });
    const resizeThrough = async (wanted: string) => {
      for (const [columns, rows] of [
        [20, 12],
        [21, 14],
        [49, 24],
        [51, 12],
        [100, 36],
      ]) {
        await terminal.resize(columns, rows);
        await terminal.see(wanted);
      }
    };
    await select(keys.right, keys.enter, keys.down, keys.enter);
    await terminal.see("Prompt");
    await resizeThrough("Run the chain (2)");
    await terminal.press(keys.down, keys.enter);
    await terminal.see("esc close");
    await resizeThrough("esc close");
    expect(terminal.isRunning()).toBe(true);
  });
});

test("Pi 1.11 delivers the mouse: wheel, ORDER cell, Run row and task row", async () => {
  const { world, terminal, select } = await open(newPi);
  await select();
  await terminal.wheelDown("mend");
  await terminal.see("► 2. mend");
  const orderColumn =
    terminal
      .lines()
      .find((line) => line.includes("ORDER"))
      .indexOf("ORDER") + 2;
  await terminal.click("look", orderColumn);
  await terminal.click("ship", orderColumn);
  await terminal.see("Run the chain (2)");
  await terminal.click("Run the chain");
  await terminal.see("esc close");
  expect(world.prompts()).toEqual(["Look at First commit", "Ship it"]);
  await terminal.press(keys.escape);
  await select();
  await terminal.click("2. mend");
  await terminal.see("Mend main");
});
