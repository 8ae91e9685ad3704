import { splitCommand } from "../text/plain-text.ts";

const bareSubcommands = ["list", "list-details", "replan", "resume"] as const;

/** What the text after /do-always asks for. */
export type Request =
  | { readonly kind: "select" | "list-chains" | (typeof bareSubcommands)[number] }
  | { readonly kind: "task"; readonly query: string }
  | { readonly kind: "chain"; readonly steps: string }
  /** `query` is the whole text, which may be the name of a task such as "add tests". */
  | { readonly kind: "add"; readonly name: string; readonly query: string };

/** `args` is the text after `--`, exactly as typed. */
export function parseRequest(typed: string): Request & { readonly args?: string } {
  const { before, args } = splitArgs(typed);
  if (args !== undefined) return { ...parseRequest(before), args };
  const [word, rest] = splitCommand(typed);
  const bare = bareSubcommands.find((subcommand) => subcommand === word && rest === "");
  if (word === "" || bare) return { kind: bare ?? "select" };
  if (word === "chain") return rest === "" ? { kind: "list-chains" } : { kind: "chain", steps: rest };
  if (word === "add") return { kind: "add", name: unquote(rest), query: typed.trim() };
  return { kind: "task", query: unquote(word === "task" && rest !== "" ? rest : typed) };
}

/** Splits at the first `--` that is not within a quoted name. */
export function splitArgs(typed: string): { readonly before: string; readonly args?: string } {
  for (const { 1: dashes, index } of typed.matchAll(/(?<=^|[\s,])"[^"]*"(?=$|[\s,])|(?<=^|\s)(--(?:\r?\n|\s|$))/g)) {
    if (dashes) return { before: typed.slice(0, index), args: typed.slice(index + dashes.length) };
  }
  return { before: typed };
}

/** Splits at the separator, except between double quotes. */
export function splitNames(text: string, separator: "," | " "): string[] {
  const name = separator === "," ? /(?:"[^"]*"|[^,])+/g : /(?:"[^"]*"|\S)+/g;
  return (text.match(name) ?? []).map(unquote).filter(Boolean);
}

export function unquote(text: string): string {
  return text
    .trim()
    .replace(/^"([^"]*)"$/, "$1")
    .trim();
}
