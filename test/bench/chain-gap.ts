import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { createWorld, newPi, oldPi, type PiHost, type World } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { median, type Row, sideBySide } from "./measure.ts";

const names = [..."abcdefgh"];

/** The least that git needs for a checkpoint, on an index that is kept between checkpoints. */
async function plainCheckpoint({ cwd, home, env }: World) {
  const options = { cwd, env: { ...env, GIT_INDEX_FILE: join(home, "index") } };
  await promisify(execFile)("git", ["add", "-A"], options);
  await promisify(execFile)("git", ["write-tree"], options);
}

/** Against an RPC client that sends the same prompts itself, and may do something after each turn. */
async function gaps(host: PiHost, readOnly: boolean, afterTurn?: (world: World) => Promise<void>) {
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
    Promise.all([rpc.next(({ message }) => /^Chain completed/.test(message)), rpc.prompt(`/do-always chain ${names}`)]);
  const client = async () => {
    for (const name of names) await rpc.turn(name).then(() => afterTurn?.(world));
  };
  return sideBySide(
    host === newPi ? 31 : 3,
    () => gapIn(chain),
    () => gapIn(client),
  );
}

export async function chainGap(): Promise<Row[]> {
  const what = "Gap between chain steps";
  return [
    { what: `${what}, read-only, ${newPi.name}`, ...(await gaps(newPi, true)), target: 1.5 },
    { what: `${what}, with a checkpoint on both sides`, ...(await gaps(newPi, false, plainCheckpoint)), target: 1.5 },
    { what: `${what}, with a checkpoint on our side alone`, ...(await gaps(newPi, false)) },
    { what: `${what}, read-only, ${oldPi.name}`, ...(await gaps(oldPi, true)) },
  ];
}
