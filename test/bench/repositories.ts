import { execFileSync } from "node:child_process";
import { commit, git, initRepository, scratchFolder, sleep, writeFiles } from "../support/scratch.ts";

export async function repositoryOf(fileCount: number, changedCount = 5) {
  const folder = initRepository(scratchFolder());
  const files = (count: number, text: string) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`dir${index % 250}/file${index}.txt`, text]));
  commit(folder, "First commit", files(fileCount, "text\n"));
  writeFiles(folder, files(changedCount, "changed\n"));
  await settle(folder);
  return folder;
}

/** A clean repository in which no two files are alike, with an ignored node_modules. */
export async function sourceTreeOf(fileCount: number) {
  const folder = initRepository(scratchFolder());
  const files = Array.from({ length: fileCount }, (_, n) => [
    `dir${n % 250}/file${n}.txt`,
    `Line of ${n}\n`.repeat(40),
  ]);
  const ignored = { ".gitignore": "node_modules/\n", "node_modules/library/index.js": "" };
  commit(folder, "First commit", { ...Object.fromEntries(files), ...ignored });
  await settle(folder);
  return folder;
}

/** Git rereads files as new as its index, which would slow the baseline unfairly. */
async function settle(folder: string) {
  await sleep(1100);
  git(folder, "status");
}

/** The newest commit is "Change 1." and the oldest "Change <count>.". */
export function historyOf(count: number) {
  const folder = initRepository(scratchFolder());
  const commits = Array.from({ length: count }, (_, n) => {
    const subject = `Change ${count - n}.`;
    return `commit refs/heads/main\ncommitter Test User <test@example.invalid> ${1_500_000_000 + n * 3000} +0000\ndata ${subject.length}\n${subject}\n`;
  });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: folder, input: commits.join("\n") });
  return folder;
}

/** To write into an agent folder. */
export function promptFiles(count: number) {
  const body = "Look at $1 and say what you find there.\n".repeat(50);
  return Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`prompts/prompt-${n}.md`, `---\ndescription: Number ${n}\n---\n${body}`]),
  );
}
