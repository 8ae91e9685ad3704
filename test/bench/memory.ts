import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createWorld, newPi } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { writeFiles } from "../support/scratch.ts";

const heapProbe = `import { setFlagsFromString, writeHeapSnapshot } from "node:v8";
// Otherwise V8 frees unused code as it goes, which hides growth.
setFlagsFromString("--no-flush-bytecode");
export default (pi) => pi.registerCommand("heap", { handler: async (file) => void writeHeapSnapshot(file) });`;

/** Without compiled code, which grows while V8 finds more to optimize, and weak references, which go in fits. */
function kilobytesOfData(snapshotFile: string) {
  const { snapshot, nodes, strings } = JSON.parse(readFileSync(snapshotFile, "utf8"));
  const { node_fields: fields, node_types: types } = snapshot.meta;
  const [type, name, size] = ["type", "name", "self_size"].map((field) => fields.indexOf(field));
  let bytes = 0;
  for (let node = 0; node < nodes.length; node += fields.length) {
    const isWeak = /^(?:system \/ )?Weak(?:Ref|Cell|ArrayList)$/.test(strings[nodes[node + name]]);
    if (types[type][nodes[node + type]] !== "code" && !isWeak) bytes += nodes[node + size];
  }
  return bytes / 1024;
}

/** From the 200th turn, by which the code is loaded, to the 1,200th. */
async function heapGrowth(settings: object) {
  const world = await createWorld(newPi, { settings, script: () => "Done." });
  writeFiles(world.agentDir, { "extensions/heap.ts": heapProbe });
  const rpc = startRpc(world);
  if (!("packages" in settings)) await rpc.prompt("/autoprompt on");
  const heapAfter = async (turns: number) => {
    for (let n = 0; n < turns; n++) await rpc.turn("hello").then(() => world.requests.pop());
    const file = join(world.home, "heap.json");
    // Each snapshot collects garbage, and the finalizers that then run free more, such as finished requests.
    for (let n = 0; n < 3; n++) await rpc.prompt(`/heap ${file}`);
    return kilobytesOfData(file);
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
