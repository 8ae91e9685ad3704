import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { keys } from "../support/keys.ts";
import { createWorld, hosts } from "../support/pi.ts";
import { writeFiles } from "../support/scratch.ts";
import { startTerminal, type Terminal } from "../support/terminal.ts";
import { type Row, sideBySide, timed, timeToPaint } from "./measure.ts";
import { promptFiles, repositoryOf } from "./repositories.ts";

/** What pi-do-always waits for before it shows its selector or sends a task. */
function sixGitProcesses(cwd: string) {
  const run = (command: string) => promisify(execFile)("git", command.split(" "), { cwd, maxBuffer: 2 ** 28 });
  return timed(async () => {
    await run("rev-parse --is-inside-work-tree");
    await Promise.all(
      ["branch --show-current", "log -1", "config user.name", "status --porcelain", "diff --shortstat"].map(run),
    );
  });
}

async function openSelector(terminal: Terminal) {
  const elapsed = await timeToPaint(terminal, keys.f4, "Run the chain");
  await terminal.press(keys.escape);
  await terminal.seeGone("Run the chain");
  return elapsed;
}

export async function selector() {
  const rows: Row[] = [];
  const manyTasks = Array.from({ length: 130 }, (_, index) => ({
    name: `Task ${index}`,
    prompt: "p",
    description: "Some words",
    when: "git",
  }));
  for (const { fileCount = 700, config, prompts = 0, note = "" } of [
    {},
    { fileCount: 50_000 },
    { config: manyTasks, note: `, ${manyTasks.length} tasks` },
    { prompts: 500, note: ", 500 prompt files" },
  ]) {
    const cwd = await repositoryOf(fileCount);
    const baseline = () => sixGitProcesses(cwd);
    for (const host of hosts.toReversed()) {
      const world = await createWorld(host, { cwd, config });
      const where = `${host.name}, ${fileCount} files${note}`;
      writeFiles(world.agentDir, promptFiles(prompts));
      const first = async () => {
        const fresh = await startTerminal(world);
        return openSelector(fresh).finally(fresh.kill);
      };
      const firstTimes = await sideBySide(5, first, baseline);
      const terminal = await startTerminal(world);
      rows.push({
        what: `Selector, ${where}`,
        ...(await sideBySide(21, () => openSelector(terminal), baseline)),
        target: 0.5,
      });
      rows.push({ what: `Selector's first opening, ${where}`, ...firstTimes });
      await terminal.kill();
    }
  }
  return rows;
}
