import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { hosts, newPi } from "../support/pi.ts";
import { createProbedWorld } from "../support/probe.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, sleep } from "../support/scratch.ts";
import { inOrder, never, overflow, summarizing } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const bash = (command: string) => ["bash", { command }];
const stopOn = (kind: string) => `agent.subscribe((event) => event.kind === "${kind}" && agent.stop());`;
const slowListener = `for (const event of ["message_end", "turn_end"]) pi.on(event, () => new Promise((done) => setTimeout(done, 150)));`;
const tool = (name: string, execute: string, more = "") =>
  `pi.registerTool({ name: "${name}", label: "", description: "", parameters: { type: "object", properties: {} }, ${more}
    async execute(_id, _input, _signal, _update, context) { const extra = await (${execute}); return { content: [{ type: "text", text: "ok" }], ...extra }; } });`;
const usage = (total: number) =>
  JSON.stringify({ input: 1, output: 1, cacheRead: 0, cacheWrite: 0, totalTokens: 2, cost: { total } });
const watchTodos = `features.todos.call = async ({ action }) => {
  note({ kind: "todo", action, sawFile: existsSync("late") });
  return { text: "Noted." };
};`;
const complete = ["todo", { action: "complete", id: "1" }];

describe.each(hosts)("$name, the agent port", (host) => {
  test("tells of a reply's calls, and of a denial only where another gate blocked the call", async () => {
    const tools = [
      bash("echo hi"),
      bash("echo early"),
      bash("echo late"),
      bash("ls nothing"),
      ["write", { path: "x", content: "" }],
      ["read", {}],
      ["missing", {}],
    ];
    const world = await createProbedWorld(host, "", { script: inOrder({ tools }, "Done.") });
    const gate = (word: string) =>
      `pi.on("tool_call", ({ input }) => input.command === "echo ${word}" ? { block: true, reason: "No." } : undefined);`;
    world.addExtension("a-gate", gate("early"));
    world.addExtension("z-gate", gate("late"));
    await world.run("-p", "/planit go");
    const [{ calls }, ...others] = world.noted("calls ended");
    expect(others).toEqual([]);
    expect(calls[0]).toEqual({ tool: "bash", input: { command: "echo hi" }, result: "hi\n" });
    expect(calls.map(({ wasDenied = false }) => wasDenied)).toEqual([false, true, true, false, false, false, false]);
  });

  test.each([
    ["calls ended", true],
    ["replied", false],
  ])(
    "a stop on %j sends no further request, though another extension holds the events up",
    async (kind, doesCallRun) => {
      const world = await createProbedWorld(host, stopOn(kind), { script: () => ({ tools: [bash("touch ran")] }) });
      world.addExtension("a-slow", slowListener);
      await startRpc(world).prompt("go");
      const { outcome } = await eventually(() => world.noted("settled")[0]);
      expect({
        outcome: outcome.kind,
        requests: world.requests.length,
        replies: world.noted("replied").length,
        doesCallRun: existsSync(join(world.cwd, "ran")),
      }).toEqual({ outcome: "aborted", requests: 1, replies: 1, doesCallRun });
    },
  );

  test("a stop on the last reply lets the run complete", async () => {
    const world = await createProbedWorld(host, stopOn("replied"));
    expect(await world.run("-p", "/planit go")).toMatchObject({ code: 0, stdout: "Reply to: go\n" });
  });

  test.each([
    ["a retry", stopOn("replied"), { status: 500, error: "busy" }],
    [
      "a retry, from a timer",
      `agent.subscribe(({ kind }) => kind === "replied" && setTimeout(() => agent.stop(), 100));`,
      { status: 500, error: "busy" },
    ],
    ["the compaction after an overflow", stopOn("replied"), overflow],
  ])("a stop calls off %s", async (_case, probe, answer) => {
    const settings = { compaction: { keepRecentTokens: 1 } };
    const world = await createProbedWorld(host, probe, { script: () => answer, settings });
    await startRpc(world).prompt("go");
    await eventually(() => world.noted("settled")[0]);
    await sleep(700);
    expect(world.noted("settled")).toMatchObject([{ outcome: { kind: "aborted" } }]);
    expect(world.requests).toHaveLength(1);
  });

  test("a stop ends a request that hangs, and the next run is free", async () => {
    const probe = `pi.registerCommand("halt", { handler: async () => agent.stop() });`;
    const world = await createProbedWorld(host, probe, { script: inOrder(never, "Hello.") });
    const rpc = startRpc(world);
    await rpc.prompt("go");
    await eventually(() => world.requests.length === 1);
    await rpc.prompt("/halt");
    await eventually(() => world.noted("settled")[0]);
    await rpc.prompt("again");
    await eventually(() => world.noted("settled")[1]);
    expect(world.noted("settled").map(({ outcome }) => outcome.kind)).toEqual(["aborted", "completed"]);
  });

  test("print mode exits with 0 when a command that stopped its run is done", async () => {
    const probe = `${stopOn("calls ended")}
      features.overview.command = () => new Promise((resolve) => {
        agent.subscribe(({ kind }) => kind === "settled" && resolve("done"));
        agent.send("go");
      });`;
    const world = await createProbedWorld(host, probe, { script: () => ({ tools: [bash("true")] }) });
    expect(await world.run("-p", "/cadence")).toEqual({ code: 0, stdout: "", stderr: "" });
  });

  test("the gate is told whose tool it is, and models say whether they have a price", async () => {
    const probe = `features.conversation.admitToolCall = async (call) => void note({ kind: "call", ...call });
      note({ kind: "models", known: ports.models.known().filter(({ hasKey }) => hasKey) });`;
    const tools = [bash("true"), ["theirs", {}]];
    const world = await createProbedWorld(host, probe, { script: inOrder({ tools }, "Done.") });
    world.addExtension(
      "theirs",
      `${tool("theirs", "{}", "annotations: { destructiveHint: true },")}
      pi.registerProvider("free", { baseUrl: "http://127.0.0.1", api: "openai-completions", apiKey: "not-a-key",
        models: [{ id: "free", input: ["text"], cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } }] });`,
    );
    await world.run("-p", "go");
    expect(world.noted("call").map(({ traits }) => traits)).toMatchObject([
      { isBuiltIn: true },
      host === newPi ? { isBuiltIn: false, destructiveHint: true } : { isBuiltIn: false },
    ]);
    const prices = Object.fromEntries(world.noted("models")[0].known.map(({ id, hasPrice }) => [id, hasPrice]));
    expect(prices).toMatchObject({ cheap: true, free: false });
  });

  test("`todo complete` waits for the reply's other calls, and todo calls keep their order", async () => {
    const tools = [
      ["todo", { action: "create" }],
      complete,
      ["todo", { action: "list" }],
      bash("sleep 0.4; touch late"),
    ];
    const world = await createProbedWorld(host, watchTodos, { script: inOrder({ tools }, "Done.") });
    await world.run("-p", "go");
    expect(world.noted("todo")).toMatchObject([
      { action: "create", sawFile: false },
      { action: "complete", sawFile: true },
      { action: "list" },
    ]);
  });

  test("`todo complete` does not wait for a later call where Pi runs them one by one", async () => {
    const tools = [bash("touch late"), complete, ["alone", {}]];
    const world = await createProbedWorld(host, watchTodos, { script: inOrder({ tools }, "Done.") });
    world.addExtension("alone", tool("alone", "{}", 'executionMode: "sequential",'));
    expect(await world.run("-p", "go")).toMatchObject({ code: 0, stdout: "Done.\n" });
    expect(world.noted("todo")).toMatchObject([{ sawFile: true }]);
  });
});

describe("Pi 1.11, the agent port", () => {
  test("two scripts and the model can each complete a step in one reply", async () => {
    const tools = [complete, ["script", {}], ["script", {}], bash("sleep 0.4; touch late")];
    const world = await createProbedWorld(newPi, watchTodos, { script: inOrder({ tools }, "Done.") });
    world.addExtension(
      "script",
      tool("script", `context.executeTool(...${JSON.stringify(complete)}).then(() => ({}))`),
    );
    expect(await world.run("-p", "go")).toMatchObject({ code: 0, stdout: "Done.\n" });
    expect(world.noted("todo")).toMatchObject(Array(3).fill({ sawFile: true }));
    expect(world.noted("calls ended")[0].calls).toHaveLength(4);
  });

  const spenders = `${tool("pays", `{ usage: ${usage(3)} }`)}
    ${tool("records", `pi.appendUsage({ kind: "side", provider: "p", model: "m", usage: ${usage(5)} })`)}`;

  test("tools, other extensions and compactions spend, and are no replies", async () => {
    const script = summarizing(
      inOrder(
        {
          tools: [
            ["pays", {}],
            ["records", {}],
          ],
        },
        overflow,
        "Done.",
      ),
    );
    const world = await createProbedWorld(newPi, "", { script, settings: { compaction: { keepRecentTokens: 1 } } });
    world.addExtension("spenders", spenders);
    await world.run("-p", "go");
    expect(world.noted("spent").map((spent) => spent.usage.cost)).toEqual([5, 3, expect.closeTo(0.011)]);
    expect(world.noted("replied")).toHaveLength(3);
  });

  test("a stop on what was spent sends no further request", async () => {
    const world = await createProbedWorld(newPi, stopOn("spent"), { script: () => ({ tools: [["records", {}]] }) });
    world.addExtension("spenders", spenders);
    await world.run("-p", "go");
    expect(world.requests).toHaveLength(1);
  });

  test("a caption stands for the prompt on screen, also after a reload and a restart", async () => {
    const probe = `features.overview.command = async () => agent.send("A long prompt with ids", "Step 1 of 2");`;
    const world = await createProbedWorld(newPi, probe, { script: () => "Answered." });
    const terminal = await startTerminal(world);
    await terminal.submit("/cadence");
    await terminal.see(/↳ Step 1 of 2[\s\S]*Answered/);
    await terminal.submit("/reload");
    await terminal.see(/↳ Step 1 of 2[\s\S]*Reloaded/);
    await terminal.kill();
    const restarted = await startTerminal(world, { args: ["--continue"] });
    await restarted.see(/↳ Step 1 of 2[\s\S]*Answered/);
    expect(terminal.raw() + restarted.raw()).not.toContain("A long prompt");
    expect(world.prompts()).toEqual(["A long prompt with ids"]);
  });
});
