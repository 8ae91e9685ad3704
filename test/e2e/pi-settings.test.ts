import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { keys } from "../support/keys.ts";
import { createWorld, hosts, newPi, packageRoot } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { planBlock } from "../support/samples.ts";
import { cleanUp, scratchFolder, writeFiles } from "../support/scratch.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const checked = (check: string) => [{ name: "job", prompt: "Work.", autoRun: true, check, retries: 0 }];

function executable(script: string) {
  const path = join(scratchFolder(), "program");
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

describe.each(hosts)("$name, Pi's own settings", (host) => {
  test("a check runs in Pi's shell, after its prefix and with its programs", async () => {
    const shellPath = executable('SHELL_WAS=theirs exec bash "$@"');
    const world = await createWorld(host, {
      config: checked('test "$SHELL_WAS $PREFIX_RAN" = "theirs yes" && tool'),
      settings: { shellPath, shellCommandPrefix: "PREFIX_RAN=yes" },
    });
    cpSync(executable("true"), join(world.agentDir, "bin/tool"));
    expect(await world.run("-p", "/do-always job")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("passed in"),
    });
  });

  test("a shellPath that leads nowhere stops the check with the cause, and without a repair", async () => {
    const world = await createWorld(host, {
      config: [{ ...checked("true")[0], retries: 2 }],
      settings: { shellPath: "/no/such/shell" },
    });
    expect((await world.run("-p", "/do-always chain job")).code).toBe(1);
    expect([world.prompts(), world.reports()[0]]).toEqual([
      ["Work."],
      expect.stringMatching(/could not start.*\/no\/such\/shell/),
    ]);
  });

  test("views and checks answer to the user's key bindings, and to the default keys too", async () => {
    const world = await createWorld(host, { config: [{ name: "first", prompt: "p" }, ...checked("sleep 600")] });
    writeFiles(world.agentDir, { "keybindings.json": { "tui.select.down": "ctrl+n", "app.interrupt": "ctrl+q" } });
    const terminal = await startTerminal(world);
    await terminal.press(keys.f4);
    await terminal.see("► 1. first");
    await terminal.press("\x0e");
    await terminal.see("► 2. job");
    await terminal.press(keys.up, keys.down, keys.enter);
    await terminal.see("Running the check");
    await terminal.press("\x11");
    await terminal.see("its check was stopped");
  });

  test("PgDn and PgUp scroll a view, and not the transcript", async () => {
    const terminal = await startTerminal(await createWorld(host), { rows: 24 });
    await terminal.submit(`/todos add ${Array.from({ length: 9 }, (_, n) => `${"word ".repeat(20)}${n}`).join(" ")}`);
    await terminal.see("Created todo");
    await terminal.resize(30, 24);
    await terminal.submit("/todos");
    await terminal.see(/ 1-\d+ of \d+/);
    await terminal.press(keys.pageDown);
    await terminal.see(/ \d\d-\d+ of \d+/);
    await terminal.press(keys.pageUp);
    await terminal.see(/ 1-\d+ of \d+/);
  });

  test("a checkout that is linked into the extensions folder loads", async () => {
    const world = await createWorld(host, { settings: { packages: [] } });
    writeFiles(world.agentDir, { "extensions/.keep": "" });
    symlinkSync(packageRoot, join(world.agentDir, "extensions/do-always"));
    expect((await world.run("-p", "/do-always list")).stderr).toContain("Review changes");
  });
});

describe("Pi 1.11", () => {
  test("reloads for another extension while one of our dialogs is open", async () => {
    const world = await createWorld(newPi, {
      files: { ".pi/do-always.json": [{ name: "look", category: "Plan", prompt: "p" }] },
      script: () => planBlock,
    });
    writeFiles(world.agentDir, {
      "extensions/later.ts":
        'export default (pi) => pi.registerCommand("later", { handler: async (_text, context) => void setTimeout(() => context.reload(), 3000) });',
    });
    const terminal = await startTerminal(world);
    await terminal.submit("/later");
    await terminal.submit("/do-always look");
    await terminal.see("Confirm (0/3)");
    await terminal.see("Reloaded");
    await terminal.submit("/do-always replan");
    await terminal.see("Confirm (0/3)");
  });

  test("opens a plan in its externalEditor where no variable names one", async () => {
    const externalEditor = executable('echo "# By hand" > "$1"');
    const world = await createWorld(newPi, { settings: { externalEditor }, script: () => "# Plan\n" });
    const terminal = await startTerminal(world, { args: ["--planit"] });
    await terminal.submit("/planit:write");
    await terminal.see("Plan saved");
    await terminal.submit("/planit:review");
    await terminal.see("read-only · By hand");
  });

  test("counts toward maxCost what a tool spends on a model", async () => {
    const world = await createWorld(newPi, {
      settings: { piAutoprompt: { maxCost: 2, timeoutSeconds: 1 } },
      script: ({ prompt, toolResults }) =>
        prompt.startsWith("Delegate") && toolResults.length === 0
          ? { tools: [["subagent", {}]] }
          : "Done.\n\n```followups\n- Delegate\n```",
    });
    const usage = {
      input: 1,
      output: 1,
      cacheRead: 0,
      cacheWrite: 0,
      totalTokens: 2,
      cost: { input: 3, output: 0, cacheRead: 0, cacheWrite: 0, total: 3 },
    };
    writeFiles(world.agentDir, {
      "extensions/subagent.ts": `export default (pi) => pi.registerTool({
        name: "subagent", label: "", description: "", parameters: { type: "object", properties: {} },
        execute: async () => ({ content: [{ type: "text", text: "ok" }], usage: ${JSON.stringify(usage)} }) });`,
    });
    const rpc = startRpc(world);
    await rpc.prompt("/autoprompt on");
    await rpc.prompt("go");
    expect(await rpc.notice(/paused/)).toMatch(/\(maxCost\) is reached. Spent: 1 automatic turn, .*\$3\.01/);
  });
});
