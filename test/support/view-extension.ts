import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { packageRoot, type World } from "./pi.ts";

const source = `
import { systemClock } from "./adapters/clock/system-clock.ts";
import { Host } from "./adapters/pi/host.ts";
import { PiUi } from "./adapters/pi/pi-ui.ts";
import { existsSync, readFileSync, rmSync } from "node:fs";

export default function (pi) {
  pi.on("session_start", (_event, context) => {
    const ui = new PiUi(new Host(pi, context, systemClock));
    setInterval(async () => {
      if (!existsSync("call.json")) return;
      const [method, ...args] = JSON.parse(readFileSync("call.json", "utf8"));
      rmSync("call.json");
      const result = await (ui.terminal ?? ui.dialogs)[method](...args);
      ui.notify(method + " gave " + JSON.stringify(result), "info");
    }, 20).unref();
  });
}`;

/** An extension that opens a view at a moment of the test's choosing, and shows its result. */
export function viewExtension(world: World) {
  const outfile = join(world.home, "views.ts");
  buildSync({
    stdin: { contents: source, resolveDir: packageRoot },
    bundle: true,
    platform: "node",
    format: "esm",
    external: ["@mariozechner/*"],
    outfile,
  });
  return {
    args: ["-e", outfile],
    call(...call: unknown[]) {
      writeFileSync(join(world.home, "call.json"), JSON.stringify(call));
      renameSync(join(world.home, "call.json"), join(world.cwd, "call.json"));
    },
  };
}
