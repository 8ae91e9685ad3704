import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createWorld, type PiHost, packageRoot, type WorldOptions } from "./pi.ts";
import { writeFiles } from "./scratch.ts";

/**
 * A world whose Pi loads the package with `probe` run on its ports. That is source text, which can use `agent`,
 * `ports`, `features`, `pi`, `existsSync` and `note(value)`. The agent's events are noted without being asked for.
 */
export async function createProbedWorld(host: PiHost, probe: string, options: WorldOptions = {}) {
  const world = await createWorld(host, { ...options, settings: { ...options.settings, packages: [] } });
  const log = join(world.home, "noted.jsonl");
  writeFiles(world.agentDir, {
    "extensions/m-probed.ts": `
      import { appendFileSync, existsSync } from "node:fs";
      import { readPack, start } from ${JSON.stringify(join(packageRoot, "composition/pi-entry.ts"))};
      const note = (value) => appendFileSync(${JSON.stringify(log)}, JSON.stringify(value) + "\\n");
      export default (pi) =>
        start(pi, readPack("pi.pack"), (build) => (ports) => {
          const { agent } = ports;
          agent.subscribe(note);
          const features = build(ports);
          ${probe}
          return features;
        });`,
  });
  const noted = (kind: string) =>
    (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [])
      .map((line) => JSON.parse(line))
      .filter((value) => value.kind === kind);
  /** Pi loads extensions in the order of their names, and the package's begins with "m". */
  const addExtension = (name: string, body: string) =>
    writeFiles(world.agentDir, { [`extensions/${name}.ts`]: `export default (pi) => { ${body} };` });
  return { ...world, noted, addExtension };
}
