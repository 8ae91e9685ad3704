import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { keys } from "../support/keys.ts";
import { createWorld, hosts } from "../support/pi.ts";
import { commit, git, initRepository, scratchFolder, sleep, writeFiles } from "../support/scratch.ts";
import { startTerminal, type Terminal } from "../support/terminal.ts";
import { type Row, sideBySide, timed } from "./measure.ts";

export async function repositoryOf(fileCount: number, changedCount = 5) {
  const folder = initRepository(scratchFolder());
  const files = (count: number, text: string) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`dir${index % 250}/file${index}.txt`, text]));
  commit(folder, "First commit", files(fileCount, "text\n"));
  writeFiles(folder, files(changedCount, "changed\n"));
  // Git rereads files as new as its index, which would slow the baseline unfairly.
  await sleep(1100);
  git(folder, "status");
  return folder;
}

/** What pi-do-always waits for before it shows its selector or sends a task. */
export function sixGitProcesses(cwd: string) {
  const run = (command: string) => promisify(execFile)("git", command.split(" "), { cwd, maxBuffer: 2 ** 28 });
  return timed(async () => {
    await run("rev-parse --is-inside-work-tree");
    await Promise.all(
      ["branch --show-current", "log -1", "config user.name", "status --porcelain", "diff --shortstat"].map(run),
    );
  });
}

/** From the key to the arrival of the output that shows the text. */
export async function timeToPaint(terminal: Terminal, key: string, text: string | RegExp) {
  await sleep(80);
  const start = performance.now();
  terminal.write(key);
  return (await terminal.see(text)) - start;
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
  for (const [fileCount, config] of [[700], [50_000], [700, manyTasks]]) {
    const cwd = await repositoryOf(fileCount);
    const baseline = () => sixGitProcesses(cwd);
    for (const host of hosts.toReversed()) {
      const world = await createWorld(host, { cwd, config });
      const where = `${host.name}, ${fileCount} files${config ? `, ${config.length} tasks` : ""}`;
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
