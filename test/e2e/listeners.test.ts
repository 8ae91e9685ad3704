import { afterEach, expect, test } from "@jest/globals";
import { createWorld, hosts } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, writeFiles } from "../support/scratch.ts";

afterEach(cleanUp);

test.each(hosts)("on $name, signal listeners do not pile up with each session", async (host) => {
  const world = await createWorld(host);
  writeFiles(world.agentDir, {
    "extensions/count.ts": `export default (pi) => pi.registerCommand("count", {
      handler: async (_text, { ui }) => ui.notify("Listeners: " + process.listenerCount("SIGTERM")) });`,
  });
  const rpc = startRpc(world);
  for (const seconds of [11, 12, 13]) {
    const before = rpc.notices().length;
    await rpc.prompt(`/autoprompt timeout ${seconds}`);
    await eventually(() => rpc.notices().length > before);
    await rpc.prompt("/count");
    await rpc.send({ type: "new_session" });
  }
  const counts = rpc.notices().filter((notice) => notice.startsWith("Listeners"));
  expect(counts).toEqual(Array(3).fill(counts[0]));
});
