import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { keys } from "../support/keys.ts";
import { createWorld, hosts, oldPi } from "../support/pi.ts";
import { startTerminal } from "../support/terminal.ts";
import { type Row, sideBySide, timed, timeToPaint } from "./measure.ts";
import { historyOf } from "./repositories.ts";

export async function commits() {
  const rows: Row[] = [];
  for (const count of [3000, 100_000]) {
    const cwd = historyOf(count);
    const gitLog = (...args: string[]) =>
      timed(() => promisify(execFile)("git", ["log", "--format=%H%n%ct%n%an%n%s", ...args], { cwd }));
    for (const host of hosts.toReversed()) {
      const where = `${host.name} (${host === oldPi ? "nodegit" : "git"}), ${count} commits`;
      const terminal = await startTerminal(await createWorld(host, { cwd }));
      const open = async () => {
        await terminal.press(keys.escape, keys.f4);
        await terminal.see("Run the chain");
        return timeToPaint(terminal, "7", "Change 1. ");
      };
      rows.push({ what: `Commit browser's first opening, ${where}`, ours: await open(), unit: "ms" });
      rows.push({ what: `Commit browser's first page, ${where}`, ...(await sideBySide(9, open, () => gitLog("-20"))) });
      let page = 0;
      const turn = () => timeToPaint(terminal, keys.right, `Change ${20 * ++page + 1}. `);
      rows.push({
        what: `Turning a page, ${where}`,
        ...(await sideBySide(21, turn, () => gitLog("-20", `--skip=${20 * (page + 1)}`))),
        target: 0.5,
      });
      const search = () => open().then(() => timeToPaint(terminal, `\x1b[200~${count}.\x1b[201~`, `Change ${count}. `));
      rows.push({
        what: `Finding the oldest commit, ${where}`,
        ...(await sideBySide(3, search, () => gitLog(`--grep=${count}`))),
      });
      await terminal.kill();
    }
  }
  return rows;
}
