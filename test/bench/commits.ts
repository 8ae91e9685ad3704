import assert from "node:assert";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { systemClock } from "../../adapters/clock/system-clock.ts";
import { NodegitHistory } from "../../adapters/git/nodegit-history.ts";
import { CommitBrowser } from "../../adapters/pi/views/commit-browser.ts";
import { CommitLog } from "../../application/tasks/commit-log.ts";
import { keys } from "../support/keys.ts";
import { createWorld, hosts, oldPi } from "../support/pi.ts";
import { sleep } from "../support/scratch.ts";
import { startTerminal } from "../support/terminal.ts";
import { mount } from "../support/view.ts";
import { type Row, sideBySide, timed, timeToPaint } from "./measure.ts";
import { historyOf } from "./repositories.ts";

/** From the key to the view's new lines, without Pi's own repaint. */
async function pageTurnAlone(cwd: string, gitLog: (...args: string[]) => Promise<number>) {
  const log = new CommitLog(new NodegitHistory(cwd), systemClock);
  await log.latest();
  const { view } = mount((screen) => new CommitBrowser(screen, log));
  let page = 0;
  const turn = async () => {
    await sleep(80);
    return timed(() => {
      view.onKey(keys.right);
      assert.match(view.render(100, 30).join("\n"), new RegExp(`Change ${20 * ++page + 1}\\. `));
    });
  };
  return sideBySide(21, turn, () => gitLog("-20", `--skip=${20 * (page + 1)}`));
}

export async function commits() {
  const rows: Row[] = [];
  for (const count of [3000, 100_000]) {
    const cwd = historyOf(count);
    const gitLog = (...args: string[]) =>
      timed(() => promisify(execFile)("git", ["log", "--format=%H%n%ct%n%an%n%s", ...args], { cwd }));
    rows.push({
      what: `Turning a page, our part alone (nodegit), ${count} commits`,
      ...(await pageTurnAlone(cwd, gitLog)),
      target: 0.5,
    });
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
        // On Pi 0.73 a page turn is mostly Pi's own repaint.
        target: host === oldPi ? undefined : 0.5,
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
