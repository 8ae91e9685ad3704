import {
  type Arguments,
  type Call,
  isListed,
  lookUp,
  type Names,
  namesIn,
  type Objection,
  type Option,
  type Program,
  type Usage,
} from "./program.ts";
import { isKnown, mayHideOption, quoted, someNumber } from "./unknowns.ts";

export function judgeProgram(program: Program, call: Call): Objection {
  if (program === "reads") return undefined;
  if (typeof program === "function") return program(call);
  return judgeUsage(program, call) ?? (program.optionsFirstOnMac ? judgeOnMac(program, call) : undefined);
}

function judgeOnMac(usage: Usage, call: Call): Objection {
  const objection = judgeUsage({ ...usage, optionsFirst: true }, call);
  return objection && `${objection} (put its options first: on macOS they end at the first other argument)`;
}

function judgeUsage(usage: Usage, call: Call): Objection {
  const parsed = parseArguments(usage, call);
  if (typeof parsed === "string") return parsed;
  const { needs, maxOperands = Number.POSITIVE_INFINITY, check } = usage;
  if (needs !== undefined && !hasOption(parsed, needs)) {
    return `${quoted(call.name)} is only allowed with ${[...namesIn(needs)].slice(0, 4).join(" or ")}`;
  }
  const extra = parsed.operands[maxOperands];
  if (extra !== undefined) return `${quoted(call.name)} may write or set its argument ${quoted(extra)}`;
  return check?.(parsed, call) ?? judgeSubcommand(usage, parsed, call);
}

function judgeSubcommand({ subcommands, needsSubcommand }: Usage, { operands }: Arguments, call: Call): Objection {
  if (subcommands === undefined) return undefined;
  const [name, ...args] = operands;
  if (name === undefined) return needsSubcommand ? notReadOnly(call.name) : undefined;
  const program = lookUp(subcommands, name);
  if (program === undefined) return notReadOnly(call.name, name);
  return judgeProgram(program, { ...call, name: `${call.name} ${name}`, args });
}

export function notReadOnly(...words: readonly string[]): string {
  return `${quoted(...words)} is not known to be read-only`;
}

export function hiddenOption(program: string): string {
  return `an argument of ${quoted(program)} is only known at run time and could be an option that writes (spell it out, or put \`--\` or \`./\` before it)`;
}

export function hasOption({ options }: Arguments, names: Names): boolean {
  return options.some(({ name }) => isListed(name, names));
}

export function valuesOf({ options }: Arguments, names: Names): string[] {
  return options.flatMap(({ name, value }) => (isListed(name, names) ? (value ?? []) : []));
}

/** Reads arguments as getopt does. */
export function parseArguments(usage: Usage, { name, args }: Pick<Call, "name" | "args">): Arguments | string {
  const options: Option[] = [];
  const operands: string[] = [];
  const optionsFirst = usage.optionsFirst === true || usage.subcommands !== undefined;
  // The loop shares this with options that take a value. What is left after it are operands.
  const words = args.values();
  for (const word of words) {
    if (word === "--") break;
    if (mayHideOption(word)) return hiddenOption(name);
    if (!isOption(word)) {
      operands.push(word);
      if (optionsFirst) break;
      continue;
    }
    const bundle = optionsIn(word, usage);
    const unknown = bundle.find((option) => !isHarmless(option.name, usage));
    if (unknown !== undefined) return notReadOnly(name, unknown.name);
    for (const option of bundle) options.push(withValue(option, usage, words));
  }
  return { options, operands: [...operands, ...words] };
}

function isOption(word: string): boolean {
  return word.startsWith("-") && word !== "-";
}

export function withValue(option: Option, { valued }: Usage, words: Iterator<string, undefined>): Option {
  const takesNext = option.value === undefined && isListed(option.name, valued);
  return takesNext ? { name: option.name, value: words.next().value } : option;
}

function optionsIn(word: string, usage: Usage): Option[] {
  if (word.startsWith("--") || usage.unbundled) {
    const equals = word.indexOf("=");
    const name = spelledOut(equals < 0 ? word : word.slice(0, equals), usage);
    return [{ name, value: equals < 0 ? undefined : word.slice(equals + 1) }];
  }
  const bundle: Option[] = [];
  for (let at = 1; at < word.length; at++) {
    const name = `-${word[at]}`;
    if (isListed(name, usage.valued) || isListed(name, usage.attached)) {
      return [...bundle, { name, value: word.slice(at + 1) || undefined }];
    }
    bundle.push({ name });
  }
  return bundle;
}

function spelledOut(option: string, { abbreviates, flags, valued }: Usage): string {
  if (!abbreviates || option.length < "--abc".length) return option;
  const [only, another] = [...namesIn(flags), ...namesIn(valued)].filter((name) => name.startsWith(option));
  return only !== undefined && another === undefined ? only : option;
}

function isHarmless(option: string, { flags, valued, attached, blocked }: Usage): boolean {
  if (isListed(option, flags) || isListed(option, valued) || isListed(option, attached)) return true;
  if (blocked === undefined || !isKnown(option.replaceAll(someNumber, "1"))) return false;
  if (!option.startsWith("--")) return !isListed(option, blocked);
  return ![...namesIn(blocked)].some((name) => name.startsWith(option));
}
