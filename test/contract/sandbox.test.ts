import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { MemorySandbox } from "../../adapters/memory/memory-sandbox.ts";
import { SystemSandbox } from "../../adapters/sandbox/system-sandbox.ts";
import { refuse } from "../../domain/refusal.ts";
import { bubblewraps, pathWith, processesWith, sandboxed } from "../support/sandbox.ts";
import {
  cleanUp,
  commit,
  eventually,
  git,
  initRepository,
  onCleanUp,
  scratchFolder,
  writeFiles,
} from "../support/scratch.ts";

afterEach(cleanUp);

const describeIf = (isPossible: unknown) => (isPossible ? describe : describe.skip);
const scratchOf = (pid: number) =>
  readdirSync(tmpdir()).filter((name) => name.startsWith(`pi-cadence-sandbox-${pid}-`));
/** A sleep that no other process on the machine has in its command line. */
const uniqueSeconds = () => `600.${Math.random().toFixed(12).slice(2)}`;

/** Neither temporary, nor in the sandbox's project or home folder. */
function folderElsewhere() {
  const folder = mkdtempSync(join(process.cwd(), "dist", "t-"));
  onCleanUp(() => rmSync(folder, { recursive: true }));
  return folder;
}

function fakeBubblewrap(script: string) {
  const folder = scratchFolder();
  writeFiles(folder, { bwrap: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, "bwrap"), 0o755);
  return { env: { PATH: pathWith(folder) } };
}

async function listen(address: object) {
  const server = createServer((socket) => socket.on("error", () => undefined).end("reached"));
  onCleanUp(() => server.close());
  await once(server.listen(address), "listening");
  return server;
}

const connect = (address: object) =>
  `node -e 'require("net").connect(${JSON.stringify(address)}).on("error", (e) => console.log(e.code)).pipe(process.stdout)'`;

for (const kind of ["overlay", "read-only"] as const) {
  describeIf(bubblewraps[kind])(`the ${kind} sandbox`, () => {
    test("proves itself, and leaves no trace of the trial", async () => {
      const { sandbox, cwd, homeDir } = sandboxed(kind);
      expect(await sandbox.open()).toBe(kind);
      expect(git(cwd, "status", "--porcelain")).toBe("");
      expect(readdirSync(homeDir)).toEqual([]);
      expect(await sandbox.scratchNames()).toEqual([]);
    });

    test("begins a later round only for a command, and tries itself again then", async () => {
      const bin = scratchFolder();
      symlinkSync(join(bubblewraps[kind], "bwrap"), join(bin, "bwrap"));
      const { sandbox } = sandboxed(kind, { env: { PATH: [bin, fakeBubblewrap("exit 0").env.PATH].join(":") } });
      await sandbox.open();
      await sandbox.close();
      expect([await sandbox.open(), scratchOf(process.pid)]).toEqual([kind, []]);
      rmSync(join(bin, "bwrap"));
      await expect(sandbox.wrap("true")).rejects.toThrow("failed its trial");
      expect(await sandbox.open()).toMatchObject({ kind: "refused" });
    });

    test("passes on a command's text, folder, output and exit code", async () => {
      const cwd = join(scratchFolder(), "it's a $HOME, a:b\\c");
      mkdirSync(cwd);
      const { run } = sandboxed(kind, { cwd });
      const result = await run(`cat <<'E'\n'a' "$b" \\ \`c\` é\nE\npwd >&2; exit 7 # comment`);
      expect(result).toMatchObject({ kind, code: 7, output: `'a' "$b" \\ \`c\` é\n${cwd}\n` });
    });

    test("lets no write last, in the project, the home folder or anywhere else", async () => {
      const { run, cwd, homeDir } = sandboxed(kind);
      const [elsewhere, temporary] = [folderElsewhere(), scratchFolder()];
      await run(`mount -o remount,rw,bind /; touch ~/x ${elsewhere}/x ${temporary}/x new; git tag v1; rm -rf src`);
      expect(git(cwd, "status", "--porcelain") + git(cwd, "tag")).toBe("");
      expect([homeDir, elsewhere, temporary].flatMap((folder) => readdirSync(folder))).toEqual([]);
    });

    test("has a private /tmp that lasts for the round", async () => {
      const { run, sandbox } = sandboxed(kind);
      const name = `${randomUUID()}.sh`;
      await run(`printf '#!/bin/sh\necho kept' > /tmp/${name}; chmod +x /tmp/${name}`);
      expect(await run(`$TMPDIR/${name}`)).toMatchObject({ output: "kept\n" });
      expect(await sandbox.scratchNames()).toEqual([name]);
      expect(existsSync(`/tmp/${name}`)).toBe(false);
      await run("mkdir -p /tmp/locked/in && chmod 0 /tmp/locked");
      await sandbox.close();
      expect(scratchOf(process.pid)).toEqual([]);
      expect((await run(`sh -c 'cat /tmp/${name}'`)).note).toContain("its /tmp is private");
    });

    test("reaches no server of the machine, and says why", async () => {
      const { port } = (await listen({ host: "127.0.0.1", port: 0 })).address();
      const result = await sandboxed(kind).run(connect({ host: "127.0.0.1", port }));
      expect(result).toMatchObject({ output: "ECONNREFUSED\n", note: expect.stringContaining("it has no network") });
    });

    test("reaches no Unix socket of the machine, wherever it lies", async () => {
      const { run, cwd, homeDir, sandbox } = sandboxed(kind);
      await sandbox.open();
      const paths = [cwd, homeDir, scratchFolder(), folderElsewhere()].map((folder) => join(folder, "a b.sock"));
      const renamed = join(folderElsewhere(), "renamed");
      const abstract = `\0${randomUUID()}`;
      for (const path of [...paths, `${renamed}.first`, abstract]) await listen({ path });
      renameSync(`${renamed}.first`, renamed);
      const other = folderElsewhere();
      const serve = 'require("net").createServer((s) => s.end("reached")).listen("relative", () => console.log("up"))';
      const server = spawn(process.execPath, ["-e", serve], { cwd: other });
      onCleanUp(() => server.kill());
      await once(server.stdout, "data");

      const all = [...paths, renamed, abstract, join(other, "relative")];
      const { output } = await run(all.map((path) => connect({ path })).join("\n"));
      expect(output.trim().split("\n")).toEqual(all.map(() => expect.stringMatching(/^E[A-Z]+$/)));
    });

    test("serves on its own loopback and its own sockets", async () => {
      const { run } = sandboxed(kind);
      const serve = `for (const at of [{ host: "127.0.0.1", port: 0 }, { path: "/tmp/own.sock" }]) {
        const server = net.createServer((s) => { s.end("reached "); server.close(); });
        server.listen(at, () => net.connect({ ...at, port: server.address().port }).on("data", (d) => fs.writeSync(1, d)));
      }`;
      expect(await run(`node -e '${serve}'`)).toMatchObject({ code: 0, output: "reached reached " });
    });

    test("cannot signal a process of the machine", async () => {
      const bystander = spawn("sleep", ["600"]);
      onCleanUp(() => bystander.kill());
      const result = await sandboxed(kind).run(`kill -KILL ${bystander.pid}`);
      expect(result).toMatchObject({ code: 1, note: expect.stringContaining("cannot see or signal") });
      expect(bystander.signalCode).toBeNull();
    });

    test.each(["ends", "is killed"])("leaves no process behind when the command %s", async (how) => {
      const { start } = sandboxed(kind);
      const seconds = uniqueSeconds();
      const { child, ended, output } = await start(
        `setsid sleep ${seconds} >/dev/null 2>&1 & sleep 0.1; echo up; ${how === "ends" ? "" : "wait; sleep 600"}`,
      );
      await eventually(output);
      if (how !== "ends") process.kill(-child.pid, "SIGKILL");
      await ended;
      expect(await eventually(() => processesWith(seconds).length === 0)).toBe(true);
    });

    test("stops a command that fills its scratch space, and frees the space", async () => {
      const { run, sandbox } = sandboxed(kind, { maxScratchBytes: 2 ** 22 });
      const target = kind === "overlay" ? "big" : "/tmp/big";
      const result = await run(
        `touch /tmp/small; for i in {1..400}; do head -c 1M /dev/urandom >> ${target}; sleep 0.05; done`,
      );
      expect(result).toMatchObject({ code: null, note: expect.stringContaining("limit of 4 MB") });
      expect(await sandbox.scratchNames()).toEqual([]);
      expect(await run("sleep 0.3")).toMatchObject({ code: 0, exceededBytes: undefined });
    });

    test("runs a program that is installed under /tmp", async () => {
      const prefix = scratchFolder();
      writeFiles(prefix, { "bin/greet": '#!/bin/sh\ncat "$(dirname "$0")/../share/text"', "share/text": "hello" });
      chmodSync(join(prefix, "bin/greet"), 0o755);
      const { run } = sandboxed(kind, { env: { PATH: `${prefix}/bin:${pathWith(bubblewraps[kind])}` } });
      expect(await run("greet")).toMatchObject({ output: "hello" });
    });

    test("works in a subfolder of a linked worktree", async () => {
      const main = initRepository(scratchFolder());
      commit(main, "First commit", { "top.txt": "top\n", "web/app.js": "" });
      const linked = join(scratchFolder(), "linked");
      git(main, "worktree", "add", "--quiet", linked);
      const { run } = sandboxed(kind, { cwd: join(linked, "web") });
      const result = await run("echo more >> ../top.txt; git commit -qam Trial; git log --format=%s");
      expect(result.output).toMatch(kind === "overlay" ? /^Trial\nFirst commit\n$/ : /Read-only.*First commit\n$/s);
      expect(result.discarded).toEqual(kind === "overlay" ? [{ path: "../top.txt", change: "changed" }] : []);
      expect(git(linked, "log", "--format=%s")).toBe("First commit");
    });
  });
}

describeIf(bubblewraps.overlay)("overlays", () => {
  test("writes work for one command, and the note names those in the project", async () => {
    const { run } = sandboxed("overlay");
    const result = await run(
      "echo two > src/a.js; rm -r lib; mkdir -p coverage/x ~/.cache; touch README.md ~/.cache/c; git status >/dev/null; cat src/a.js",
    );
    expect(result).toMatchObject({
      output: "two\n",
      note: "[Ran in the sandbox. Discarded, so the project is as it was: src/a.js (changed), lib/ (deleted), coverage/ (created).]",
    });
    expect(await run("cat src/a.js")).toMatchObject({ output: "one\n", discarded: [] });
  });

  test("a project in the home folder is told apart from it", async () => {
    const homeDir = scratchFolder();
    const cwd = initRepository(join(homeDir, "code/app"));
    const { discarded } = await sandboxed("overlay", { cwd, homeDir }).run("touch ~/a ../b c; git config a.b c");
    expect(discarded).toEqual([
      { path: ".git/", change: "changed" },
      { path: "c", change: "created" },
    ]);
  });

  test("a folder that the project links to is writable too, and not for real", async () => {
    const { run, cwd } = sandboxed("overlay");
    const shared = scratchFolder();
    symlinkSync(shared, join(cwd, "node_modules"));
    expect(await run("mkdir node_modules/.cache")).toMatchObject({ code: 0 });
    expect(readdirSync(shared)).toEqual([]);
  });

  test("commands that run at once do not see each other's writes", async () => {
    const { run } = sandboxed("overlay");
    const results = await Promise.all(["a", "b"].map((name) => run(`echo ${name} >> log; sleep 0.2; cat log`)));
    expect(results.map(({ output }) => output)).toEqual(["a\n", "b\n"]);
  });

  test("a mount in the home folder leaves the project and the folders beside it writable", () => {
    const homeDir = scratchFolder();
    const cwd = initRepository(join(homeDir, "code/app"));
    writeFiles(homeDir, { ".cache/old": "", "code/share/old": "" });
    const program = `
      import { execSync } from "node:child_process";
      import { SystemSandbox } from "./adapters/sandbox/system-sandbox.ts";
      const sandbox = new SystemSandbox(${JSON.stringify({ cwd, homeDir })});
      const { command, finish } = await sandbox.wrap("touch new ~/.cache/new && ls ../share");
      console.log(JSON.stringify({ listed: String(execSync(command)), ...(await finish()) }));
      await sandbox.close();`;
    const mounting = ["--dev-bind", "/", "/", "--bind", join(homeDir, ".cache"), join(homeDir, "code/share")];
    const node = [process.execPath, "--import", "tsx", "--input-type=module"];
    const { env } = sandboxed("overlay", { cwd, homeDir });
    expect(
      JSON.parse(
        String(execFileSync(join(bubblewraps.overlay, "bwrap"), [...mounting, ...node], { env, input: program })),
      ),
    ).toEqual({
      kind: "overlay",
      listed: "old\n",
      discarded: [{ path: "new", change: "created" }],
    });
    expect(readdirSync(join(homeDir, ".cache"))).toEqual(["old"]);
  });

  test("a crash leaves no process and no scratch space", async () => {
    const { cwd, homeDir, env } = sandboxed("overlay");
    const seconds = uniqueSeconds();
    const program = `
      import { spawn } from "node:child_process";
      import { SystemSandbox } from "./adapters/sandbox/system-sandbox.ts";
      const sandbox = new SystemSandbox(${JSON.stringify({ cwd, homeDir })});
      const { command } = await sandbox.wrap("touch new /tmp/new; echo up; sleep ${seconds}");
      spawn("bash", ["-c", command], { detached: true, stdio: "inherit" });`;
    const host = spawn(process.execPath, ["--import", "tsx", "--input-type=module"], {
      env,
      stdio: ["pipe", "pipe", "inherit"],
    });
    onCleanUp(() => host.kill());
    host.stdin.end(program);
    await once(host.stdout, "data");
    expect(scratchOf(host.pid)).toHaveLength(1);
    host.kill("SIGKILL");
    await eventually(() => scratchOf(host.pid).length === 0);
    expect(processesWith(seconds)).toEqual([]);
  });

  test("scratch space that outlived its process is removed by the next round", async () => {
    const ended = spawn("true");
    await once(ended, "close");
    writeFiles(join(tmpdir(), `pi-cadence-sandbox-${ended.pid}-left`), { "tmp/file": "" });
    await sandboxed("overlay").sandbox.open();
    expect(await eventually(() => scratchOf(ended.pid).length === 0)).toBe(true);
  });
});

describeIf(bubblewraps["read-only"])("without overlays", () => {
  test("a write fails, and the note says that the sandbox is why", async () => {
    const { run, cwd } = sandboxed("read-only");
    expect(await run("echo two > src/a.js")).toMatchObject({
      code: 1,
      note: expect.stringContaining("read-only in it"),
    });
    expect(readFileSync(join(cwd, "src/a.js"), "utf8")).toBe("one\n");
  });
});

describeIf(process.platform === "linux")("no sandbox", () => {
  test.each([
    ["is not installed", () => ({ env: { PATH: scratchFolder() } }), /Install bubblewrap/],
    ["cannot start", () => fakeBubblewrap("echo 'bwrap: No permissions' >&2; exit 1"), /No permissions.*namespaces/],
    ["runs nothing", () => fakeBubblewrap("exit 0"), /no answer/],
    ["confines nothing", () => fakeBubblewrap('while [ "$1" != -- ]; do shift; done; shift; exec "$@"'), /got out/],
    ["is not for this system", () => ({ platform: "win32" }), /WSL/],
  ])("is used if bubblewrap %s", async (_what, options, reason) => {
    const { sandbox, cwd, homeDir } = sandboxed("overlay", options());
    expect(await sandbox.open()).toEqual(refuse(expect.stringMatching(reason)));
    await expect(sandbox.wrap("true")).rejects.toThrow(reason);
    expect(git(cwd, "status", "--porcelain") + readdirSync(homeDir) + scratchOf(process.pid)).toBe("");
  });

  test("is used if the project is gone", async () => {
    const sandbox = new SystemSandbox({ cwd: join(scratchFolder(), "gone"), homeDir: scratchFolder() });
    expect(await sandbox.open()).toMatchObject({ kind: "refused" });
  });

  test("is used by the stand-in in memory that is given a refusal", async () => {
    await expect(new MemorySandbox(refuse("None here.")).wrap("true")).rejects.toThrow("None here.");
  });
});
