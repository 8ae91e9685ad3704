import { type Choice, type Completion, completeFrom } from "../text/completion.ts";
import { fold } from "../text/plain-text.ts";
import type { Menu } from "./menu.ts";
import { parseRequest } from "./request.ts";

const subcommands: readonly Choice[] = [
  ["list", "Print the tasks"],
  ["list-details", "Print the tasks with their prompts"],
  ["chain", "Run a saved chain, or steps separated by commas"],
  ["add", "Save your last message, or the text after --, as a task"],
  ["resume", "Go on with the chain that stopped"],
  ["replan", "Open the last proposal again"],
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

  const aliases = [...catalog.aliases.keys(), ...listed.flatMap((task) => task.aliases ?? [])];
  return aliases.some((alias) => fold(alias) === fold(typed.slice(lead.length)))
    ? []
    : completeFrom(choices, typed, lead);
}

/** What to type after /do-always for the task of this name. */
export function reachable(name: string): string {
  const request = parseRequest(name);
  return "query" in request && request.query === name ? name : `task ${name}`;
}
