import { chmodSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { afterEach, describe, expect, test } from "@jest/globals";
import { NodeFileSystem } from "../../adapters/filesystem/node-file-system.ts";
import { MemoryFileSystem } from "../../adapters/memory/memory-file-system.ts";
import { MemorySessionStore } from "../../adapters/memory/memory-session-store.ts";
import { PiSessionStore } from "../../adapters/pi/pi-session-store.ts";
import { SessionManager } from "../../node_modules/@mariozechner/pi-coding-agent/dist/core/session-manager.js";
import { cleanUp, scratchFolder, writeFiles } from "../support/scratch.ts";

afterEach(cleanUp);

const nodeFileSystem = new NodeFileSystem();

describe.each([
  ["Node", () => [nodeFileSystem, scratchFolder()]],
  ["memory", () => [new MemoryFileSystem(), "/folder"]],
])("the %s file system", (_name, open) => {
  test("reads back what was written, in a new folder too, without a BOM", async () => {
    const [files, root] = open();
    const path = files.join(root, "new", "設計.md");
    await files.write(path, "first");
    await files.write(path, "\uFEFFsecond");
    await files.append(path, "\r\n");
    expect([await files.read(path), await files.exists(path), await files.exists(files.join(root, "new"))]).toEqual([
      "second\r\n",
      true,
      true,
    ]);
    await expect(files.read(files.join(root, "new"))).rejects.toThrow("it is not a file");
  });

  test("has nothing at a missing path, or below a file", async () => {
    const [files, root] = open();
    await files.write(files.join(root, "file"), "");
    for (const path of [files.join(root, "missing"), files.join(root, "file", "below")]) {
      expect([await files.read(path), await files.exists(path)]).toEqual([undefined, false]);
    }
  });

  test("lists a folder's files, and removes one", async () => {
    const [files, root] = open();
    for (const name of ["a", "b", "sub/c"]) await files.write(files.join(root, name), "");
    for (const name of ["a", "missing"]) await files.remove(files.join(root, name));
    expect([await files.list(root), await files.list(files.join(root, "missing"))]).toEqual([
      [{ name: "b", modifiedAt: expect.any(Number) }],
      [],
    ]);
  });

  test("loses none of several updates, and keeps the file when an edit throws", async () => {
    const [files, root] = open();
    const path = files.join(root, "new", "settings.json");
    await Promise.all([1, 2, 3].map(() => files.update(path, (text = "") => `${text}x`)));
    await expect(files.update(path, () => JSON.parse("{"))).rejects.toThrow();
    expect(await files.read(path)).toBe("xxx");
  });

  test("lets exactly one of several creators have a path", async () => {
    const [files, root] = open();
    const path = files.join(root, "report.md");
    const won = await Promise.all(["a", "b", "c"].map((text) => files.create(path, text)));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await files.read(path)).toBe("abc"[won.indexOf(true)]);
  });
});

test("a file on disk that is not UTF-8, or is too large, is refused with the cause", async () => {
  const root = scratchFolder();
  writeFiles(root, { wide: Buffer.from("\uFEFF[]", "utf16le"), large: "" });
  truncateSync(`${root}/large`, 17 * 2 ** 20);
  await expect(nodeFileSystem.read(`${root}/wide`)).rejects.toThrow("save it as UTF-8");
  await expect(nodeFileSystem.read(`${root}/large`)).rejects.toThrow("larger than 16 MB");
});

test("a new file that cannot be filled is not left behind", async () => {
  const root = scratchFolder();
  const unwritable = undefined;
  await expect(nodeFileSystem.create(`${root}/plan.md`, unwritable)).rejects.toThrow("data");
  expect(await nodeFileSystem.list(root)).toEqual([]);
});

describe("permissions on disk", () => {
  const modeOf = (path: string) => (statSync(path).mode & 0o777).toString(8);
  const writers = {
    create: (path) => nodeFileSystem.create(path, "new"),
    write: (path) => nodeFileSystem.write(path, "new"),
    update: (path) => nodeFileSystem.update(path, () => "new"),
  };

  test.each(Object.keys(writers))("%s makes private files and folders, and leaves others' modes", async (name) => {
    const root = scratchFolder();
    writeFiles(root, { old: "old" });
    chmodSync(`${root}/old`, 0o664);
    for (const path of ["a/b/new", "old"]) await writers[name](`${root}/${path}`);
    expect(["a", "a/b", "a/b/new", "old"].map((path) => modeOf(`${root}/${path}`))).toEqual([
      "700",
      "700",
      "600",
      "664",
    ]);
  });

  test("a shared file is made like any other", async () => {
    const root = scratchFolder();
    writeFiles(root, { "usual/file": "" });
    await nodeFileSystem.create(`${root}/shared/file`, "", { shared: true });
    expect(modeOf(`${root}/shared`)).toBe(modeOf(`${root}/usual`));
    expect(modeOf(`${root}/shared/file`)).toBe(modeOf(`${root}/usual/file`));
  });
});

test("a path that does not exist yet leads where the links above it do", async () => {
  const [root, elsewhere] = [scratchFolder(), scratchFolder()];
  symlinkSync(elsewhere, `${root}/link`);
  expect(await nodeFileSystem.realPath(`${root}/link/a/b`)).toBe(`${await nodeFileSystem.realPath(elsewhere)}/a/b`);
});

function onPiSession() {
  const sessionManager = SessionManager.inMemory();
  const handlers = [];
  const pi = {
    appendEntry: (type, data) => sessionManager.appendCustomEntry(type, data),
    on: (event, handler) => event === "session_tree" && handlers.push(handler),
  };
  const bookmark = () => {
    const leaf = sessionManager.getLeafId();
    return () => {
      sessionManager.branch(leaf);
      for (const handler of handlers) handler();
    };
  };
  const compact = () => sessionManager.appendCompaction("Summary", "no entry is kept", 0);
  return Object.assign(new PiSessionStore({ isOpen: true, pi, context: { sessionManager } }), { bookmark, compact });
}

describe.each([
  ["Pi", onPiSession],
  ["memory", () => new MemorySessionStore()],
])("the %s session store", (_name, open) => {
  test("keeps streams apart, and events in order as they were when stored", () => {
    const store = open();
    const event = { n: 1 };
    store.append("a", event);
    event.n = 2;
    store.append("b", { other: true });
    store.append("a", event);
    expect([store.read("a"), store.read("missing")]).toEqual([[{ n: 1 }, { n: 2 }], []]);
  });

  test("counts compactions, and the events that they summarized", () => {
    const store = open();
    store.append("a", {});
    expect(store.compaction("a")).toEqual({ count: 0, summarized: 0 });
    store.compact();
    store.append("a", {});
    expect([store.compaction("a"), store.read("a").length]).toEqual([{ count: 1, summarized: 1 }, 2]);
  });

  test("reads only the active branch, and tells when that changes", () => {
    const store = open();
    const seen = [];
    store.onBranchChange(() => seen.push(store.read("a")));
    store.append("a", { n: 1 });
    const toFirst = store.bookmark();
    store.append("a", { n: 2 });
    const toSecond = store.bookmark();
    toFirst();
    store.append("a", { n: 3 });
    toSecond();
    expect(seen).toEqual([[{ n: 1 }], [{ n: 1 }, { n: 2 }]]);
  });
});
