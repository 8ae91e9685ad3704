import { getKeybindings, matchesKey } from "@mariozechner/pi-tui";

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
