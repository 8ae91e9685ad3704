import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { registerExtension } from "../adapters/pi/extension.ts";
import { createCadence } from "./cadence.ts";

/** The root of the bundle that pi-entry.ts loads. */
export function activate(pi: ExtensionAPI): void {
  registerExtension(pi, createCadence);
}
