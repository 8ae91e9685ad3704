import { resolvePath } from "../../bash/paths.ts";
import { lookUp, type Names, type Table } from "../../bash/program.ts";
import { type Command, readArguments } from "../../bash/tracing/command.ts";
import { hasOption, valuesOf } from "../../bash/usage.ts";
import { appending, editing, overwriting } from "./files.ts";
import { type Finding, type Places, type Rule, when } from "./finding.ts";
import { printsOlderVersion, restoring } from "./older-versions.ts";

interface Editor {
  /** The options that take a value. */
  readonly valued?: Names;
  /** It changes its files only with one of these options. */
  readonly needs?: Names;
  /** It changes nothing with one of these. */
  readonly unless?: Names;
  /** Its first operand is its program, unless one of these options gives that. */
  readonly programIn?: Names;
}

const configOptions = "-c --config --ignore-path --rulesdir --cache-location --plugin";
const onlyChecks = "--check --diff --dry-run --check-only --version --help";

/** A program that changes the files that it is given, or else those of the folder that it runs in. */
function editor({ valued, needs, unless = "", programIn }: Editor): Rule {
  return ({ args, cwd }, places) => {
    // The empty word is the backup suffix of macOS's sed.
    const parsed = readArguments(args.filter(Boolean), `${valued ?? ""} ${programIn ?? ""}`);
    if ((needs && !hasOption(parsed, needs)) || hasOption(parsed, unless)) return [];
    const files = parsed.operands.slice(programIn && !hasOption(parsed, programIn) ? 1 : 0);
    return (files.length > 0 ? files : ["."]).flatMap((path) => editing(path, cwd, places));
  };
}

/** A program that writes to the file that one of these options names. */
function writesTo(options: Names, valued: Names = ""): Rule {
  return ({ args, cwd }, places) =>
    valuesOf(readArguments(args, `${options} ${valued}`), options).flatMap((path) => overwriting(path, cwd, places));
}

function either(...rules: readonly Rule[]): Rule {
  return (command, places) => rules.flatMap((rule) => rule(command, places));
}

/** Perl and Ruby. The letters after `-i` are a suffix, and those after `-M` or `-I` a name. */
const editsInPlace: Rule = (command, places) => {
  const isInPlace = (arg: string): boolean => /^-[\dalnpswW]{0,9}i/.test(arg);
  const args = command.args.filter((arg) => !isInPlace(arg));
  if (args.length === command.args.length) return [];
  return editor({ valued: "-I -M -m -r -F", programIn: "-e -E" })({ ...command, args }, places);
};

const patch: Rule = ({ args, cwd, previous }, places) => {
  const parsed = readArguments(args, "-p -i -d -o -r -F --input --directory --output --strip");
  if (hasOption(parsed, "--dry-run -C --check")) return [];
  const folder = valuesOf(parsed, "-d --directory").reduce(resolvePath, cwd);
  const target = valuesOf(parsed, "-o --output")[0] ?? parsed.operands[0] ?? ".";
  const undoes = hasOption(parsed, "-R --reverse") || printsOlderVersion(previous);
  return [...when(undoes && !hasOption(parsed, "-o --output"), "discardsWork"), ...editing(target, folder, places)];
};

/** Unpacking into a folder that is already there replaces its files without asking. */
const tar: Rule = ({ args: [first = "", ...rest], cwd, previous }, places) => {
  const parsed = readArguments([first.replace(/^(?!-)/, "-"), ...rest], "-f -C -T --file --directory --exclude");
  const [archive = "-"] = valuesOf(parsed, "-f --file");
  if (hasOption(parsed, "-c --create")) return overwriting(archive, cwd, places);
  if (!hasOption(parsed, "-x --extract") || hasOption(parsed, "-O -k --to-stdout --keep-old-files")) return [];
  const folder = valuesOf(parsed, "-C --directory").reduce(resolvePath, cwd);
  const restores = folder === places.project && printsOlderVersion(previous);
  return [...when(restores, "discardsWork"), ...overwriting(folder, cwd, places)];
};

const unzip: Rule = ({ args, cwd }, places): Finding[] => {
  const parsed = readArguments(args, "-d");
  return hasOption(parsed, "-o") ? overwriting(valuesOf(parsed, "-d")[0] ?? ".", cwd, places) : [];
};

const awk: Rule = (command, places) =>
  command.args.some((arg) => /^(-i|--include=)?inplace(\.awk)?$/.test(arg))
    ? editor({ valued: "-i -v -F --include", programIn: "-f -e" })(command, places)
    : [];

const formats: Rule = (command, places) =>
  /^(fmt|format|fix)$/.test(command.args[0] ?? "")
    ? editor({ unless: onlyChecks })({ ...command, args: command.args.slice(1) }, places)
    : [];

/** The user's own settings are files outside the project. */
const changesSettings: Rule = ({ name, args }) => {
  const parsed = readArguments(args);
  const [topic, action = "", value] = parsed.operands;
  if (topic !== "config") return [];
  if (name !== "git") {
    const isOfProject = args.some((arg) => /^(--location=)?project$|^--site$/.test(arg));
    return when(/^(set|unset|delete|rm)$/.test(action) && !isOfProject, "destroysFiles");
  }
  const reads = action === "get" || parsed.options.some((option) => option.name.startsWith("--get"));
  const writes = (value !== undefined && !reads) || hasOption(parsed, "--unset --unset-all --remove-section");
  return when(writes && hasOption(parsed, "--global --system"), "destroysFiles");
};

/** For any other program: these options mean the same nearly everywhere. */
const byConvention: Rule = either(
  editor({ valued: configOptions, needs: "--write --fix --in-place --inplace" }),
  writesTo("-out -keyout --out --outfile --output --output-file"),
);

const editors: Table<Rule> = {
  "sed gsed": editor({ needs: "-i -I --in-place", programIn: "-e -f --expression --file" }),
  "awk gawk": awk,
  yq: editor({ needs: "-i --inplace --in-place", programIn: "--from-file" }),
  "ed ex vi vim nvim": editor({ valued: "-c -u -S --cmd", unless: "-R --version" }),
  "dos2unix unix2dos": editor({ unless: "-i --info" }),
  "prettier gofmt goimports shfmt": editor({ valued: configOptions, needs: "-w --write" }),
  "clang-format autopep8 yapf": editor({ needs: "-i --in-place" }),
  "black isort rustfmt": editor({ valued: "--config", unless: onlyChecks }),
  ruff: either(formats, byConvention),
  "chmod chown chgrp": editor({ needs: "-R --recursive", programIn: "--reference" }),
  "tee sponge": ({ args, cwd, previous }, places) => {
    const parsed = readArguments(args);
    const writing = hasOption(parsed, "-a --append") ? appending : overwriting;
    return parsed.operands.flatMap((path) => [
      ...restoring(previous, resolvePath(cwd, path), places),
      ...writing(path, cwd, places),
    ]);
  },
  dd: ({ args, cwd }, places) =>
    args.filter((arg) => arg.startsWith("of=")).flatMap((arg) => overwriting(arg.slice("of=".length), cwd, places)),
  "sort shuf iconv": writesTo("-o --output", "-k -t -f"),
  curl: writesTo("-o --output", "-d -H -X -u -F"),
  wget: writesTo("-O --output-document"),
  "ssh-keygen": (command, places) =>
    command.args.some((arg) => /^-[lyFQ]/.test(arg)) ? [] : writesTo("-f")(command, places),
  "gzip gunzip bzip2 bunzip2 xz unxz": editor({
    unless: "-c -k -l -t -h -V --stdout --keep --list --test --version --help",
  }),
  "perl ruby": editsInPlace,
  "sd rename": editor({ unless: "-n -p --preview --help --version", programIn: "-e" }),
  "cargo go terraform deno dotnet dart mix": formats,
  "git npm pnpm yarn pip pip3": either(changesSettings, writesTo("--output")),
  patch,
  "tar gtar": tar,
  unzip,
};

/** The hazards in what a command writes, whatever else it does. */
export function editsOf(command: Command, places: Places): Finding[] {
  return (lookUp(editors, command.name) ?? byConvention)(command, places);
}
