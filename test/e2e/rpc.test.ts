import { afterEach, describe, expect, test } from "@jest/globals";
import { spyOnGit } from "../support/git-spy.ts";
import { createWorld, hosts } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, sleep, writeFiles } from "../support/scratch.ts";
import { heldAnswer, inOrder, never } from "../support/scripted-model.ts";

afterEach(cleanUp);

const config = ["one", "two", "three"].map((name) => ({ name, prompt: name }));

describe.each(hosts)("$name, RPC", (host) => {
  test("launch runs no git, the selector becomes a list, and config edits apply at once", async () => {
    const world = await createWorld(host);
    const gitCalls = spyOnGit(world);
    const rpc = startRpc(world);
    await rpc.send({ type: "get_state" });
    expect(gitCalls()).toEqual([]);
    await rpc.prompt("/do-always");
    await rpc.notice(/12\. Commit/);
    expect(gitCalls()).toEqual(["rev-parse"]);

    writeFiles(world.agentDir, { "do-always.json": [{ name: "fresh", prompt: "on {{branch}}" }] });
    await rpc.prompt("/do-always list-details");
    await rpc.notice(/1\. fresh\n +on main/);
    await rpc.prompt("/do-always 1");
    await rpc.notice(/fresh completed/);
    expect(world.prompts()).toEqual(["on main"]);
  });

  test("an abort stops the chain and leaves a trace until the next prompt", async () => {
    const world = await createWorld(host, { config, script: inOrder("First result", never, "Hello") });
    const rpc = startRpc(world);
    await rpc.prompt("/do-always chain one, two, three");
    await eventually(() => world.requests.length === 2);
    expect(world.reports()).toEqual([expect.stringContaining("First result")]);
    await rpc.prompt("/do-always chain three");
    await rpc.notice(/already running/);
    await rpc.send({ type: "abort" });
    await rpc.notice(/stopped at step 2\/3, two, aborted/);
    expect(rpc.widget("do-always")).toEqual(["⛓ do-always (2/3)", "✓ one", "⊘ two", "○ three"]);
    await rpc.prompt("hello");
    await eventually(() => world.requests.length === 3);
    expect([rpc.widget("do-always"), world.prompts()]).toEqual([undefined, ["one", "two", "hello"]]);
  });

  test("a message queued during a step is answered and pauses the chain, whose report keeps both replies", async () => {
    const gate = heldAnswer();
    const world = await createWorld(host, { config, script: inOrder(gate.answer, "Aside", "Second") });
    const rpc = startRpc(world);
    await rpc.prompt("/do-always chain one, two");
    await eventually(() => world.requests.length === 1);
    await rpc.prompt("by the way", { streamingBehavior: "followUp" });
    gate.give("First");
    await rpc.notice(/paused: you spoke/);
    expect(world.prompts()).toEqual(["one", "by the way"]);
    expect(world.reports()[0]).toContain("First\n\nAside\n");
  });

  test("a new session ends the chain, closes its report, and works afresh", async () => {
    const world = await createWorld(host, { config, script: inOrder("First result", never, "Again") });
    const rpc = startRpc(world);
    await rpc.prompt("/do-always chain one, two, three");
    await eventually(() => world.requests.length === 2);
    await rpc.send({ type: "new_session" });
    await sleep(600);
    expect(world.reports()).toEqual([expect.stringContaining("Chain stopped at step 2/3, two, aborted")]);
    await rpc.prompt("/do-always chain one");
    await rpc.notice(/Chain completed/);
    expect(world.prompts()).toEqual(["one", "two", "one"]);
    expect(rpc.events.filter(({ type }) => type === "extension_error")).toEqual([]);
  });
});
