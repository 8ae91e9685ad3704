import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { keys } from "../support/keys.ts";
import { createWorld, hosts, newPi } from "../support/pi.ts";
import { planStory, planText } from "../support/plan-story.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, git, writeFiles } from "../support/scratch.ts";
import { allText, heldAnswer, inOrder, overflow, summarizing } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const isClean = (world) => git(world.cwd, "status", "--short") === "";

describe.each(hosts)("$name, plan mode", (host) => {
  test.each([
    [["-p", "/planit look $& around"]],
    [["-p", "--planit", "look $& around"]],
    [["--planit", "-p", "look $& around"]],
  ])("%j reads but cannot write, also after a restart under a broken config", async (args) => {
    const world = await createWorld(host, { script: planStory });
    expect(await world.run(...args)).toMatchObject({ code: 0, stdout: "Done.\n" });
    expect([world.prompts(), world.requests[0].briefing]).toEqual([
      ["look $& around", "look $& around"],
      expect.stringContaining("Plan mode is on"),
    ]);
    expect(world.requests[1].toolResults).toEqual([
      expect.stringMatching(/read-only.*write tool/),
      expect.stringMatching(/read-only.*touch|Ran in the sandbox/),
      "# Sample\n",
    ]);
    writeFiles(world.agentDir, { "extensions/pi-planit/config.json": "{ broken" });
    await world.run("--continue", "-p", "again");
    expect([world.requests.length, isClean(world)]).toEqual([4, true]);
  });

  test("the text after --planit is sent once, and a new session is planning too", async () => {
    const world = await createWorld(host, { script: planStory });
    const rpc = startRpc(world, "--planit", "look");
    await eventually(() => world.requests.length === 2);
    expect(isClean(world)).toBe(true);
    await rpc.send({ type: "new_session" });
    await rpc.turn("work");
    expect([world.prompts(), isClean(world)]).toEqual([["look", "look", "work", "work"], true]);
  });

  test("a fork at the first message is still planning", async () => {
    const world = await createWorld(host, { script: planStory });
    const rpc = startRpc(world);
    await rpc.turn("/planit look");
    const [{ entryId }] = (await rpc.send({ type: "get_fork_messages" })).data.messages;
    await rpc.send({ type: "fork", entryId });
    await rpc.turn("again");
    expect([world.requests.length, isClean(world)]).toEqual([4, true]);
  });

  test("a damaged line in the session file leaves planning on and the todos whole, with a message", async () => {
    const world = await createWorld(host, { script: planStory });
    const session = join(world.home, "session.jsonl");
    await world.run("--session", session, "-p", "/todos add keep me", "/planit look");
    writeFileSync(session, readFileSync(session, "utf8").replace(/("customType":"planit").*/, "$1"));
    const { stderr } = await world.run("--session", session, "-p", "/todos", "again");
    expect([stderr, isClean(world), world.requests.length]).toEqual([
      expect.stringMatching(/damaged[\s\S]*keep me/),
      true,
      4,
    ]);
  });

  test("piped input and the text after --planit go as one message", async () => {
    const world = await createWorld(host);
    const { child, exited } = world.start("-p", "--planit", "explain it");
    child.stdin.end("a log");
    await exited;
    expect(world.prompts()).toEqual(["a log\n\nexplain it"]);
  });

  test("ctrl+c in the external editor ends only the editor", async () => {
    const world = await createWorld(host, { files: { ".pi/plans/plan.md": planText } });
    // It waits in a builtin: a shell that is interrupted just before it starts a program waits for that program.
    world.env.EDITOR = "echo waiting; read line; :";
    const terminal = await startTerminal(world, { args: ["/planit:resume 1"] });
    await terminal.see("esc keep planning");
    await terminal.press(keys.escape);
    await terminal.see("Still planning");
    await terminal.submit("/planit:review");
    await terminal.see("waiting");
    await terminal.press(keys.ctrlC);
    await terminal.see("ended with");
  });

  test("entering plan mode during a run blocks its next call, a late tool's too", async () => {
    const held = heldAnswer();
    const world = await createWorld(host, { script: inOrder(held.answer, "Done.") });
    writeFiles(world.agentDir, {
      "extensions/late.ts": `export default (pi) => pi.on("session_start", () => pi.registerTool({
        name: "late", label: "", description: "", parameters: { type: "object", properties: {} },
        execute: async () => ({ content: [{ type: "text", text: "ran" }] }) }));`,
    });
    const rpc = startRpc(world);
    await rpc.prompt("work");
    await rpc.prompt("/planit");
    held.give({
      tools: [
        ["late", {}],
        ["write", { path: "x", content: "" }],
      ],
    });
    await eventually(() => world.requests.length === 2);
    expect(world.requests[1].toolResults).toEqual(Array(2).fill(expect.stringContaining("Plan mode is read-only")));
  });

  test("a retried write saves, a cut-off one does not, and print mode deletes nothing", async () => {
    const world = await createWorld(host, {
      script: inOrder({ status: 500, error: "busy" }, planText, { text: "# Half", finish: "length" }),
    });
    const { stderr } = await world.run("-p", "/planit", "/planit write", "/planit:write", "/planit:discard");
    expect(stderr).toMatch(/Plan saved[\s\S]*Nothing was saved.*cut off[\s\S]*Kept/);
    expect(world.plans().map((path) => readFileSync(path, "utf8"))).toEqual([planText]);
  });

  test("after an overflow in the middle of a run, the retried request has the plan once, and the todos", async () => {
    const script = summarizing(
      inOrder(
        planText,
        "Hello.",
        { tools: [["todo", { action: "create", text: "remember me" }]] },
        overflow,
        "Done.",
        "Bye.",
      ),
    );
    const world = await createWorld(host, { script, settings: { compaction: { keepRecentTokens: 20 } } });
    const rpc = startRpc(world);
    await rpc.prompt("/planit");
    await rpc.prompt("/planit:write");
    await rpc.notice(/Plan saved/);
    await rpc.prompt("/planit:build manual");
    await rpc.turn("hello");
    await rpc.prompt(`work ${"hard ".repeat(50)}`);
    await eventually(() => world.prompts().length === 5);
    const retried = allText(world.requests.at(-1));
    expect([retried.split(planText).length - 1, retried]).toEqual([
      1,
      expect.stringMatching(/Summary[\s\S]*There are unfinished tasks in todo[\s\S]*\w{8}: remember me/),
    ]);
  });

  test("a session that pi-planit left opens in its phase, and has write and edit again", async () => {
    const world = await createWorld(host);
    writeFiles(world.agentDir, {
      "extensions/old.ts": `export default (pi) => pi.registerCommand("old", { handler: async () => {
        pi.appendEntry("planit", { phase: "planning", planFilePath: "", planContent: "", restoredTools: ["read", "bash", "write", "edit", "grep"] });
        pi.setActiveTools(["read", "bash"]); } });`,
    });
    await world.run("-p", "/old", "first");
    await world.run("--continue", "-p", "second");
    const last = world.requests.at(-1);
    expect([last.body.tools.map((tool) => tool.function.name).sort(), allText(last)]).toEqual([
      ["bash", "edit", "read", "todo", "write"],
      expect.stringContaining("Plan mode is on"),
    ]);
  });

  test("in the terminal: the widget, the editor, the diff, the picker and deletion", async () => {
    const long = `# Second\n${Array.from({ length: 80 }, (_, n) => `line ${n}`).join("\n")}`;
    const second = heldAnswer();
    const world = await createWorld(host, { script: inOrder(planText, second.answer) });
    const editor = join(world.home, "my editor");
    writeFileSync(editor, '#!/bin/sh\nprintf "editing> "; read line; echo "$line" >> "$2"\n', { mode: 0o755 });
    world.env.VISUAL = `'${editor}' --wait`;
    const terminal = await startTerminal(world, { columns: 80, rows: 24, args: ["--planit"] });
    await terminal.see(/Planning, read-only · no plan saved yet[\s\S]*plan mode/);
    await terminal.submit("/planit:write");
    await terminal.see("Planning, read-only · Greeting $&");
    await terminal.submit("/planit:review");
    await terminal.see("editing>");
    await terminal.press("by hand\r");
    await terminal.see("Plan updated");

    await terminal.submit("/planit:write");
    await terminal.press("t");
    second.give(long);
    await terminal.press(..."yping on, and on, and on, and on");
    expect(terminal.screen()).toContain("typing on, and on, and on, and on");
    await terminal.press(keys.ctrlC);
    await terminal.see(/Save these changes[\s\S]*-by hand[\s\S]*► Yes +No/);
    await terminal.press(keys.end);
    await terminal.see(/\+line 79\n ► Yes/);
    await terminal.press(keys.enter);
    await terminal.see("read-only · Second");
    expect(world.prompts()[1]).toContain("by hand");

    const [path] = world.plans();
    await terminal.submit("/planit:delete");
    await terminal.see("► Second (plan-");
    await terminal.press(keys.enter);
    await terminal.see("► No");
    await terminal.press(keys.left, keys.enter);
    await terminal.see("Deleted");
    expect(existsSync(path)).toBe(false);
  });
});

test("Pi 1.11 gates calls from inside another tool, and keeps the todos made there", async () => {
  const world = await createWorld(newPi, {
    planConfig: { allowedTools: ["outer"] },
    script: inOrder({ tools: [["outer", {}]] }, "Done."),
  });
  writeFiles(world.agentDir, {
    "extensions/outer.ts": `export default (pi) => pi.registerTool({
      name: "outer", label: "", description: "", parameters: { type: "object", properties: {} },
      async execute(_id, _input, _signal, _update, context) {
        const results = [await context.executeTool("write", { path: "x", content: "" }), await context.executeTool("todo", { action: "create", text: "nested" })];
        return { content: [{ type: "text", text: JSON.stringify(results) }] };
      } });`,
  });
  await world.run("-p", "/planit go");
  expect([world.requests[1].toolResults[0], isClean(world)]).toEqual([
    expect.stringContaining("Plan mode is read-only"),
    true,
  ]);
  expect((await world.run("--continue", "-p", "/todos")).stderr).toContain("nested");
});
