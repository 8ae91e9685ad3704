import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { examples } from "../support/docs.ts";
import { npm, pack } from "../support/npm.ts";
import { packageRoot } from "../support/pi.ts";
import { cleanUp, scratchFolder, writeFiles } from "../support/scratch.ts";

const consumer = scratchFolder();
const node = (cwd: string, ...args: string[]) =>
  execFileSync(process.execPath, args, { cwd, encoding: "utf8", stdio: "pipe" });
let tarball: string;

beforeAll(() => {
  const versionOf = (name: string) =>
    `${name}@${JSON.parse(readFileSync(join(packageRoot, "node_modules", name, "package.json"), "utf8")).version}`;
  tarball = pack(scratchFolder());
  writeFiles(consumer, { "package.json": { type: "module" } });
  npm(consumer, "install", tarball, versionOf("ai"), versionOf("@types/node"));
}, 600_000);

afterAll(cleanUp, 120_000);

test("the tarball passes publint, and brings no Pi", () => {
  expect(npm(packageRoot, "exec", "--", "publint", "--strict", tarball)).toContain("All good");
  expect(existsSync(join(consumer, "node_modules/@mariozechner"))).toBe(false);
});

test("an agent on the ai package gets plan mode, todos, a check and a chain", () => {
  const project = scratchFolder();
  cpSync(join(consumer, "node_modules/pi-cadence/docs/examples/ai-sdk-agent.js"), join(consumer, "agent.js"));
  expect(node(project, join(consumer, "agent.js"))).toMatch(
    /write: Plan mode is read-only[\s\S]*Plan saved[\s\S]*Completed todo[\s\S]*The build is done[\s\S]*passed[\s\S]*done: greeting.txt[\s\S]*Chain completed: 2\/2/,
  );
});

test.each(examples("ts"))("example %# of $page type-checks and runs", ({ text }) => {
  writeFiles(consumer, { "example.ts": text });
  node(
    consumer,
    join(packageRoot, "node_modules/typescript/bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "--types",
    "node",
    "example.ts",
  );
  // The examples check themselves, with node:assert.
  expect([text.includes("assert."), node(scratchFolder(), join(consumer, "example.js"))]).toEqual([
    true,
    expect.any(String),
  ]);
});
