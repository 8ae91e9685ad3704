import { randomUUID } from "node:crypto";
import {
  type FileChange,
  type FileDiff,
  isBinary,
  maxPatchCharacters,
  tooLongToShow,
  withPatch,
} from "../../domain/checkpoints/changes.ts";
import { mayHaveExisted } from "../../domain/checkpoints/left-out.ts";
import { lineOf, narrowedTo, type RunGit, versionsOf } from "./run-git.ts";
import type { Snapshot } from "./shelf.ts";

const diffTree = ["diff-tree", "-r", "-z", "--no-renames", "--raw"];
const rawRecord = /:\d+ \d+ \w+ \w+ (\w)\0([^\0]+)\0/gy;
const statuses: Readonly<Record<string, FileChange["status"]>> = { A: "added", D: "deleted" };
const filesPerPatch = 100;

/** Every difference between two trees, whether or not a file was only left out of one. */
async function differences(git: RunGit, from: string, to: string): Promise<FileChange[]> {
  if (from === to) return [];
  const output = await git([...diffTree, "--numstat", from, to]);
  const { records, rest } = splitRaw(output);
  const counts = rest.split("\0");
  return records.map((record, index) => {
    const [added, removed] = (counts[index] ?? "").split("\t");
    return { ...record, added: Number(added) || 0, removed: Number(removed) || 0 };
  });
}

export async function changesBetween(git: RunGit, from: Snapshot, to: Snapshot): Promise<FileChange[]> {
  const isUnknown = { added: mayHaveExisted(from.leftOut), deleted: mayHaveExisted(to.leftOut) };
  const all = await differences(git, from.tree, to.tree);
  return all.filter(({ path, status }) => status === "modified" || !isUnknown[status](path));
}

export async function diffsBetween(git: RunGit, from: Snapshot, to: Snapshot): Promise<FileDiff[]> {
  const changes = await changesBetween(git, from, to);
  // A line of a patch has a mark and a line break at least.
  const shown = changes.filter(({ added, removed }) => 2 * (added + removed) <= maxPatchCharacters);
  const hunks = new Map<string, string | undefined>();
  for (let start = 0; start < shown.length; start += filesPerPatch) {
    const paths = shown.slice(start, start + filesPerPatch).map(({ path }) => path);
    const { records, rest } = splitRaw(await git([...diffTree, "--patch", from.tree, to.tree, ...narrowedTo(paths)]));
    const patches = hunksByFile(rest);
    for (const [index, { path }] of records.entries()) hunks.set(path, patches[index]);
  }
  return changes.map((change) =>
    hunks.has(change.path) ? withPatch(change, hunks.get(change.path)) : { ...change, patch: tooLongToShow },
  );
}

function splitRaw(output: string): { records: Pick<FileChange, "path" | "status">[]; rest: string } {
  const matches = [...output.matchAll(rawRecord)];
  return {
    records: matches.map(([, letter = "", path = ""]) => ({ path, status: statuses[letter] ?? "modified" })),
    rest: output.slice(matches.reduce((length, [text]) => length + text.length, 0)),
  };
}

/** In git's order, and undefined for a binary file. A file that became a link has two patches under one heading. */
function hunksByFile(output: string): (string | undefined)[] {
  const byHeading = new Map<string, string | undefined>();
  for (const patch of `\n${lineOf(output.replace(/^\0/, ""))}`.split("\ndiff --git ").slice(1)) {
    const [heading, start] = [patch.slice(0, patch.indexOf("\n")), patch.indexOf("\n@@ ")];
    const hunks = [byHeading.get(heading), start >= 0 && patch.slice(start + 1)].filter(Boolean).join("\n");
    byHeading.set(heading, hunks === "" && patch.includes("\nBinary files ") ? undefined : hunks);
  }
  return [...byHeading.values()];
}

export async function textsIn(git: RunGit, tree: string, paths: readonly string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const versions = versionsOf(await git(["ls-tree", "-r", "-z", tree, ...narrowedTo(paths)]));
  const files = paths.filter((path) => versions.get(path)?.startsWith("100"));
  // Git gives sizes in bytes, which say nothing about decoded text, so a heading that no file holds parts them.
  const heading = randomUUID();
  const input = files.map((path) => `${versions.get(path)?.split(" ")[1]}\n`).join("");
  const texts = (await git(["cat-file", `--batch=${heading}`], { input })).split(`${heading}\n`).slice(1);
  const entries = files.map((path, index) => [path, lineOf(texts[index] ?? "")] as const);
  return new Map(entries.filter(([, text]) => !isBinary(text)));
}
