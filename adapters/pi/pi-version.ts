import { VERSION } from "@mariozechner/pi-coding-agent";

/** The first version of Pi with each behaviour that we depend on. */
const since = {
  /** Before, a run goes on while its events wait in a queue. */
  "awaited events": "0.75.4",
  agent_settled: "0.80.4",
  /** Before, every model that is selected becomes the saved default. */
  "unsaved model switches": "0.84.3",
  /** A key that is added to auth.json works at once. */
  "live keys": "0.84.0",
  context_with_system: "0.87.0",
  executeTool: "0.99.0",
} as const;

export function piHas(behaviour: keyof typeof since): boolean {
  return rankOf(VERSION) >= rankOf(since[behaviour]);
}

/** `localeCompare` could order versions too, but its first call adds a millisecond to the launch. */
function rankOf(version: string): number {
  return version.split(".", 3).reduce((rank, part) => rank * 1000 + Number.parseInt(part, 10), 0);
}
