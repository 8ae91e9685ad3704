// Pi transpiles this file, and only from TypeScript do these imports always reach the running Pi's own modules.
// Everything else is prebuilt, because transpiling it would slow Pi's launch. So does each further import.
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import * as codingAgent from "@mariozechner/pi-coding-agent";
import * as tui from "@mariozechner/pi-tui";
import type * as Extension from "../adapters/pi/extension.ts";
import type * as Cadence from "./cadence.ts";

const ofHost: Record<string, unknown> = { "@mariozechner/pi-coding-agent": codingAgent, "@mariozechner/pi-tui": tui };

export default function piCadence(pi: codingAgent.ExtensionAPI): void {
  const load = createRequire(new URL("../dist/", import.meta.url));
  const bundle = findBundle(load);
  forgetOlderBuild(load, bundle);
  const instantiate: (require: (name: string) => unknown) => typeof Extension = load(bundle);
  const { registerExtension } = instantiate((name) => ofHost[name] ?? load(name));
  registerExtension(pi, (ports) => {
    const { createCadence }: typeof Cadence = load("./features.cjs");
    return createCadence(ports);
  });
}

/** So that /reload picks up an update. Not for each session, as some libraries add signal listeners as they load. */
function forgetOlderBuild(load: NodeJS.Require, bundle: string): void {
  const builtAt = statSync(bundle).mtimeMs;
  const built = bundle.replace(/[^/\\]+$/, "");
  if ((load(bundle).builtAt ?? builtAt) !== builtAt) {
    for (const path of Object.keys(load.cache)) if (path.startsWith(built)) delete load.cache[path];
  }
  load(bundle).builtAt = builtAt;
}

function findBundle(load: NodeJS.Require): string {
  try {
    return load.resolve("./pi-extension.cjs");
  } catch {
    throw new Error('pi-cadence is not built. Run "npm run setup" in its folder.');
  }
}
