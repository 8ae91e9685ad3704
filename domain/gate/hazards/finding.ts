import { resolvePath } from "../../bash/paths.ts";
import { type Command, commandOf } from "../../bash/tracing/command.ts";

/** What a call would do that needs a person's consent, worded to follow "it". */
export const hazards = {
  publishes: "pushes, publishes or deploys",
  changesService: "changes a service or a database",
  discardsWork: "discards uncommitted work, branches or history",
  destroysFiles: "deletes or changes files outside the project",
  destroysProject: "deletes the project or its repository",
  isMarkedDestructive: "uses a tool that is marked as destructive",
  isUnknown: "runs or deletes something that is only known at run time",
} as const;

export type Hazard = keyof typeof hazards;

/** Absolute paths, as bash spells them. */
export interface Places {
  readonly project: string;
  readonly home: string;
}

/** What a rule makes of a command: a hazard, or something further to look at. */
export type Finding =
  | Hazard
  | { readonly kind: "command"; readonly command: Command }
  | {
      readonly kind: "script";
      readonly source: string;
      readonly cwd: string;
      readonly args?: readonly string[];
      readonly file?: string;
    }
  /** `follow` is called with the file's text, which is undefined if it cannot be read. */
  | { readonly kind: "file"; readonly path: string; readonly follow: (text: string | undefined) => Finding[] }
  | { readonly kind: "if-present"; readonly path: string; readonly hazard: Hazard };

export type Rule = (command: Command, places: Places) => Finding[];

export function when(condition: boolean, hazard: Hazard): Finding[] {
  return condition ? [hazard] : [];
}

/** The command that another one runs, perhaps in another folder. */
export function runs(words: readonly string[], from: Command, folder = "."): Finding[] {
  const command = commandOf(words, { ...from, cwd: resolvePath(from.cwd, folder) });
  return words.length > 0 ? [{ kind: "command", command }] : [];
}

export function runsScript(source: string, { cwd }: Pick<Command, "cwd">, args?: readonly string[]): Finding[] {
  return [{ kind: "script", source, cwd, args }];
}

/** The rule, except where the program is only asked what it would do. */
export function unlessDryRun(rule: Rule): Rule {
  const isDryRun = (arg: string): boolean => /^--(dry-?run(=(true|client|server))?|help|version)$/.test(arg);
  return (command, places) => {
    // Many programs take `--version` with a value.
    const isAsked = command.args.some((arg) => isDryRun(arg) && (arg !== "--version" || command.args.length === 1));
    return isAsked ? [] : rule(command, places);
  };
}
