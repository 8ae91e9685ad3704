import { readFileSync, readlinkSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { Mount } from "./layout.ts";
import { entriesOf, ifReadable, realPaths } from "./paths.ts";

/**
 * This machine's Unix sockets that a command could connect to, as a read-only mount does not stop that.
 * Linux lists the name that each was bound to. Its whole folder is searched, because some, like ssh's, are then renamed.
 */
export function hostSockets(mounts: readonly Mount[], isExposed: (path: string) => boolean): string[] {
  const listing = readFileSync("/proc/net/unix", "utf8");
  const names = [...listing.matchAll(/^\S+: (?:\S+ +){6}([^@\n].*)$/gm)].map(([, name = ""]) => name);
  const relative = [...new Set(names.filter((name) => !isAbsolute(name)))];
  const bases = relative.length > 0 ? workingFolders() : [];
  const found = bases.flatMap((base) => relative.map((name) => resolve(base, name))).filter(isSocket);
  const bound = realPaths([...names.filter(isAbsolute), ...found].map(dirname))
    .filter(isExposed)
    .flatMap((folder) => entriesOf(folder).flatMap((entry) => (entry.isSocket() ? join(folder, entry.name) : [])));
  // A container is handed sockets, such as Docker's, that its own list lacks.
  const handedIn = mounts.flatMap(({ path, isPart }) => (isPart && isExposed(path) && isSocket(path) ? path : []));
  return [...bound, ...handedIn];
}

function workingFolders(): string[] {
  const processes = entriesOf("/proc").filter(({ name }) => /^\d+$/.test(name));
  return [...new Set(processes.flatMap(({ name }) => ifReadable(() => readlinkSync(`/proc/${name}/cwd`)) ?? []))];
}

function isSocket(path: string): boolean {
  return ifReadable(() => statSync(path, { throwIfNoEntry: false })?.isSocket()) ?? false;
}
