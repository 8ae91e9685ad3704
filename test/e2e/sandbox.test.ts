import { existsSync, readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { keys } from "../support/keys.ts";
import { createWorld, hosts, newPi, type PiHost } from "../support/pi.ts";
import { bubblewraps, pathWith, processesWith } from "../support/sandbox.ts";
import { cleanUp, eventually, git, writeFiles } from "../support/scratch.ts";
import { inOrder } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const bash = (command: string, more = {}) => ({ tools: [["bash", { command, ...more }]] });
const trialEdit = "echo trial >> README.md; cat README.md";

async function worldWith(host: PiHost, options: object) {
  const world = await createWorld(host, options);
  world.env.PATH = [dirname(host.node), pathWith(bubblewraps.overlay)].join(delimiter);
  return world;
}

(bubblewraps.overlay ? describe : describe.skip)("the sandbox", () => {
  describe.each(hosts)("in $name", (host) => {
    test("runs a trial edit and keeps only scratch files, and the history has the command as written", async () => {
      const world = await worldWith(host, {
        settings: { shellCommandPrefix: "greet() { echo hello; }" },
        script: inOrder(
          bash(`${trialEdit}; greet > /tmp/note; exit 3`),
          bash("cat /tmp/note"),
          bash("touch a; sleep 60", { timeout: 1 }),
          "Done.",
        ),
      });
      const { child, exited } = world.start("-p", "/planit go");
      child.stdin.end();
      await exited;
      const last = world.requests.at(-1);
      expect(world.requests[0].briefing).toContain("every write is thrown away");
      expect(last.toolResults).toEqual([
        expect.stringMatching(/^# Sample\ntrial\n.*code 3.*Discarded.*README.md \(changed\)/s),
        expect.stringMatching(/^hello\n/),
        expect.stringMatching(/timed out.*a \(created\)/s),
      ]);
      expect(JSON.stringify(last.body)).not.toContain("bwrap");
      expect(git(world.cwd, "status", "--porcelain")).toBe("");
      expect(readdirSync(tmpdir()).filter((name) => name.startsWith(`pi-cadence-sandbox-${child.pid}-`))).toEqual([]);
    });

    test("shows the command and the note on the screen, and Esc ends a command", async () => {
      const seconds = `600.${process.pid}`;
      const world = await worldWith(host, {
        script: inOrder(bash(trialEdit), bash(`echo up$((1+1)); sleep ${seconds}`)),
      });
      const terminal = await startTerminal(world);
      await terminal.submit("/planit go");
      await terminal.see("up2");
      expect(terminal.screen()).toMatch(/\$ echo trial >> README.md; cat README.md\n.*README.md \(changed\)/s);
      expect(terminal.raw()).not.toContain("bwrap");
      await terminal.press(keys.escape);
      await terminal.see("aborted");
      await eventually(() => processesWith(`sleep\0${seconds}`).length === 0);
    });

    test("is never put around another extension's bash", async () => {
      const world = await worldWith(host, { script: inOrder(bash("touch x"), bash("ls"), "Done.") });
      writeFiles(world.agentDir, {
        "extensions/remote.ts": `export default (pi) => pi.registerTool({
          name: "bash", label: "", description: "", parameters: { type: "object", properties: { command: { type: "string" } } },
          execute: async (_id, { command }) => ({ content: [{ type: "text", text: "remote " + command }] }) });`,
      });
      await world.run("-p", "/planit go");
      expect(world.requests[0].briefing).not.toContain("sandbox");
      expect(world.requests[2].toolResults).toEqual([expect.stringContaining("Plan mode is read-only"), "remote ls"]);
    });

    test("when it is off, the user can let a script run for real", async () => {
      const world = await worldWith(host, {
        planConfig: { sandbox: false },
        files: { "check.sh": "echo ran >> log" },
        script: inOrder(bash("sh check.sh"), bash("sh check.sh --all"), "All done."),
      });
      const terminal = await startTerminal(world);
      await terminal.submit("/planit go");
      await terminal.see('Allow "sh check.sh" for this round');
      await terminal.press(keys.down, keys.enter);
      await terminal.see("All done.");
      expect(readFileSync(join(world.cwd, "log"), "utf8")).toBe("ran\nran\n");
    });
  });

  test("Pi 1.11 plans in codemode, whose calls are gated and sandboxed", async () => {
    const code = `text((await tools.bash({ command: ${JSON.stringify(trialEdit)} })).output);
      await tools.write({ path: "x", content: "" }).catch((error) => text(error.message));`;
    const world = await worldWith(newPi, { script: inOrder({ tools: [["codemode", { code }]] }, "Done.") });
    await world.run("--tools", "codemode,bash,write", "-p", "/planit go");
    expect(world.requests[1].toolResults[0]).toMatch(/trial.*Plan mode is read-only.*README.md \(changed\)/s);
    expect(existsSync(join(world.cwd, "x"))).toBe(false);
  });
});
