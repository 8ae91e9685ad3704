import { type ChildProcess, execFile } from "node:child_process";
import { join } from "node:path";

export const isWindows = process.platform === "win32";

/** Spawn options under which `killTree` reaches all that the child starts. */
export const asTree = { detached: !isWindows, windowsHide: true };

export function killTree(child: ChildProcess): void {
  const { pid, exitCode } = child;
  if (pid === undefined) return;
  if (isWindows) {
    // Once the child has exited, its id may be another process's.
    if (exitCode !== null) return;
    // If taskkill fails, the child at least must end, or its result would never come.
    execFile(inSystem32("taskkill.exe"), ["/pid", String(pid), "/t", "/f"], { windowsHide: true }, () => child.kill());
    return;
  }
  try {
    // macOS signals a group's members one by one, so a shell that is not stopped first may start its next command.
    for (const signal of ["SIGSTOP", "SIGKILL"]) process.kill(-pid, signal);
  } catch {
    // The group has ended already.
  }
}

export function inSystem32(program: string): string {
  return join(process.env.SystemRoot ?? "C:\\Windows", "System32", program);
}
