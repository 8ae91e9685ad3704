import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { Sessions } from "../adapters/pi/sessions.ts";
import { registerTaskCommands } from "../adapters/pi/task-commands.ts";
import { createCadence } from "./cadence.ts";

/** The root of the bundle that pi-entry.ts loads. */
export function activate(pi: ExtensionAPI): void {
  const sessions = new Sessions(pi, createCadence);
  registerTaskCommands(pi, sessions);
}
