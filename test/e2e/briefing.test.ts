import { afterEach, describe, expect, test } from "@jest/globals";
import { createWorld, hosts, newPi } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, sleep, writeFiles } from "../support/scratch.ts";
import { allText, brokenPrefixes, heldAnswer, inOrder } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const read = { tools: [["read", { path: "README.md" }]] };
const timesTold = (request) => allText(request).split("Plan mode is on").length - 1;
const rolesOf = ({ body }) => body.messages.map(({ role }) => role).join(" ");
const addExtension = (world, body: string) =>
  writeFiles(world.agentDir, { "extensions/other.ts": `export default (pi) => { ${body} };` });

describe.each(hosts)("$name, the briefing", (host) => {
  test("plan mode that begins and ends in mid-run reaches the next request, and stays in place after a restart", async () => {
    const [first, second] = [heldAnswer(), heldAnswer()];
    const world = await createWorld(host, { script: inOrder(first.answer, second.answer, read, "Done.", "Hello.") });
    const rpc = startRpc(world);
    await rpc.prompt("work");
    await eventually(() => world.requests.length === 1);
    await rpc.prompt("/planit");
    first.give(read);
    await eventually(() => world.requests.length === 2);
    await rpc.prompt("/planit:exit");
    const ended = rpc.next(({ type }) => type === "agent_end");
    second.give(read);
    await ended;
    await rpc.kill();
    await world.run("--continue", "-p", "hello");
    expect(world.requests.map(timesTold)).toEqual([0, 1, 1, 1, 1]);
    expect(world.requests[2].briefing).toMatch(/Plan mode is on[\s\S]*no longer applies/);
    expect(brokenPrefixes(world.requests)).toBe(0);
  });

  test("plan mode that begins during the last reply costs no request", async () => {
    const held = heldAnswer();
    const world = await createWorld(host, { script: inOrder(held.answer, "Hello.") });
    const rpc = startRpc(world);
    await rpc.prompt("work");
    await eventually(() => world.requests.length === 1);
    await rpc.prompt("/planit");
    held.give("Done.");
    await sleep(700);
    await rpc.turn("hello");
    expect(world.prompts()).toEqual(["work", "hello"]);
    expect(world.requests.map(timesTold)).toEqual([0, 1]);
  });

  test("a run that another extension starts is briefed once, within the user's message", async () => {
    const world = await createWorld(host, { script: inOrder(read, "Done.") });
    addExtension(
      world,
      `pi.registerCommand("wake", { handler: async () => pi.sendMessage({ customType: "wake", content: "Wake up", display: true }, { triggerTurn: true }) });`,
    );
    await startRpc(world, "--planit").prompt("/wake");
    await eventually(() => world.requests.length === 2);
    expect(world.requests.map(timesTold)).toEqual([1, 1]);
    expect(rolesOf(world.requests[1])).toBe("system user assistant tool");
    expect(brokenPrefixes(world.requests)).toBe(0);
  });
});

describe("Pi 1.11, the briefing", () => {
  test.each([
    ["a context edit", `({ type: "context_edit", targetId: briefing.id, replacement: null })`],
    ["a compaction", `({ type: "compaction", summary: "Summary", firstKeptEntryId: null })`],
  ])("is sent again when %s by another extension has removed it in mid-run", async (_case, entry) => {
    const world = await createWorld(newPi, { script: inOrder(read, read, "Done.", "Hello.") });
    addExtension(
      world,
      `let isDone = false;
      pi.on("turn_end", (_event, { sessionManager }) => {
        if (isDone) return;
        isDone = true;
        const briefing = sessionManager.getBranch().find(({ type }) => type === "custom_message");
        return { entries: [${entry}] };
      });`,
    );
    expect(await world.run("-p", "/planit look", "hello")).toMatchObject({ code: 0, stdout: "Hello.\n" });
    expect(world.requests.map(timesTold)).toEqual([1, 1, 1, 1]);
    expect(brokenPrefixes(world.requests)).toBe(1);
  });
});

test("Pi 1.11 hides a block on screen alone, also after a restart", async () => {
  const reply = "All done.\n\n```followups\n- [ask] Tidy up\n```";
  const world = await createWorld(newPi, { script: inOrder(reply, "Bye.") });
  const terminal = await startTerminal(world, { args: ["work"] });
  await terminal.see("All done.");
  await terminal.seeGone("```followups");
  await sleep(300);
  await terminal.kill();
  const restarted = await startTerminal(world, { args: ["--continue", "thanks"] });
  await restarted.see(/All done[\s\S]*Bye/);
  expect(restarted.screen()).not.toContain("```followups");
  expect(allText(world.requests[1])).toContain(reply);
});
