import { decodeKittyPrintable, getKeybindings, isKeyRelease, matchesKey } from "@mariozechner/pi-tui";

const listActions = {
  up: "tui.select.up",
  down: "tui.select.down",
  pageUp: "tui.select.pageUp",
  pageDown: "tui.select.pageDown",
  enter: "tui.select.confirm",
  escape: "tui.select.cancel",
} as const;

export type ListKey = keyof typeof listActions;

/** Whether it is one of the keys that our hints name, or what the user has bound to the same action in Pi's lists. */
export function isKey(key: string, ...names: readonly ListKey[]): boolean {
  return names.some((name) => matchesKey(key, name) || getKeybindings().matches(key, listActions[name]));
}

const pasteStart = "\x1b[200~";
const pasteEnd = "\x1b[201~";
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are escape sequences
const report = /^\x1b(?:\[<|\[[IO]$|\[[\d;?]*[tnc]$|\])/;

/** Mouse, focus and status reports come the same way as keys, and so do releases. */
export function isKeyPress(input: string): boolean {
  return !report.test(input) && !isKeyRelease(input);
}

export function isNavigation(key: string): boolean {
  const others = ["left", "right", "home", "end"] as const;
  return isKey(key, "up", "down", "pageUp", "pageDown") || others.some((name) => matchesKey(key, name));
}

export function pastedText(key: string): string | undefined {
  return key.startsWith(pasteStart) ? key.slice(pasteStart.length).replace(pasteEnd, "") : undefined;
}

export function asPaste(text: string): string {
  return pasteStart + text + pasteEnd;
}

/** What the key or paste would write in an editor, if anything. */
export function typedText(key: string): string | undefined {
  return pastedText(key) ?? decodeKittyPrintable(key) ?? (/^\P{Cc}/u.test(key) ? key : undefined);
}
