import { type Call, noOptions, type Objection, type Table, type Usage } from "../program.ts";
import { mayHideOption, quoted } from "../unknowns.ts";
import { notReadOnly } from "../usage.ts";

function compiler({ name, args }: Call): Objection {
  const stopsEarly = /^(-fsyntax-only|-E|-M|-MM|-dump(machine|version|fullversion)|--?print-[\w=.-]+)$/;
  const harmless = /^(-[IDU].*|-std=.*|-W[\w=-]+|-pedantic|-dM|-P|-H|-v|-x(c|c\+\+)?|-|[^-@].*)$/;
  const other = args.find((word) => mayHideOption(word) || !(stopsEarly.test(word) || harmless.test(word)));
  if (other !== undefined) return notReadOnly(name, other);
  const stops = args.some((word, at) => stopsEarly.test(word) && !/^-[IDUx]$/.test(args[at - 1] ?? ""));
  return stops ? undefined : `${quoted(name)} writes its output unless it has -fsyntax-only or -E`;
}

const goQuery: Usage = {
  unbundled: true,
  flags: "-json -m -deps -test -e -all -short -src -u -c -versions",
  valued: "-f -tags",
};

/** Resolving dependencies writes Cargo.lock unless it is told not to. */
const cargoQuery: Usage = {
  flags: "--locked --frozen --offline --no-deps --workspace --all-features --duplicates -d -q",
  valued: "--format-version --manifest-path --depth -p --package -i --invert -e --edges --features",
  needs: "--locked --frozen --no-deps",
};

/** Compilers and linters, in the forms that neither write nor run a project's own code. */
export const toolchains: Table = {
  "gcc g++ cc c++ clang clang++": compiler,
  // Even with `--noEmit`, an incremental project writes its build info.
  tsc: {
    unbundled: true,
    flags: "--showConfig --listFilesOnly",
    valued: "-p --project",
    needs: "--showConfig --listFilesOnly",
    check: ({ operands: [operand] }) => (operand === undefined ? undefined : notReadOnly("tsc", operand)),
  },
  go: {
    subcommands: {
      "version list doc help": goQuery,
      env: { unbundled: true, flags: "-json -changed" },
      mod: { subcommands: { "graph why": goQuery } },
    },
  },
  gofmt: { unbundled: true, flags: "-l -d -s -e" },
  cargo: {
    flags: "--list",
    subcommands: {
      "version locate-project read-manifest verify-project": { flags: "-v --verbose --workspace" },
      "metadata tree": cargoQuery,
    },
  },
  rustc: { flags: "-v -V --version --verbose", valued: "--explain", needs: "-V --version --explain", maxOperands: 0 },
  rustup: {
    subcommands: {
      which: noOptions,
      show: noOptions,
      "toolchain target component": { subcommands: { list: { flags: "-v --installed" } } },
    },
  },
  java: { unbundled: true, flags: "--list-modules", needs: "--list-modules", maxOperands: 0 },
  javap: { unbundled: true, flags: "-p -c -v -s -l -public -private", valued: "-cp -classpath" },
  dotnet: { flags: "--info --list-sdks --list-runtimes", maxOperands: 0 },
  deno: { flags: "-v", needs: "-v", maxOperands: 0 },
  ruff: { subcommands: { "version rule linter": { flags: "--all" } } },
  shellcheck: "reads",
  "pkg-config": { blocked: "--log-file" },
  "terraform tofu": {
    subcommands: {
      version: "reads",
      output: { unbundled: true, flags: "-json -raw -no-color" },
      state: { subcommands: { "list show": noOptions } },
    },
  },
};
