import { type ChildProcess, execFile, spawn } from "node:child_process";
import { join } from "node:path";

export const isWindows = process.platform === "win32";

export interface Launch {
  readonly program: string;
  readonly args: readonly string[];
  /** Added to our own. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly input?: string;
  /** For cmd.exe, which has its own rules for quotes. */
  readonly isVerbatim?: boolean;
}

export interface Ending {
  /** Undefined if it was killed. */
  readonly code: number | undefined;
  readonly timedOut: boolean;
}

export interface Terms {
  readonly cwd: string;
  readonly timeoutMs: number;
  readonly onOutput: (text: string) => void;
  /** Without it, errors go with the output, in the order of their writing. */
  readonly onErrors?: (text: string) => void;
}

/** How long output is awaited after the exit. A process that has left the group may keep the pipes open for ever. */
const drainMs = 500;

// Descriptor 3 is a pipe from us. It closes however we end, even by SIGKILL, and then the whole group is killed.
const watchdog = "(read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec 3<&-";

/** Starts a program whose children end with it, at its timeout, or with us. `ended` rejects if it cannot start. */
export function startTree(launch: Launch, terms: Terms): { readonly ended: Promise<Ending>; stop(): void } {
  const { timeoutMs, onOutput, onErrors = onOutput } = terms;
  const child = spawnWatched(launch, terms);
  child.stdin?.on("error", () => undefined).end(launch.input);
  child.stdout?.setEncoding("utf8").on("data", onOutput);
  child.stderr?.setEncoding("utf8").on("data", onErrors);
  const stop = (): void => killTree(child);
  let timedOut = false;
  const timeout = setTimeout(() => {
    timedOut = true;
    stop();
  }, timeoutMs);

  const closed = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", resolve);
    child.on("exit", () => {
      clearTimeout(timeout);
      stop();
      setTimeout(resolve, drainMs).unref();
    });
  }).finally(() => {
    clearTimeout(timeout);
    for (const stream of child.stdio ?? []) stream?.destroy();
  });
  return { ended: closed.then(() => ({ code: child.exitCode ?? undefined, timedOut })), stop };
}

function spawnWatched({ program, args, env, input, isVerbatim }: Launch, { cwd, onErrors }: Terms): ChildProcess {
  const options = { cwd, env: { ...process.env, ...env }, windowsHide: true, windowsVerbatimArguments: isVerbatim };
  const stdin = input === undefined ? "ignore" : "pipe";
  if (isWindows) return spawn(program, args, { ...options, stdio: [stdin, "pipe", "pipe"] });
  const script = `${watchdog}${onErrors ? "" : " 2>&1"}; exec "$@"`;
  return spawn("sh", ["-c", script, "sh", program, ...args], {
    ...options,
    detached: true,
    stdio: [stdin, "pipe", "pipe", "pipe"],
  });
}

function killTree(child: ChildProcess): void {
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
