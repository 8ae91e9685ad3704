import { statSync } from "node:fs";
import type { Host } from "./host.ts";

const seen = Symbol.for("pi-cadence.launchMessageSeen");
const shared = globalThis as { [seen]?: true };

/** Whether Pi has put piped input, or an `@file` that is not empty, before the first message on its command line. */
export function launchHasAttachments(host: Host): boolean {
  const isFile = (argument: string): boolean =>
    argument.startsWith("@") && Boolean(statSync(argument.slice(1), { throwIfNoEntry: false })?.size);
  return isPiped(host) || process.argv.some(isFile);
}

export function attachedImages(): string[] {
  return process.argv.filter((argument) => /^@.*\.(png|jpe?g|gif|webp)$/i.test(argument));
}

function isPiped({ mode }: Host): boolean {
  return mode === "batch" && process.stdin.bytesRead > 0;
}

/**
 * Tells the command that the user typed from what Pi has put before it, with nothing in between.
 * Call it for each message of the user's: only the first of the process can have such a part.
 */
export function splitMessage(
  host: Host,
  text: string,
  isCommand: (text: string) => boolean,
): { readonly attached: string; readonly typed: string } {
  const isFirst = !shared[seen];
  shared[seen] = true;
  const hasAttachments = isFirst && host.ownsProcess && (isPiped(host) || text.startsWith('<file name="'));
  if (!hasAttachments) return { attached: "", typed: text };
  const message = text.trimEnd();
  const commands = process.argv.map((argument) => argument.trimEnd()).filter(isCommand);
  const typed = commands.find((command) => message.endsWith(command)) ?? "";
  return { attached: message.slice(0, message.length - typed.length).trimEnd(), typed };
}
