import { remembered } from "../remembered.ts";

/** Why something is blocked, as a clause that names the offending part. Undefined when it is harmless. */
export type Objection = string | undefined;

/** One run of a program, and the means to judge what it runs or sets in turn. */
export interface Call {
  /** The program, with the subcommands that led here. */
  readonly name: string;
  readonly args: readonly string[];
  /** What is known of a line of its standard input. */
  readonly input: string;
  /** All of its standard input, when that is a here-document or here-string of its own. */
  readonly document: string | undefined;
  run(words: readonly string[]): void;
  runScript(source: string, args?: readonly string[]): void;
  assign(name: string, values: readonly string[]): void;
  setEnvironment(assignment: string): void;
  calculate(expression: string): void;
  isFunction(name: string): boolean;
}

export interface Option {
  readonly name: string;
  readonly value?: string | undefined;
}

export interface Arguments {
  readonly options: readonly Option[];
  readonly operands: readonly string[];
}

/** Names with spaces between them. */
export type Names = string;

/** For a count written as an option, as in `head -20`. */
export const digits: Names = "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9";

/** How a program is used without changing anything. Unless `blocked` is given, only listed options are allowed. */
export interface Usage {
  /** The harmless options that take no value, or take one only after `=`. */
  readonly flags?: Names;
  /** The harmless options that take a value. */
  readonly valued?: Names;
  /** Short options whose value, if any, is attached, as in `-n5`. */
  readonly attached?: Names;
  /** Options that write or run something. They are blocked, and their abbreviations unless listed above. */
  readonly blocked?: Names;
  /** The program only reads when it has one of these options. */
  readonly needs?: Names;
  readonly maxOperands?: number;
  /** Options end at the first operand. */
  readonly optionsFirst?: boolean;
  /** They end there on macOS but not on Linux, and it matters: the arguments must be harmless read either way. */
  readonly optionsFirstOnMac?: boolean;
  /** A single dash starts a long option, as in `-json`, so options are never bundled. */
  readonly unbundled?: boolean;
  /** It takes the start of a long option for the option, as GNU programs do. */
  readonly abbreviates?: boolean;
  /** The first operand picks from this table. */
  readonly subcommands?: Table;
  /** Without a subcommand it does something else than list or print help. */
  readonly needsSubcommand?: boolean;
  /** For what the other fields cannot say. */
  readonly check?: (parsed: Arguments, call: Call) => Objection;
}

export const noOptions: Usage = {};

/** `"reads"` is for a program that no argument can make write. A function is for one with a grammar of its own. */
export type Program = "reads" | Usage | ((call: Call) => Objection);

export type Table<Entry = Program> = Readonly<Record<Names, Entry>>;

const nameSets = new Map<Names, ReadonlySet<string>>();
const indexOf = remembered((table: Table<unknown>): ReadonlyMap<string, unknown> => {
  const rows = Object.entries(table);
  return new Map(rows.flatMap(([names, entry]) => [...namesIn(names)].map((each) => [each, entry] as const)));
});

/** Lists and tables are indexed on first use, which keeps the work out of Pi's launch. */
export function namesIn(names: Names = ""): ReadonlySet<string> {
  const set = nameSets.get(names) ?? new Set(names.match(/\S+/g));
  nameSets.set(names, set);
  return set;
}

export function isListed(name: string, names: Names | undefined): boolean {
  return names !== undefined && namesIn(names).has(name);
}

export function lookUp<Entry>(table: Table<Entry>, name: string): Entry | undefined {
  return indexOf(table).get(name) as Entry | undefined;
}
