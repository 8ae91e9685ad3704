import { splitCommand } from "../text/plain-text.ts";

const bareSubcommands = ["list", "list-details", "replan", "resume"] as const;

/** What the text after /do-always asks for. */
export type Request =
  | { readonly kind: "select" | "list-chains" | (typeof bareSubcommands)[number] }
  | { readonly kind: "task"; readonly query: string }
  | { readonly kind: "chain"; readonly steps: string };

/** `args` is the text after `--`, exactly as typed. */
export function parseRequest(typed: string): Request & { readonly args?: string } {
  const dashes = /(?<=^|\s)--(?:\r?\n|\s|$)/.exec(typed);
  if (dashes) {
    return { ...parseRequest(typed.slice(0, dashes.index)), args: typed.slice(dashes.index + dashes[0].length) };
  }
  const [word, rest] = splitCommand(typed);
  const bare = bareSubcommands.find((subcommand) => subcommand === word && rest === "");
  if (word === "" || bare) return { kind: bare ?? "select" };
  if (word === "chain") return rest === "" ? { kind: "list-chains" } : { kind: "chain", steps: rest };
  return { kind: "task", query: unquote(word === "task" && rest !== "" ? rest : typed) };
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
