import { afterEach, describe, expect, test } from "@jest/globals";
import { keys } from "../support/keys.ts";
import { createWorld, hosts, newPi, oldPi } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, sleep } from "../support/scratch.ts";
import { startTerminal } from "../support/terminal.ts";
import { viewExtension } from "../support/view-extension.ts";

afterEach(cleanUp);

const plan = {
  title: "Login 登录",
  text: `# Login\n\n\x1b]0;title\x07 &#27;]0;title&#7; [link](http://a/&#27;]0;title)\n\n1. Add the form\n\n${"More words.\n\n".repeat(30)}The end.`,
  steps: [{ text: "Add the form", isTicked: false, check: "npm test -- form", line: 5 }],
  check: "npm test",
  openQuestions: ["Which store?"],
  canBuildFresh: true,
  options: { commit: false, review: false, freshSteps: false, waitsForLimits: true },
  comments: [],
};
const questions = [
  { text: "Store?", options: [{ label: "SQLite", description: "no server" }] },
  { text: "Name?", options: [{ label: "login" }] },
];

async function open(host, env = {}, options = {}) {
  const world = await createWorld(host, options);
  Object.assign(world.env, env);
  const { args, call } = viewExtension(world);
  return { world, call, terminal: await startTerminal(world, { columns: 80, rows: 24, args }) };
}

describe.each(hosts)("$name", (host) => {
  test("a dialog takes no key from a user who is typing, and one Enter from a user who has seen it", async () => {
    const { world, terminal, call } = await open(host);
    await terminal.press(..."one");
    call("choose", "How?", ["Build", "Wait"]);
    await terminal.press(..." message", keys.enter, keys.enter);
    await terminal.see("► Build");

    await terminal.press(..."but two", keys.enter);
    await terminal.see(/Reply to: but two[\s\S]*► Build/);

    await terminal.press(..."three");
    await terminal.see("Typing goes on with your draft");
    await sleep(1100);
    await terminal.press(keys.enter);
    await terminal.see(/Reply to: three[\s\S]*► Build/);

    await terminal.press(..."four");
    await terminal.see("Typing goes on with your draft");
    await terminal.press(keys.tab, keys.enter);
    await terminal.see(/choose gave 0[\s\S]*four/);
    expect(world.prompts()).toEqual(["one message", "but two", "three"]);
  });

  test("an Enter that is held down after a message runs no follow-up", async () => {
    const script = ({ prompt }) => (prompt === "go" ? "Worked.\n\n```followups\n- [ask] Tidy up\n```" : "Tidied.");
    const { world, terminal } = await open(host, {}, { script });
    await terminal.press(..."go", ...Array(80).fill(keys.enter));
    await sleep(300);
    await terminal.see("► [ask] Tidy up");
    expect(world.prompts()).toEqual(["go"]);
    await terminal.press(keys.enter);
    await terminal.see("Tidied.");
  });

  test("the plan review keeps comments while the user writes a message, from 20 columns", async () => {
    const { world, terminal, call } = await open(host);
    call("reviewPlan", plan);
    await terminal.see(/\$ npm test -- form[\s\S]*Which store[\s\S]*h drive by hand/);
    await terminal.press(keys.end);
    await terminal.see("The end.");
    await terminal.press("c", keys.enter, ..."先写", keys.enter, keys.escape, ..."fix it", keys.enter);
    await terminal.see("s send 1 comment");
    await terminal.resize(20, 12);
    await terminal.see("? more");
    await terminal.resize(300, 24);
    await terminal.press("s");
    await terminal.see(/"kind":"revise"[\s\S]*"line":5,"quote":"1. Add the form","text":"先写"/);
    expect(world.prompts()).toEqual(["fix it"]);
    expect(terminal.raw()).not.toContain("\x1b]0;title");
  });

  test("changes, a receipt, questions, a risky question and an alert", async () => {
    const { terminal, call } = await open(host);
    const files = Array.from({ length: 1000 }, (_, n) => ({
      path: `f${n}`,
      status: "added",
      added: 1,
      removed: 0,
      patch: `+界 ${n}`,
    }));
    call("showChanges", "Step 1", files);
    await terminal.see("1/1000 f0");
    await terminal.press(keys.tab, ..."f999", keys.enter);
    await terminal.see("+界 999");
    await terminal.press(keys.escape);

    call("reviewResult", "A test was removed.");
    await terminal.see("a accept");
    await terminal.press(keys.enter, "a");
    await terminal.see('gave "accept"');

    call("ask", questions);
    await terminal.see("► SQLite");
    await terminal.press(keys.enter, keys.down, keys.enter, ..."Вход", keys.enter);
    await terminal.see('gave ["SQLite","Вход"]');

    call("confirm", "Delete?", { format: "text", text: "" }, { isRisky: true });
    await terminal.see("► No");
    await terminal.press(keys.enter);
    await terminal.see("confirm gave false");

    call("alert", "Done");
    await terminal.see("alert gave");
    expect(terminal.raw()).toContain("\x1b]777;notify;Pi;Done\x1b\\\x07");
  });

  test("in RPC each question is a select, with an entry to type", async () => {
    const world = await createWorld(host);
    const { args, call } = viewExtension(world);
    const rpc = startRpc(world, ...args);
    call("ask", questions);
    await rpc.answer(({ options }) => ({ value: options[0] }));
    await rpc.answer(() => ({ value: "Type an answer" }));
    const { id } = await eventually(() => rpc.uiCalls("input")[0]);
    rpc.child.stdin.write(`${JSON.stringify({ type: "extension_ui_response", id, value: "signin" })}\n`);
    await eventually(() => rpc.notices().length > 0);
    expect(rpc.notices()).toEqual(['ask gave ["SQLite","signin"]']);
  });
});

test.each([
  [oldPi.name, oldPi, []],
  [`${newPi.name} in its regular mode`, newPi, ["--tui-mode", "regular"]],
])("the transcript is back on the screen when a full-height view has closed, on %s", async (_name, host, args) => {
  const script = () => Array.from({ length: 30 }, (_, line) => `Line ${line + 1}.`).join("\n\n");
  const terminal = await startTerminal(await createWorld(host, { script }), { columns: 80, rows: 24, args });
  await terminal.submit("hello");
  await terminal.see("Line 30.");
  await terminal.submit("/cadence help");
  await terminal.seeGone("Line 28.");
  await terminal.see(/esc/i);
  await terminal.press(keys.escape);
  await terminal.see(/Line 28\.[\s\S]*Line 30\./);
});

test("there is no alert when Pi 1.11 has just told the terminal that it is done", async () => {
  const { terminal, call } = await open(newPi, { PI_PROGRAM_STATUS: "1" });
  await terminal.submit("hello");
  await terminal.see("Reply to: hello");
  await eventually(() => terminal.raw().includes("state=done"));
  call("alert", "Done");
  await terminal.see("alert gave");
  expect(terminal.raw()).not.toContain("777;notify");
});
