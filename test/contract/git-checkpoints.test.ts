import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { onDisk, repositoryWith, setEnvironment } from "../support/checkpoints.ts";
import { cleanUp, commit, git, initRepository, scratchFolder, writeFiles } from "../support/scratch.ts";

afterEach(cleanUp);

const files = { "a.txt": "a\n", "src/b.txt": "b\n" };
const inRepository = (more = {}, options = {}) => onDisk(repositoryWith({ ...files, ...more }), options);

/** The mode and bytes of each file, and the target of each link. */
function contentsOf(folder: string, prefix = "") {
  const entries = fs.readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((entry) => {
    const [path, file] = [prefix + entry.name, join(folder, prefix, entry.name)];
    if (entry.isDirectory()) return Object.entries(contentsOf(folder, `${path}/`));
    if (entry.isSymbolicLink()) return [[path, `-> ${fs.readlinkSync(file)}`]];
    return [[path, `${fs.statSync(file).mode.toString(8)} ${fs.readFileSync(file, "latin1")}`]];
  });
  return Object.fromEntries(entries);
}

describe("what is kept", () => {
  test("a private file that was deleted comes back private", async () => {
    const world = inRepository();
    fs.writeFileSync(join(world.cwd, "key"), "k", { mode: 0o600 });
    const before = contentsOf(world.cwd);
    const { undo } = await world.step(() => world.edit({ key: null, "a.txt": null }));
    await undo();
    expect(contentsOf(world.cwd)).toEqual(before);
  });

  test("modes, links and bytes come back, and the user's repository is never written", async () => {
    const world = inRepository({ "run.sh": "", secret: "s" });
    const at = (path: string) => join(world.cwd, path);
    world.edit({ "a.txt": "staged\n", latin1: Buffer.from([0xe9, 10]) });
    git(world.cwd, "add", "a.txt");
    fs.symlinkSync("a.txt", at("link"));
    fs.chmodSync(at("secret"), 0o600);
    const before = contentsOf(world.cwd);
    const { from, to, undo } = await world.step(() => {
      fs.chmodSync(at("run.sh"), 0o755);
      world.edit({ link: null, latin1: "e\n", secret: "t" });
      world.edit({ link: "a file now\n" });
    });
    expect((await world.checkpoints.diff(from, to)).map(({ patch }) => patch)).toEqual([
      "@@ -1 +1 @@\n-\uFFFD\n+e",
      "@@ -1 +0,0 @@\n-a.txt\n\\ No newline at end of file\n@@ -0,0 +1 @@\n+a file now",
      "Only the file's mode changed.",
      expect.stringContaining("+t"),
    ]);
    await undo();
    expect(contentsOf(world.cwd)).toEqual(before);
    expect(fs.statSync(world.store).mode & 0o777).toBe(0o700);
  });

  test("attributes, the user's configuration and git's variables change no byte", async () => {
    const world = inRepository();
    const config = '[core]\nautocrlf = true\n[diff]\nnoprefix\n[filter "lfs"]\nclean = false\nrequired';
    writeFiles(world.homeDir, { ".gitconfig": config });
    const rules = "* text eol=crlf ident filter=lfs -diff working-tree-encoding=UTF-16\n";
    world.edit({ ".gitattributes": rules, mixed: "$Id: x $\r\nlf\n" });
    const elsewhere = repositoryWith({ other: "" });
    const [before, untouched] = [contentsOf(world.cwd), contentsOf(elsewhere)];
    setEnvironment({
      GIT_DIR: join(elsewhere, ".git"),
      GIT_WORK_TREE: elsewhere,
      GIT_INDEX_FILE: join(elsewhere, ".git/index"),
      GIT_OBJECT_DIRECTORY: join(elsewhere, ".git/objects"),
      GIT_CONFIG_PARAMETERS: "'core.filemode=false'",
      GIT_ICASE_PATHSPECS: "1",
      GIT_DIFF_OPTS: "--unified=0",
    });
    const { from, to, undo } = await world.step({ mixed: "$Id: x $\r\nlf\r\n" });
    expect(await world.checkpoints.diff(from, to)).toMatchObject([
      { patch: "@@ -1,2 +1,2 @@\n $Id: x $\r\n-lf\n+lf\r" },
    ]);
    await undo();
    expect(contentsOf(world.cwd)).toEqual(before);
    expect(contentsOf(elsewhere)).toEqual(untouched);
  });

  test("edits of the same size within one second are seen", async () => {
    const world = inRepository();
    for (const text of ["1", "2", "3", "4"]) {
      world.edit({ "a.txt": text });
      expect((await world.checkpoints.read(await world.take(), ["a.txt"])).get("a.txt")).toBe(text);
    }
  });

  test("files, folders and links may take each other's place in any order", async () => {
    const world = onDisk(scratchFolder());
    const path = fc.array(fc.constantFrom("a", "b"), { minLength: 1, maxLength: 3 });
    const edits = fc.array(fc.tuple(path, fc.constantFrom("one", "two", "link", "gone")), {
      minLength: 2,
      maxLength: 4,
    });
    const apply = ([names, kind]) => {
      const above = names.slice(1).map((_, depth) => join(world.cwd, ...names.slice(0, depth + 1)));
      for (const folder of above) {
        if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) fs.rmSync(folder);
        fs.mkdirSync(folder, { recursive: true });
      }
      const file = join(world.cwd, ...names);
      fs.rmSync(file, { recursive: true, force: true });
      if (kind === "link") fs.symlinkSync(".", file);
      else if (kind !== "gone") fs.writeFileSync(file, kind);
    };
    const property = fc.asyncProperty(edits, async (list) => {
      const before = contentsOf(world.cwd);
      const { to, changed, undo } = await world.step(() => list.forEach(apply));
      const after = contentsOf(world.cwd);
      await undo();
      expect(contentsOf(world.cwd)).toEqual(before);
      await world.checkpoints.restore(to, Object.keys(changed));
      expect(contentsOf(world.cwd)).toEqual(after);
    });
    await fc.assert(property, { seed: 1, numRuns: 12, endOnFailure: true });
  });
});

describe("ignored files", () => {
  test("all three kinds of rule count, but not for tracked files", async () => {
    const world = inRepository({ "dist/kept.js": "old", "dist/gone.js": "old" });
    writeFiles(world.homeDir, { ".config/git/ignore": "*.swp" });
    world.edit({ ".gitignore": "dist/\n", ".git/info/exclude": "\uFEFFnotes\r\n", "dist/out.js": "" });
    const edits = { "a.swp": "", notes: "", "dist/out.js": "new", "dist/kept.js": "new", "dist/gone.js": null };
    const { changed, undo } = await world.step(edits);
    expect(changed).toEqual({ "dist/gone.js": "deleted", "dist/kept.js": "modified" });
    await undo();
    expect(["dist/kept.js", "dist/gone.js", "dist/out.js"].map(world.text)).toEqual(["old", "old", "new"]);

    const emptied = await world.step({ "dist/kept.js": null, "dist/gone.js": null });
    expect(emptied.changed).toEqual({ "dist/gone.js": "deleted", "dist/kept.js": "deleted" });
    expect((await world.step({ "dist/kept.js": "back" })).changed).toEqual({ "dist/kept.js": "added" });
  });

  test("a new ignored file does not change the id", async () => {
    const { from, to } = await inRepository({ ".gitignore": "coverage/\n" }).step({ "coverage/index.html": "" });
    expect(to).toBe(from);
  });

  test("one that is no longer ignored was not added, so it is never deleted", async () => {
    const world = inRepository({ ".gitignore": ".env\nout/\n" });
    world.edit({ ".env": "key", "out/x": "x" });
    const { from, to, changed, undo } = await world.step({ ".gitignore": "" });
    expect(changed).toEqual({ ".gitignore": "modified" });
    expect((await world.checkpoints.read(to, [".env", "out/x"])).size).toBe(2);
    await expect(world.checkpoints.restore(from, [".env"])).rejects.toThrow("left out .env");
    await undo();
    expect([".env", "out/x"].map(world.text)).toEqual(["key", "x"]);
  });

  test.each([".gitignore", ".git/info/exclude"])("one that %s now ignores is not overwritten", async (rules) => {
    const world = inRepository();
    world.edit({ notes: "old" });
    const { from, to, changed } = await world.step({ [rules]: "notes\n", notes: "new" });
    expect(changed).not.toHaveProperty("notes");
    expect((await world.checkpoints.read(to, ["notes"])).size).toBe(0);
    await expect(world.checkpoints.restore(from, ["notes"])).rejects.toThrow("would destroy notes");
    expect(world.text("notes")).toBe("new");
  });

  test("one in a folder that took a file's place is not destroyed", async () => {
    const world = inRepository({ ".gitignore": "*.log\n" });
    const { undo } = await world.step({ "a.txt": null, "a.txt/x": "", "a.txt/run.log": "log" });
    await expect(undo()).rejects.toThrow("would destroy a.txt/run.log");
    expect(world.text("a.txt/x")).toBe("");
  });
});

describe("the project's edges", () => {
  test("nothing is written or deleted through a link", async () => {
    const [world, outside] = [inRepository(), scratchFolder()];
    writeFiles(outside, { "b.txt": "outside", "c.txt": "outside" });
    const before = contentsOf(outside);
    const { from, changed, undo } = await world.step(() => {
      world.edit({ src: null });
      fs.symlinkSync(outside, join(world.cwd, "src"));
    });
    expect(changed).toEqual({ src: "added", "src/b.txt": "deleted" });
    await expect(world.checkpoints.restore(from, ["src/b.txt"])).rejects.toThrow("would destroy src");
    await world.checkpoints.restore(from, ["src/c.txt"]);
    await undo();
    expect(world.text("src/b.txt")).toBe("b\n");
    expect(contentsOf(outside)).toEqual(before);
  });

  test("nested repositories and submodules are left alone", async () => {
    const world = inRepository();
    git(world.cwd, "-c", "protocol.file.allow=always", "submodule", "add", repositoryWith({ s: "s" }), "sub");
    commit(initRepository(join(world.cwd, "vendor/lib")), "First", { v: "v" });
    const { from, changed } = await world.step(() => {
      initRepository(join(world.cwd, "unborn"));
      initRepository(join(world.cwd, "src"));
      world.edit({ "sub/s": "new", "vendor/lib/v": "new", "unborn/u": "", "src/b.txt": "new", "a.txt": "new" });
    });
    expect(changed).toEqual({ "a.txt": "modified" });
    const before = contentsOf(world.cwd);
    for (const path of ["sub/s", "vendor/lib/v", "src/b.txt"]) {
      await expect(world.checkpoints.restore(from, [path])).rejects.toThrow("Nothing was restored");
    }
    expect(contentsOf(world.cwd)).toEqual(before);
  });

  const layouts = {
    "a linked worktree": (main: string) => git(main, "worktree", "add", "--quiet", "linked") || join(main, "linked"),
    "a sparse checkout": (main: string) => git(main, "sparse-checkout", "set", "--sparse-index", "none") || main,
    "a branch with no commit": () => initRepository(scratchFolder()),
    "SHA-256": () => repositoryWith(files, "--object-format=sha256"),
    "a folder that the repository above ignores": (main: string) => {
      writeFiles(main, { ".gitignore": "play/\n", "play/x": "" });
      return join(main, "play");
    },
  };
  test.each(Object.entries(layouts))("%s", async (_name, create) => {
    const world = onDisk(create(repositoryWith(files)));
    const before = contentsOf(world.cwd);
    const { changed, undo } = await world.step({ "src/new": "n" });
    expect(await world.checkpoints.root()).toBe(world.cwd);
    expect(changed).toEqual({ "src/new": "added" });
    await undo();
    expect(contentsOf(world.cwd)).toEqual(before);
  });

  test("from a subfolder the whole working tree is covered, and the subfolder stays", async () => {
    const top = repositoryWith(files);
    fs.mkdirSync(join(top, "empty"));
    const world = onDisk(join(top, "empty"));
    const { changed, undo } = await world.step({ "../a.txt": "new", x: "", "../made/y": "" });
    expect(await world.checkpoints.root()).toBe(top);
    expect(changed).toEqual({ "a.txt": "modified", "empty/x": "added", "made/y": "added" });
    await undo();
    expect(fs.readdirSync(top).sort()).toEqual([".git", "a.txt", "empty", "src"]);
  });

  test("an agent folder in the project is left out, whatever the rules say", async () => {
    const cwd = repositoryWith({ ".gitignore": "!*\n" });
    const world = onDisk(cwd, { agentDir: join(cwd, "my [agent]") });
    const { from, to } = await world.step({ "my [agent]/auth.json": "key" });
    expect(to).toBe(from);
  });

  test("a plain folder leaves out what is generated, and may become a repository", async () => {
    const world = onDisk(scratchFolder());
    const { changed } = await world.step({ "node_modules/x/index.js": "", "app/.venv/y": "", "app/z": "" });
    expect(changed).toEqual({ "app/z": "added" });
    const later = await world.step(() => writeFiles(initRepository(world.cwd), { "dist/new": "" }));
    expect(later.changed).toEqual({ "dist/new": "added" });
  });

  test("a home folder and a folder that is too big are refused before anything is copied", async () => {
    const home = scratchFolder();
    await expect(onDisk(home, { homeDir: home }).take()).rejects.toThrow("holds your home folder");
    const world = onDisk(scratchFolder());
    for (let index = 0; index < 60; index++) {
      world.edit({ [`film${index}`]: "" });
      fs.truncateSync(join(world.cwd, `film${index}`), 9 * 2 ** 20);
    }
    await expect(world.take()).rejects.toThrow("too big for a checkpoint: it has more than 500 MB");
    expect(Object.keys(contentsOf(world.store)).filter((path) => path.includes("objects/"))).toEqual([]);
  });
});

describe("the store", () => {
  const shelfOf = ({ store }) =>
    join(
      store,
      fs.readdirSync(store).find((name) => /^\w+$/.test(name)),
    );
  const age = (path: string, days: number) => fs.utimesSync(path, 0, Date.now() / 1000 - days * 86_400);

  test("several users at once get the same checkpoint", async () => {
    const world = inRepository();
    const taken = await Promise.all([1, 2, 3].map(() => world.restart().take()));
    expect(taken.map(({ id }) => id)).toEqual(Array(3).fill(await world.take()));
  });

  test("the locks and the broken index that a crash leaves are overcome", async () => {
    const world = inRepository();
    const from = await world.take();
    const shelf = shelfOf(world);
    writeFiles(shelf, { "index.lock": "", index: "cut short", "known.json": "{" });
    fs.mkdirSync(`${shelf}.lock`);
    age(`${shelf}.lock`, 1);
    expect((await world.step({ "a.txt": "new" }, from)).changed).toEqual({ "a.txt": "modified" });
  });

  test("a crash after the index was brought up to date does not pass for no change", async () => {
    const world = inRepository();
    const from = await world.take();
    const known = fs.readFileSync(join(shelfOf(world), "known.json"), "utf8");
    const { to } = await world.step({ "a.txt": "new" }, from);
    writeFiles(shelfOf(world), { "known.json": known });
    expect(await world.take()).toBe(to);
    expect(to).not.toBe(from);
  });

  test("old checkpoints go, also those of a project that is never opened again", async () => {
    const abandoned = inRepository();
    await abandoned.take();
    const shelf = shelfOf(abandoned);
    const world = inRepository({ own: "" }, { agentDir: abandoned.agentDir });
    const { from, to } = await world.step({ "a.txt": "second" });
    const records = Object.keys(contentsOf(world.store)).filter((path) => /kept/.test(path) && !path.endsWith(to));
    for (const record of records) age(join(world.store, record), 15);
    fs.rmSync(join(world.store, "pruned.json"));
    await world.step({ "a.txt": "third" }, to);
    expect(fs.existsSync(shelf)).toBe(false);
    await expect(world.checkpoints.read(from, ["a.txt"])).rejects.toThrow("no longer kept");
    expect((await world.checkpoints.read(to, ["a.txt"])).get("a.txt")).toBe("second");
  });

  test("the disk limit holds across projects, and the newest checkpoints stay", async () => {
    const retention = { maxAgeMs: 86_400_000, maxBytes: 2 ** 20 };
    const first = inRepository({}, { retention });
    const worlds = [first, inRepository({}, { retention, agentDir: first.agentDir })];
    const ids = [];
    for (let step = 0; step < 8; step++) {
      const noise = createHash("shake256", { outputLength: 300_000 }).update(String(step)).digest();
      worlds[step % 2].edit({ noise });
      ids.push(await worlds[step % 2].take());
    }
    expect(Object.values(contentsOf(first.store)).join("").length).toBeLessThan(retention.maxBytes);
    await expect(first.checkpoints.restore(ids[0], ["noise"])).rejects.toThrow("no longer kept");
    expect(await worlds[1].checkpoints.changes(ids[5], ids[7])).toMatchObject([{ path: "noise" }]);
  });
});
