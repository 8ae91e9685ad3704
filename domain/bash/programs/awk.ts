import { matchAt } from "../../text/match-at.ts";
import { type Call, isListed, type Objection, type Usage } from "../program.ts";
import { isSink } from "../redirects.ts";
import { anyText, isKnown, quoted, someNames, someNumber } from "../unknowns.ts";
import { valuesOf } from "../usage.ts";
import { endOfRegex } from "./scanning.ts";

export const awk: Usage = {
  flags: "-b -c -P -r -S -M --posix --traditional --re-interval --sandbox --csv --characters-as-bytes --bignum",
  valued: "-F -v -e -f --field-separator --assign --source",
  optionsFirst: true,
  check: (parsed, call) => {
    const files = valuesOf(parsed, "-f").map((file) => (file === "-" ? call.document : undefined) ?? anyText);
    const sources = [...valuesOf(parsed, "-e --source"), ...files];
    // With `-e` or `-f` the first operand is a file, and gawk may go on reading options after it.
    if (sources.length > 0 && parsed.operands.some((word) => word.startsWith("-") || word.startsWith(anyText))) {
      return "`awk` has options after its files";
    }
    const program = sources.length > 0 ? sources.join("\n") : (parsed.operands[0] ?? "");
    const tokens = tokenize(program.replaceAll(someNumber, "1"));
    return tokens === undefined ? "the `awk` program cannot be read before it runs" : judgeTokens(tokens, call);
  },
};

/** A backslash in brackets escapes the next character, as it does outside them. */
const brackets = /\[\^?\]?(?:\[:\w+:\]|\\.|\[(?![:.=])|[^[\]\\\n])*\]/y;
const plainToken = /"(?:\\[\s\S]|[^"\\\n])*"|#.*|\\\n|[A-Za-z_]\w*|\|\||&&|\+\+|--|>=|[^"]/y;

function tokenize(program: string): string[] | undefined {
  if (program.includes(anyText) || program.includes(someNames)) return undefined;
  const tokens: string[] = [];
  const openedAfter: string[] = [];
  let afterValue = false;
  for (let at = 0; at < program.length; ) {
    const token = tokenAt(program, at, afterValue);
    if (token === undefined) return undefined;
    at += token.length;
    if (/^(#|[ \t\r]|\\\n)/.test(token)) continue;
    if (token === "(") openedAfter.push(tokens.at(-1) ?? "");
    afterValue = token === ")" ? !isListed(openedAfter.pop() ?? "", "if while for") : isValue(token);
    tokens.push(/^\/./.test(token) ? "/…/" : token);
  }
  return tokens;
}

/** A slash after a value divides. Anywhere else, the end of a condition included, it opens a regular expression. */
function tokenAt(program: string, at: number, afterValue: boolean): string | undefined {
  if (program[at] === "/" && !afterValue) {
    const end = endOfRegex(program, at + 1, "/", brackets);
    return end >= 0 && isKnown(program.slice(at, end)) ? program.slice(at, end) : undefined;
  }
  const token = matchAt(plainToken, program, at)?.[0];
  return token !== undefined && (token.startsWith('"') || isKnown(token)) ? token : undefined;
}

function isValue(token: string): boolean {
  return /^([\w"\].]|\/.|\+\+|--)/.test(token) && !isListed(token, "print printf return else do case in exit");
}

function endsStatement(token: string | undefined): boolean {
  return token === undefined || token === ";" || token === "}" || token === "\n";
}

/** Whether a statement goes on after a line break. */
function isUnfinished(lastToken: string, depth: number): boolean {
  return depth > 0 || isListed(lastToken, ", && || ? :");
}

/** The file or command of the `>` or `|` at an index, when it is one plain string with nothing joined to it. */
function targetOf(tokens: readonly string[], at: number): string | undefined {
  const step = tokens[at] === "|" && tokens[at + 1] === "getline" ? -1 : 1;
  const beyond = tokens[at + 2 * step];
  const standsAlone = step > 0 ? endsStatement(beyond) : isListed(beyond ?? "", "{ ( ;");
  return standsAlone ? /^"([^\\]*)"$/.exec(tokens[at + step] ?? "")?.[1] : undefined;
}

function judgeTokens(tokens: readonly string[], call: Call): Objection {
  const redirects = printRedirects(tokens);
  for (const [at, token] of tokens.entries()) {
    if (token === "system" || token === "@" || token.startsWith('"/inet')) {
      return `${quoted(token)} in the \`awk\` program can run or reach something else`;
    }
    if (token !== "|" && !redirects.has(at)) continue;
    const target = targetOf(tokens, at);
    if (target === undefined || (token === ">" && !isSink(target))) {
      return `${quoted(token, tokens[at + 1] ?? "")} in the \`awk\` program writes a file or runs a command`;
    }
    if (token === "|") call.runScript(target);
  }
  return undefined;
}

/** The index of each `>` that is in a print statement and outside its parentheses. Any other one compares. */
function printRedirects(tokens: readonly string[]): Set<number> {
  const redirects = new Set<number>();
  let depth = 0;
  let printDepth: number | undefined;
  let previous = "";
  for (const [at, token] of tokens.entries()) {
    if (token === "\n" && isUnfinished(previous, depth)) continue;
    if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (isListed(token, "print printf")) printDepth = depth;
    else if (endsStatement(token)) printDepth = undefined;
    else if (token === ">" && depth === printDepth) redirects.add(at);
    previous = token;
  }
  return redirects;
}
