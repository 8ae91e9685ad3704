import { cpSync } from "node:fs";
import { join } from "node:path";
import { createWorld, hosts, newPi, type World } from "../support/pi.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";
import { launchers } from "./launch.ts";
import { type Row, sideBySide } from "./measure.ts";

/** Returns a function that gives a new copy of a session file. It ends on a compaction, as a long session does. */
export function sessionOf(world: World, entryCount: number, todoCount: number) {
  const usage = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0, totalTokens: 2, cost: { total: 0 } };
  const idOf = (n: number) => n.toString(16).padStart(8, "0");
  const todos = Array.from({ length: todoCount }, (_, n) => [
    { kind: "created", id: idOf(n), text: `Todo number ${n}` },
    n % 10 ? { kind: "completed", id: idOf(n) } : { kind: "noted", id: idOf(n), text: "Halfway" },
  ]).flat();
  const assistant = {
    role: "assistant",
    api: "openai-completions",
    provider: "scripted",
    model: "scripted-model",
    stopReason: "stop",
    usage,
  };
  const entryAt = (n: number) => {
    if (n === entryCount - 11) {
      return { type: "compaction", summary: "Summary", firstKeptEntryId: idOf(n - 10), tokensBefore: 1 };
    }
    if (n % 3 === 0 && todos.length > 0) {
      return { type: "custom", customType: "cadence-todo", data: { v: 1, by: "model", ...todos.shift() } };
    }
    const content = [{ type: "text", text: `Message ${n}. ${"Some words. ".repeat(20)}` }];
    return { type: "message", message: { ...(n % 2 ? assistant : { role: "user" }), content, timestamp: 0 } };
  };
  const entries = Array.from({ length: entryCount }, (_, n) => ({
    id: idOf(n),
    parentId: n > 0 ? idOf(n - 1) : null,
    timestamp: new Date(0).toISOString(),
    ...entryAt(n),
  }));
  const header = { type: "session", version: 3, id: "benchmark", timestamp: new Date(0).toISOString(), cwd: world.cwd };
  const folder = scratchFolder();
  writeFiles(folder, { original: `${[header, ...entries].map((entry) => JSON.stringify(entry)).join("\n")}\n` });
  return () => {
    cpSync(join(folder, "original"), join(folder, "session.jsonl"));
    return join(folder, "session.jsonl");
  };
}

const targets = { RPC: 1.1, terminal: 1.1, print: 1.15 };

export async function sessions() {
  const rows: Row[] = [];
  for (const [host, entries, modes] of [
    [newPi, 10_000, ["RPC", "print", "terminal"]],
    [newPi, 100_000, ["RPC"]],
    [hosts[0], 10_000, ["RPC"]],
  ]) {
    const [installed, bare] = [await createWorld(host), await createWorld(host, { settings: { packages: [] } })];
    for (const world of [installed, bare]) await launchers.print(world);
    for (const mode of modes) {
      const [ours, baseline] = [installed, bare].map((world) => {
        const copy = sessionOf(world, entries, entries / 10);
        return () => launchers[mode](world, "--session", copy());
      });
      const times = await sideBySide(host === newPi && entries === 10_000 ? 61 : 5, ours, baseline);
      rows.push({
        what: `Opening ${entries} entries with ${entries / 10} todos, ${host.name}, ${mode}`,
        ...times,
        target: entries === 10_000 ? targets[mode] : undefined,
      });
    }
  }
  return rows;
}
