import type { Function as ShellFunction } from "unbash";
import { baseName } from "../paths.ts";
import { type Arguments, isListed, type Names, type Option } from "../program.ts";
import { isKnown } from "../unknowns.ts";
import { withValue } from "../usage.ts";

/** What a shell knows at one point of a script. */
export interface Shell {
  cwd: string;
  readonly variables: Map<string, string>;
  readonly functions: Map<string, ShellFunction["body"]>;
}

/** One run of a program. Text that is only known at run time is one of the marks of unknowns.ts. */
export interface Command {
  /** Without its folder. */
  readonly name: string;
  readonly path: string;
  readonly args: readonly string[];
  /** Its standard input. Empty when nothing is piped or redirected to it. */
  readonly input: string;
  readonly cwd: string;
  readonly shell: Shell;
  /** The command before it, which is the one that feeds it if any does. */
  readonly previous?: Command;
}

/** The names under which redirects to a file are traced, with the file as their argument. */
export const overwrite = ">";
export const append = ">>";

export function commandOf(
  [path = "", ...args]: readonly string[],
  from: Omit<Command, "name" | "path" | "args">,
): Command {
  return { ...from, name: baseName(path).replace(/\.(exe|cmd)$/i, ""), path, args };
}

/**
 * Splits any program's arguments, given the options that take a value. Unlike the read-only policy's reader, it
 * accepts options that it does not know. With `optionsFirst`, all from the first operand on are operands.
 */
export function readArguments(args: readonly string[], valued: Names = "", optionsFirst = false): Arguments {
  const options: Option[] = [];
  const operands: string[] = [];
  const words = args.values();
  for (const word of words) {
    if (word === "--") break;
    if (!/^-./s.test(word)) {
      operands.push(word);
      if (optionsFirst) break;
      continue;
    }
    for (const option of optionsIn(word, valued)) options.push(withValue(option, { valued }, words));
  }
  return { options, operands: [...operands, ...words] };
}

function optionsIn(word: string, valued: Names): Option[] {
  const [name = "", ...value] = word.split("=");
  if (word.startsWith("--") || isListed(name, valued) || !isKnown(word.slice(0, 2))) {
    return [{ name, value: value.length > 0 ? value.join("=") : undefined }];
  }
  const letters = word.slice(1).split("");
  const last = letters.findIndex((letter) => isListed(`-${letter}`, valued));
  return (last < 0 ? letters : letters.slice(0, last + 1)).map((letter, at) => ({
    name: `-${letter}`,
    value: (at === last && word.slice(last + 2)) || undefined,
  }));
}
