/** What the text after /do-always asks for. */
export type Request =
  | { readonly kind: "select" | "list" | "list-details" | "list-chains" }
  | { readonly kind: "task"; readonly query: string }
  | { readonly kind: "chain"; readonly steps: string };

export function parseRequest(typed: string): Request {
  const text = typed.trim();
  const [word = ""] = text.split(/\s/, 1);
  const rest = text.slice(word.length).trim();
  const subcommand = word.toLowerCase();
  if (text === "") return { kind: "select" };
  if ((subcommand === "list" || subcommand === "list-details") && rest === "") return { kind: subcommand };
  if (subcommand === "chain") return rest === "" ? { kind: "list-chains" } : { kind: "chain", steps: rest };
  return { kind: "task", query: unquote(subcommand === "task" && rest !== "" ? rest : text) };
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
