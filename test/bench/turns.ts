import { createWorld, newPi, oldPi } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { writeFiles } from "../support/scratch.ts";
import { median, type Row, sideBySide } from "./measure.ts";

const names = [..."abcdefgh"];

export async function chainGap() {
  const rows: Row[] = [];
  for (const [host, readOnly] of [
    [newPi, true],
    [newPi, false],
    [oldPi, false],
  ]) {
    const world = await createWorld(host, { config: names.map((name) => ({ name, prompt: name, readOnly })) });
    const rpc = startRpc(world);
    /** The model answers at once, so the time from one request to the next is the gap. */
    const gapIn = async (run: () => Promise<unknown>) => {
      await rpc.send({ type: "new_session" });
      await run();
      const times = world.requests.slice(-names.length).map(({ receivedAt }) => receivedAt);
      return median(times.slice(1).map((time, index) => time - times[index]));
    };
    const chain = () =>
      Promise.all([
        rpc.next(({ message }) => /^Chain completed/.test(message)),
        rpc.prompt(`/do-always chain ${names}`),
      ]);
    const client = async () => {
      for (const name of names) await rpc.turn(name);
    };
    const times = await sideBySide(
      host === newPi ? 15 : 3,
      () => gapIn(chain),
      () => gapIn(client),
    );
    const steps = readOnly ? "read-only chain steps" : "chain steps, with a checkpoint";
    rows.push({ what: `Gap between ${steps}, ${host.name}`, ...times, target: host === newPi ? 1.5 : undefined });
  }
  return rows;
}

const heapProbe = `import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
// Otherwise V8 frees unused code as it goes, which hides growth.
setFlagsFromString("--no-flush-bytecode");
export default (pi) => pi.registerCommand("heap", { handler: async (_text, { ui }) => {
  setFlagsFromString("--expose-gc");
  for (let n = 0; n < 3; n++) runInNewContext("gc")();
  // Compiled code is left out: it grows for as long as V8 finds more to optimize.
  const data = getHeapSpaceStatistics().filter(({ space_name }) => !/code|trusted/.test(space_name));
  ui.notify(String(data.reduce((sum, space) => sum + space.space_used_size, 0)));
} });`;

/** From the 200th turn, by which the code is compiled, to the 1,200th. */
async function heapGrowth(settings: object) {
  const world = await createWorld(newPi, { settings, script: () => "Done." });
  writeFiles(world.agentDir, { "extensions/heap.ts": heapProbe });
  const rpc = startRpc(world);
  if (!("packages" in settings)) await rpc.prompt("/autoprompt on");
  const heapAfter = async (turns: number) => {
    for (let n = 0; n < turns; n++) await rpc.turn("hello").then(() => world.requests.pop());
    await rpc.prompt("/heap");
    return Number(rpc.notices().at(-1)) / 1024;
  };
  const before = await heapAfter(200);
  return (await heapAfter(1000)) - before;
}

export async function memory() {
  return [
    {
      what: "Heap growth over 1,000 turns, Pi 1.11",
      ours: await heapGrowth({}),
      baseline: await heapGrowth({ packages: [] }),
      unit: "KB",
      // Ordinary turns store nothing of ours, so this allows only for the spread between runs.
      target: 1.05,
    },
  ];
}
