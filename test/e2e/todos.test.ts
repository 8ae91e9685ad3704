import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { keys } from "../support/keys.ts";
import { createWorld, hosts, packageRoot } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, scratchFolder, writeFiles } from "../support/scratch.ts";
import { brokenPrefixes, inOrder, summarizing, textOf } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const creating = (...texts: string[]) => ({ tools: texts.map((text) => ["todo", { action: "create", text }]) });

const rival = (when: string) => `export default (pi) => {
  const tool = { name: "todo", label: "", description: "Theirs", parameters: { type: "object", properties: {} },
    execute: async () => ({ content: [{ type: "text", text: "theirs" }], details: {} }) };
  ${when === "load" ? "pi.registerTool(tool);" : 'pi.on("session_start", () => pi.registerTool(tool));'}
  pi.registerFlag("planit", { type: "boolean" });
  for (const name of ["todos", "planit"]) pi.registerCommand(name, { handler: async () => {} });
};`;

describe.each(hosts)("$name, todos", (host) => {
  test("parallel calls count, and follow a restart, /tree and a fork", async () => {
    const world = await createWorld(host, {
      script: inOrder(creating("one", "two"), "Done.", creating("three"), "Done."),
    });
    writeFiles(world.agentDir, {
      "extensions/goto.ts":
        'export default (pi) => pi.registerCommand("goto", { handler: (id, context) => context.navigateTree(id) });',
    });
    await world.run("-p", "first", "second");
    const rpc = startRpc(world, "--continue");
    const count = () => rpc.prompt("/todos").then(() => rpc.notices().at(-1).split("\n")[0]);
    expect(await count()).toBe("3 open todos");
    await eventually(() => rpc.widget("todos"));
    const [first, second] = (await rpc.send({ type: "get_fork_messages" })).data.messages;
    await rpc.send({ type: "fork", entryId: second.entryId });
    expect(await count()).toBe("2 open todos");
    await rpc.prompt(`/goto ${first.entryId}`);
    expect([await count(), rpc.widget("todos")]).toEqual([expect.stringContaining("no todos"), undefined]);
  });

  test("the user's change reaches the model without breaking the cache, and a late compaction costs no request", async () => {
    const script = summarizing(inOrder(creating("theirs"), "Done.", { text: "Full.", promptTokens: 95_000 }, "Again."));
    const world = await createWorld(host, { script, settings: { compaction: { keepRecentTokens: 1 } } });
    const rpc = startRpc(world);
    await rpc.turn("first");
    await rpc.prompt("/todos add mine");
    await rpc.turn("second");
    expect([brokenPrefixes(world.requests.slice(0, 3)), world.requests[2].briefing]).toEqual([
      0,
      expect.stringMatching(/added for you:\n.*mine/),
    ]);
    await eventually(() => rpc.events.some(({ type }) => type === "compaction_end"));
    await rpc.turn("third");
    const last = world.requests.at(-1);
    expect([world.prompts().length, last.briefing]).toEqual([
      4,
      expect.stringMatching(/unfinished tasks in todo.*\n.*theirs\n.*mine/),
    ]);
    expect(textOf(last.body.messages[0].content)).not.toContain("theirs");
  });

  test.each([
    ["load", "first"],
    ["load", "last"],
    ["start", "first"],
    ["start", "last"],
  ])("beside a rival that registers at %s and loads %s, Pi starts with one notice", async (when, order) => {
    const folder = scratchFolder();
    writeFiles(folder, { "rival.ts": rival(when) });
    const extensions = [join(folder, "rival.ts"), packageRoot][order === "first" ? "slice" : "toReversed"]();
    const world = await createWorld(host, { settings: { packages: [] } });
    const { code, stderr } = await world.run(...extensions.flatMap((path) => ["-e", path]), "-p", "hello");
    expect([code, stderr.match(/pi remove/g), stderr.match(/rival\.ts/g)]).toEqual([0, ["pi remove"], ["rival.ts"]]);
  });

  test("a branch with another extension's todos gets one notice", async () => {
    const folder = scratchFolder();
    writeFiles(folder, { "rival.ts": rival("load") });
    const world = await createWorld(host, { script: inOrder(creating("theirs"), "Done.") });
    await world.run("--no-extensions", "-e", join(folder, "rival.ts"), "-p", "hello");
    const isTold = async () => (await world.run("--continue", "-p", "/todos")).stderr.includes("not carried over");
    expect([await isTold(), await isTold()]).toEqual([true, false]);
  });

  test("in the terminal a call is one line, and the widget and the view fit, without escape codes", async () => {
    const text = `\x1b]0;title\x07${"界面👩‍💻".repeat(20)}\nsecond line`;
    const world = await createWorld(host, { script: inOrder(creating(text), "Done.") });
    const terminal = await startTerminal(world, { columns: 60, rows: 24 });
    await terminal.submit("go");
    await terminal.see(/ todo create ␛\]0;title␇界面.*\n\s*\n[\s\S]*Done\.[\s\S]*Todos: 1 open.*\n ○ \w{8} ␛/);
    await terminal.submit("/reload");
    await terminal.see(/ todo create ␛[\s\S]*Reloaded/);
    await terminal.submit("/todos");
    await terminal.see(/1 open todo[\s\S]*second line[\s\S]*esc close/);
    await terminal.resize(20, 12);
    await terminal.see("esc close");
    await terminal.press(keys.escape);
    await terminal.see("Todos: 1 open");
    expect(terminal.raw()).not.toContain("\x1b]0;title");
  });
});
