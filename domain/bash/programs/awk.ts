import { type Call, isListed, type Objection, type Usage } from "../program.ts";
import { isSink } from "../redirects.ts";
import { anyText, isKnown, quoted, someNames, someNumber } from "../unknowns.ts";
import { valuesOf } from "../usage.ts";
import { endOfRegex, matchAt } from "./scanning.ts";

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

const regexToken = "/…/";

function tokenize(program: string): string[] | undefined {
  if (program.includes(anyText) || program.includes(someNames)) return undefined;
  const tokens: string[] = [];
  const openedAfter: string[] = [];
  let afterValue = false;
  for (let at = 0; at < program.length; ) {
    if (program[at] === "/" && !afterValue) {
      const end = endOfRegex(program, at + 1, "/", true);
      if (end < 0 || !isKnown(program.slice(at, end))) return undefined;
      tokens.push(regexToken);
      afterValue = true;
      at = end;
      continue;
    }
    const token = matchAt(/"(?:\\[\s\S]|[^"\\\n])*"|#.*|\\\n|[A-Za-z_]\w*|\|\||&&|\+\+|--|>=|[^"]/y, program, at);
    if (token === "" || !(token.startsWith('"') || isKnown(token))) return undefined;
    at += token.length;
    if (/^(#|[ \t\r]|\\\n)/.test(token)) continue;
    if (token === "(") openedAfter.push(tokens.at(-1) ?? "");
    // A slash after a value divides. Anywhere else, the end of a condition included, it opens a regular expression.
    afterValue = token === ")" ? !isListed(openedAfter.pop() ?? "", "if while for") : isValue(token);
    tokens.push(token);
  }
  return tokens;
}

function isValue(token: string): boolean {
  return /^([\w"\].]|\+\+|--)/.test(token) && !isListed(token, "print printf return else do case in exit");
}

function endsStatement(token: string | undefined): boolean {
  return token === undefined || token === ";" || token === "}" || token === "\n";
}

/** The file or command of the `>` or `|` at an index, when it is one plain string with nothing joined to it. */
function targetOf(tokens: readonly string[], at: number): string | undefined {
  const step = tokens[at] === "|" && tokens[at + 1] === "getline" ? -1 : 1;
  const beyond = tokens[at + 2 * step];
  const standsAlone = step > 0 ? endsStatement(beyond) : isListed(beyond ?? "", "{ ( ;");
  return standsAlone ? /^"([^\\]*)"$/.exec(tokens[at + step] ?? "")?.[1] : undefined;
}

function judgeTokens(tokens: readonly string[], call: Call): Objection {
  let depth = 0;
  /** The depth of parentheses at which a `>` is a redirect, while inside a print statement. */
  let printDepth: number | undefined;
  let previous = "";
  for (const [at, token] of tokens.entries()) {
    if (token === "(") {
      depth++;
    } else if (token === ")") {
      depth--;
    } else if (token === "print" || token === "printf") {
      printDepth = depth;
    } else if (token === "system" || token === "@" || token.startsWith('"/inet')) {
      return `${quoted(token)} in the \`awk\` program can run or reach something else`;
    } else if (token === "|" || (token === ">" && depth === printDepth)) {
      const target = targetOf(tokens, at);
      if (target === undefined || (token === ">" && !isSink(target))) {
        return `${quoted(token, tokens[at + 1] ?? "")} in the \`awk\` program writes a file or runs a command`;
      }
      if (token === "|") call.runScript(target);
    } else if (token === "\n" && (depth > 0 || isListed(previous, ", && || ? :"))) {
      continue;
    } else if (endsStatement(token)) {
      printDepth = undefined;
    }
    previous = token;
  }
  return undefined;
}
