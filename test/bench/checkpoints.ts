import assert from "node:assert";
import { execFile, execFileSync } from "node:child_process";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { GitCheckpoints } from "../../adapters/checkpoints/git-checkpoints.ts";
import { ProcessRunner } from "../../adapters/process/process-runner.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";
import { type Row, sideBySide, timed } from "./measure.ts";
import { sourceTreeOf } from "./repositories.ts";

/** The git commands that pi-rewind 0.5 runs for one checkpoint. */
async function replayPiRewind(cwd: string, indexFile: string) {
  const run = async (args: string[], env = {}) =>
    (await promisify(execFile)("git", args, { cwd, env: { ...process.env, ...env } })).stdout.trimEnd();
  const ownIndex = { GIT_INDEX_FILE: indexFile };
  await run(["rev-parse", "HEAD"]);
  await run(["rev-parse", "--abbrev-ref", "HEAD"]);
  await run(["write-tree"]);
  const changed = (await run(["status", "--porcelain", "-uall"])).split("\n").map((line) => line.slice(3));
  await run(["read-tree", "HEAD"], ownIndex);
  await run(["add", "--", ...changed], ownIndex);
  const tree = await run(["write-tree"], ownIndex);
  await run(["update-ref", "refs/baseline/latest", await run(["commit-tree", tree, "-m", "Checkpoint"])]);
  rmSync(indexFile);
}

async function measureAt(fileCount: number): Promise<Row[]> {
  const [cwd, agentDir, scratch] = [await sourceTreeOf(fileCount), scratchFolder(), scratchFolder()];
  const store = new GitCheckpoints({ cwd, agentDir, homeDir: scratch, isTrusted: () => true }, new ProcessRunner());
  const megabytes = () => Number.parseInt(execFileSync("du", ["-sk", agentDir], { encoding: "utf8" }), 10) / 1024;
  const ids = new Set<string>();
  const take = () => timed(async () => ids.add((await store.take()).id));
  const edit = () => appendFileSync(join(cwd, `dir${ids.size % 5}/file${ids.size % 5}.txt`), "One more line\n");
  const create = () => writeFiles(cwd, { [`dir0/new${ids.size}.txt`]: `File ${ids.size}\n` });
  const after = (change: () => void) =>
    sideBySide(21, take, () => {
      change();
      return timed(() => replayPiRewind(cwd, join(scratch, "index")));
    });

  const files = `${fileCount} files`;
  const rows = [
    { what: `The first checkpoint, ${files}`, ours: await take(), unit: "ms" },
    { what: `Disk after the first checkpoint, ${files}`, ours: megabytes(), unit: "MB" },
    { what: `A checkpoint after an edit, ${files}`, ...(await after(edit)), target: 0.5 },
    { what: `A checkpoint after a new file, ${files}`, ...(await after(create)) },
  ];
  for (let step = ids.size; step <= 100; step++) {
    edit();
    await take();
  }
  assert.equal(ids.size, 101, "Each step must give a new checkpoint.");
  return [...rows, { what: `Disk after 100 steps, ${files}`, ours: megabytes(), unit: "MB" }];
}

export async function checkpoints() {
  return [...(await measureAt(700)), ...(await measureAt(50_000))];
}
