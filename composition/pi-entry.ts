// Pi transpiles this file, and only from TypeScript do these imports always reach the running Pi's own modules.
// Everything else is prebuilt, because transpiling it would slow Pi's launch. So does each further import.
import { createRequire } from "node:module";
import * as codingAgent from "@mariozechner/pi-coding-agent";
import * as tui from "@mariozechner/pi-tui";
import type * as Extension from "../adapters/pi/extension.ts";
import type * as Cadence from "./cadence.ts";

const ofHost: Record<string, unknown> = { "@mariozechner/pi-coding-agent": codingAgent, "@mariozechner/pi-tui": tui };

export default function piCadence(pi: codingAgent.ExtensionAPI): void {
  const load = createRequire(new URL("../dist/", import.meta.url));
  const bundle = findBundle(load);
  const built = bundle.replace(/[^/\\]+$/, "");
  // Forgotten first, so that /reload picks up an update.
  for (const path of Object.keys(load.cache)) if (path.startsWith(built)) delete load.cache[path];
  const instantiate: (require: (name: string) => unknown) => typeof Extension = load(bundle);
  const { registerExtension } = instantiate((name) => ofHost[name] ?? load(name));
  registerExtension(pi, (ports) => {
    const { createCadence }: typeof Cadence = load("./features.cjs");
    return createCadence(ports);
  });
}

function findBundle(load: NodeJS.Require): string {
  try {
    return load.resolve("./pi-extension.cjs");
  } catch {
    throw new Error('pi-cadence is not built. Run "npm run setup" in its folder.');
  }
}
