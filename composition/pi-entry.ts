// Pi transpiles this file, and only from TypeScript do these imports always reach the running Pi's own modules.
// Everything else is prebuilt, because transpiling it would slow Pi's launch.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import * as codingAgent from "@mariozechner/pi-coding-agent";
import * as tui from "@mariozechner/pi-tui";
import type * as Extension from "./pi-extension.ts";

const ofHost: Record<string, unknown> = { "@mariozechner/pi-coding-agent": codingAgent, "@mariozechner/pi-tui": tui };

export default function piCadence(pi: codingAgent.ExtensionAPI): void {
  const folder = fileURLToPath(new URL("..", import.meta.url));
  const bundle = `${folder}dist/pi-extension.cjs`;
  if (!existsSync(bundle)) throw new Error(`pi-cadence is not built. Run "npm install" in ${folder}`);
  const load = createRequire(bundle);
  // Forgotten first, so that /reload picks up an update.
  const built = dirname(load.resolve(bundle));
  for (const path of Object.keys(load.cache)) if (path.startsWith(built)) delete load.cache[path];
  const instantiate: (require: (name: string) => unknown) => typeof Extension = load(bundle);
  instantiate((name) => ofHost[name] ?? load(name)).activate(pi);
}
