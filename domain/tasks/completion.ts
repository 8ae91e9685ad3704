import { fold, oneLine } from "../text/plain-text.ts";
import type { Menu } from "./menu.ts";
import { parseRequest } from "./request.ts";

/** The value replaces all of the text after the command. */
export interface Completion {
  readonly value: string;
  readonly label: string;
  readonly description?: string;
}

type Choice = readonly [name: string, description?: string];

const subcommands: readonly Choice[] = [
  ["list", "Print the tasks"],
  ["list-details", "Print the tasks with their prompts"],
  ["chain", "Run a saved chain, or steps separated by commas"],
  ["task", "Run a task whose name is also a subcommand"],
];

export function complete({ listed, catalog }: Menu, typed: string): Completion[] {
  const tasks = listed.map(({ name, description }): Choice => [name, description]);
  const chains = [...catalog.chains.values()].map(({ name, steps }): Choice => [name, steps.join(", ")]);
  const [lead = "", subcommand] = /^\s*(?:(task)\s+|chain\s+(?:.*,\s*)?)/i.exec(typed) ?? [];
  const choices =
    lead === ""
      ? [...tasks.map(([name, description]): Choice => [reachable(name), description]), ...subcommands]
      : [...(subcommand || lead.includes(",") ? [] : chains), ...tasks];

  const started = fold(typed.slice(lead.length));
  const matches = choices.filter(([name]) => fold(name).startsWith(started));
  // While a suggestion shows, Enter accepts it. Text that already names something must run instead.
  const aliases = [...catalog.aliases.keys(), ...listed.flatMap((task) => task.aliases ?? [])];
  if ([...matches.map(([name]) => name), ...aliases].some((name) => fold(name) === started)) return [];
  return matches.map(([name, description]) => ({
    value: lead + oneLine(name),
    label: oneLine(name),
    description: description && oneLine(description),
  }));
}

function reachable(name: string): string {
  const request = parseRequest(name);
  return request.kind === "task" && request.query === name ? name : `task ${name}`;
}
