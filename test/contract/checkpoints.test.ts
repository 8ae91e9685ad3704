import { afterEach, describe, expect, test } from "@jest/globals";
import { maxFileBytes } from "../../domain/checkpoints/changes.ts";
import { inMemory, onDisk, repositoryWith } from "../support/checkpoints.ts";
import { cleanUp, scratchFolder, writeFiles } from "../support/scratch.ts";

afterEach(cleanUp);

const files = { "a.txt": "one\ntwo\n", "src/b.txt": "b\n" };
const huge = "x".repeat(maxFileBytes + 1);

const worlds = {
  "in memory": () => inMemory(files),
  "in a repository": () => onDisk(repositoryWith(files)),
  "in a plain folder": () => {
    const folder = scratchFolder();
    writeFiles(folder, files);
    return onDisk(folder);
  },
};

describe.each(Object.entries(worlds))("checkpoints %s", (_name, create) => {
  test("the id follows the content", async () => {
    const world = create();
    expect(await world.checkpoints.root()).toBe(world.cwd);
    const { from, to } = await world.step({ "a.txt": "one\nTWO\n" });
    expect(to).not.toBe(from);
    expect(await world.take()).toBe(to);
    world.edit(files);
    expect(await world.take()).toBe(from);
    expect(await world.checkpoints.diff(from, from)).toEqual([]);
  });

  test("changes and patches are by file, and outlast a restart", async () => {
    const world = create();
    const edits = { "a.txt": "one\n2\n3", "src/b.txt": null, "src/c.txt": "b\n", "d.bin": "\0", empty: "" };
    const { from, to } = await world.step(edits);
    const diffs = await world.restart().diff(from, to);
    const hunk = "@@ -1,2 +1,3 @@\n one\n-two\n+2\n+3\n\\ No newline at end of file";
    expect(diffs).toEqual([
      { path: "a.txt", status: "modified", added: 2, removed: 1, patch: hunk },
      { path: "d.bin", status: "added", added: 0, removed: 0, patch: "A binary file was added." },
      { path: "empty", status: "added", added: 0, removed: 0, patch: "An empty file was added." },
      { path: "src/b.txt", status: "deleted", added: 0, removed: 1, patch: "@@ -1 +0,0 @@\n-b" },
      { path: "src/c.txt", status: "added", added: 1, removed: 0, patch: "@@ -0,0 +1 @@\n+b" },
    ]);
    expect(await world.checkpoints.changes(from, to)).toEqual(diffs.map(({ patch, ...change }) => change));
  });

  test("a patch that is too long is a sentence, and one that quotes a patch stays whole", async () => {
    const world = create();
    const { from, to } = await world.step({ long: `${"x".repeat(300_000)}\n`, quote: "\rdiff --git a b\n", z: "z\n" });
    expect((await world.checkpoints.diff(from, to)).map(({ patch }) => patch)).toEqual([
      "The change is too long to show.",
      "@@ -0,0 +1 @@\n+\rdiff --git a b",
      "@@ -0,0 +1 @@\n+z",
    ]);
  });

  test("reading gives the text files that were there", async () => {
    const world = create();
    const { to } = await world.step({ "é.txt": "\uFEFFé\r\n", "d.bin": "\0", empty: "" });
    world.edit({ "a.txt": "later" });
    const texts = await world.checkpoints.read(to, ["é.txt", "d.bin", "empty", "a.txt", "src", "none", "*", "../x"]);
    expect(Object.fromEntries(texts)).toEqual({ "é.txt": "\uFEFFé\r\n", empty: "", "a.txt": "one\ntwo\n" });
    expect((await world.checkpoints.read(to, ["none"])).size).toBe(0);
  });

  test("restoring touches only the named files, and can be undone", async () => {
    const world = create();
    const { from, to } = await world.step({ "a.txt": "new", "src/b.txt": null, "new/c.txt": "c", other: "mine" });
    const paths = ["a.txt", "src/b.txt", "new/c.txt", "never"];
    await world.checkpoints.restore(from, paths);
    expect([...paths, "other"].map(world.text)).toEqual(["one\ntwo\n", "b\n", undefined, undefined, "mine"]);
    await world.checkpoints.restore(to, paths);
    expect(await world.take()).toBe(to);
  });

  test("names are never patterns or options", async () => {
    const world = create();
    const names = ["*.txt", ":(top)a.txt", "--force", 'q"uo\\te', "line\nbreak", " 空 ", "[a].txt"];
    const { from, to, changed } = await world.step({ ...Object.fromEntries(names.map((n) => [n, n])), "a.txt": "new" });
    expect(Object.keys(changed).sort()).toEqual([...names, "a.txt"].sort());
    expect([...(await world.checkpoints.read(to, names)).values()].sort()).toEqual(names.toSorted());
    expect((await world.checkpoints.diff(from, to)).find(({ path }) => path === "--force").patch).toContain("+--force");
    await world.checkpoints.restore(from, names);
    expect(names.filter(world.text)).toEqual([]);
    expect(world.text("a.txt")).toBe("new");
  });

  test("more files than fit on a command line", async () => {
    const world = create();
    const many = Object.fromEntries(Array.from({ length: 130 }, (_, index) => [`file${index}`, `file${index}\n`]));
    const { from, to, undo } = await world.step(many);
    const diffs = await world.checkpoints.diff(from, to);
    expect(diffs.filter(({ path, patch }) => patch.endsWith(`+${path}`))).toHaveLength(130);
    expect(Object.fromEntries(await world.checkpoints.read(to, Object.keys(many)))).toEqual(many);
    await undo();
    expect(await world.take()).toBe(from);
  });

  test("a file that grows too large is named, and neither deleted nor overwritten", async () => {
    const world = create();
    const { from, to, changed } = await world.step({ "a.txt": huge, "src/b.txt": "new" });
    expect(changed).toEqual({ "src/b.txt": "modified" });
    expect((await world.checkpoints.take()).tooLarge).toEqual(["a.txt"]);
    await expect(world.checkpoints.restore(from, ["src/b.txt", "a.txt"])).rejects.toThrow("would destroy a.txt");
    expect(world.text("a.txt")).toHaveLength(huge.length);
    expect(world.text("src/b.txt")).toBe("new");

    expect((await world.step({ "a.txt": "small again" })).changed).toEqual({});
    await expect(world.checkpoints.restore(to, ["a.txt"])).rejects.toThrow("left out a.txt");
    expect(world.text("a.txt")).toBe("small again");
  });

  test("a path out of the project is refused", async () => {
    const world = create();
    const id = await world.take();
    for (const path of ["../x", "/x", ".git/config", "src/../a.txt", ""]) {
      await expect(world.checkpoints.restore(id, [path])).rejects.toThrow("is not a path among the project's files");
    }
  });

  test("an id that is pruned or made up is refused", async () => {
    const world = create();
    const { from, to } = await world.step({ "a.txt": "new" });
    await expect(world.checkpoints.changes("../config", to)).rejects.toThrow("no longer kept");
    world.pruneAll();
    expect(await world.take()).toBe(to);
    await expect(world.checkpoints.diff(from, to)).rejects.toThrow("no longer kept");
    await expect(world.checkpoints.read(from, ["a.txt"])).rejects.toThrow("no longer kept");
    await expect(world.checkpoints.restore(from, ["a.txt"])).rejects.toThrow("no longer kept");
  });
});
