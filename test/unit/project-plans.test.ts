import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { afterEach, expect, test } from "@jest/globals";
import { NodeFileSystem } from "../../adapters/filesystem/node-file-system.ts";
import { ManualClock } from "../../adapters/memory/manual-clock.ts";
import { PlanFiles } from "../../application/plan/plan-files.ts";
import { cleanUp, scratchFolder, writeFiles } from "../support/scratch.ts";

afterEach(cleanUp);

function world(texts = {}, trusted = true) {
  const root = scratchFolder();
  writeFiles(root, { "home/secret.md": "# Secret", "project/.pi/keep": "", ...texts });
  const project = { cwd: `${root}/project`, agentDir: `${root}/agent`, isTrusted: () => trusted };
  const settings = { read: async () => ({ planStorage: "local" }) };
  const plans = new PlanFiles(settings, project, new NodeFileSystem(), new ManualClock());
  return {
    root,
    plans,
    local: `${root}/project/.pi/plans`,
    titles: async () => (await plans.list()).map(({ title }) => title),
  };
}

test("a plan that is a link out of the project is not listed, read or written", async () => {
  const { root, plans, local, titles } = world({ "project/docs/inside.md": "# Inside" });
  mkdirSync(local);
  const path = `${local}/out.md`;
  symlinkSync(`${root}/home/secret.md`, path);
  symlinkSync("../../docs/inside.md", `${local}/in.md`);
  symlinkSync("loop.md", `${local}/loop.md`);
  expect(await titles()).toEqual(["Inside"]);
  for (const use of [() => plans.read(path), () => plans.replace(path, "# Secret", "x"), () => plans.undo(path)]) {
    await expect(use()).rejects.toThrow("a link leads out of the project");
  }
  expect(readFileSync(`${root}/home/secret.md`, "utf8")).toBe("# Secret");
});

test("where the folder is such a link, new plans go to the agent folder", async () => {
  const { root, plans, local, titles } = world();
  symlinkSync(`${root}/home`, local);
  expect(await plans.create("# New", "new")).toContain(`${root}/agent/plans/`);
  expect(await titles()).toEqual(["New"]);
  expect(readdirSync(`${root}/home`)).toEqual(["secret.md"]);
});

test("backups are private, and never go through a link", async () => {
  const { root, plans, local } = world({ "project/.pi/plans/a.md": "one" });
  const seconds = Math.floor(new ManualClock().now() / 1000);
  symlinkSync(`${root}/home/secret.md`, `${local}/a.md.bak-${seconds}`);
  expect(await plans.undo(`${local}/a.md`)).toBe(false);
  await plans.replace(`${local}/a.md`, "one", "two");
  expect(statSync(`${local}/a.md.bak-${seconds + 1}`).mode & 0o077).toBe(0);
  await expect(plans.undo(`${local}/a.md`)).rejects.toThrow("a link leads out of the project");
  expect(readFileSync(`${root}/home/secret.md`, "utf8")).toBe("# Secret");
});

test.each([
  ["Pi", {}, false],
  ["defaultProjectTrust", { "agent/settings.json": '{"defaultProjectTrust": "never"}' }, true],
])("the plans of a project that %s does not trust are not read", async (_who, texts, trusted) => {
  const { plans, local, titles } = world({ "project/.pi/plans/a.md": "# Theirs", ...texts }, trusted);
  await plans.create("# Mine", "mine");
  expect(await titles()).toEqual(["Mine"]);
  await expect(plans.read(`${local}/a.md`)).rejects.toThrow("the project is not trusted");
});
