import xterm from "@xterm/headless";
import { spawn } from "node-pty";
import { keys } from "./keys.ts";
import type { World } from "./pi.ts";
import { onCleanUp, sleep } from "./scratch.ts";

/** Pi in a pseudo-terminal, with a terminal emulator to read its screen from. Resolves when Pi takes input. */
export async function startTerminal(world: World, { columns = 100, rows = 36, args = [] as string[] } = {}) {
  const emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
  const pty = spawn(world.host.node, [world.host.cli, ...args], {
    cols: columns,
    rows,
    cwd: world.cwd,
    env: world.env,
  });
  const watchers = new Set<(arrivedAt: number) => void>();
  let raw = "";
  let isRunning = true;
  const exited = new Promise((resolve) => pty.onExit(resolve)).then(() => {
    isRunning = false;
  });
  const kill = () => {
    if (isRunning) pty.kill("SIGKILL");
    return exited;
  };
  onCleanUp(kill);
  emulator.onData((reply) => isRunning && pty.write(reply));
  pty.onData((data) => {
    const arrivedAt = performance.now();
    raw += data;
    emulator.write(data, () => {
      for (const watcher of [...watchers]) watcher(arrivedAt);
    });
  });

  const lines = () => {
    const { active } = emulator.buffer;
    return Array.from(
      { length: emulator.rows },
      (_, row) =>
        active
          .getLine(active.baseY + row)
          ?.translateToString(true)
          .trimEnd() ?? "",
    );
  };
  const screen = () => lines().join("\n");
  const shows = (wanted: string | RegExp) =>
    typeof wanted === "string" ? screen().includes(wanted) : wanted.test(screen());
  /** Resolves with the time at which the output that met the condition arrived. */
  const until = (condition: () => boolean, what: string) =>
    new Promise<number>((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`Timed out waiting for ${what}. Screen:\n${screen()}`)), 30_000);
      const watcher = (arrivedAt: number) => {
        if (!condition()) return;
        watchers.delete(watcher);
        clearTimeout(timer);
        resolve(arrivedAt);
      };
      watchers.add(watcher);
      watcher(performance.now());
    });
  const press = async (...pressed: string[]) => {
    for (const key of pressed) {
      pty.write(key);
      // A lone Esc is told from the start of a sequence by the pause after it.
      await sleep(key === keys.escape ? 120 : 25);
    }
  };
  const mouse = (button: number, text: string, column: number | undefined, ...ends: string[]) => {
    const row = lines().findLastIndex((line) => line.includes(text));
    if (row < 0) throw new Error(`No "${text}" to point at. Screen:\n${screen()}`);
    return press(
      ...ends.map((end) => `\x1b[<${button};${(column ?? lines()[row].indexOf(text)) + 1};${row + 1}${end}`),
    );
  };

  const terminal = {
    emulator,
    lines,
    screen,
    press,
    kill,
    write: (data: string) => pty.write(data),
    raw: () => raw,
    isRunning: () => isRunning,
    see: (wanted: string | RegExp) => until(() => shows(wanted), String(wanted)),
    seeGone: (unwanted: string | RegExp) => until(() => !shows(unwanted), `${unwanted} to go`),
    /** Pasted, so that no completion opens and takes the Enter. */
    submit: (text: string) => press(`\x1b[200~${text}\x1b[201~`, keys.enter),
    click: (text: string, column?: number) => mouse(0, text, column, "M", "m"),
    wheelDown: (text: string) => mouse(65, text, undefined, "M"),
    resize(width: number, height: number) {
      emulator.resize(width, height);
      pty.resize(width, height);
      return sleep(150);
    },
    /** When Pi's footer first showed. */
    readyAt: 0,
  };
  terminal.readyAt = await terminal.see(/%\/100k|\?\/100k/);
  // Pi paints before it has bound extensions' shortcuts, and gives no sign when it has.
  await sleep(700);
  return terminal;
}

export type Terminal = Awaited<ReturnType<typeof startTerminal>>;
