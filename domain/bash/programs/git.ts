import {
  type Arguments,
  type Call,
  isListed,
  lookUp,
  type Names,
  type Objection,
  type Table,
  type Usage,
} from "../program.ts";
import { isKnown, quoted } from "../unknowns.ts";
import { hasOption, judgeProgram, notReadOnly, valuesOf } from "../usage.ts";

/** Settings that only shape output. Many others name a program to run. */
const harmlessSetting =
  /^((color|advice|column|i18n|log|grep|blame|status)\.[\w.-]+|core\.(quotepath|abbrev|whitespace|autocrlf|filemode|ignorecase)|diff\.(renames|renamelimit|algorithm|noprefix|mnemonicprefix|context|colormoved|relative)|safe\.directory|user\.(name|email)|(branch|tag)\.sort)(=|$)|^(core\.pager|pager\.\w+)=(cat|less|false)?$|^core\.fsmonitor=(false)?$/i;

/** Every command that shows commits or diffs takes these options. */
const history: Usage = {
  blocked: "--output --ext-diff",
  // Not `-n` or `--committer`, which take no value in shortlog, or `-L`, which takes none in diff.
  valued: "-S -G --grep --author --since --until --after --before",
};

/** A command that lists when it has no operand, or an option that makes the operands patterns. */
function listing(listOptions: Names): NonNullable<Usage["check"]> {
  return (parsed, { name }) =>
    parsed.operands.length === 0 || hasOption(parsed, listOptions)
      ? undefined
      : `${quoted(name, ...parsed.operands)} creates or changes a ref (add --list to search)`;
}

const refFilters = "-l --list --contains --no-contains --merged --no-merged --points-at";
const refFlags = `${refFilters} -i --ignore-case --color --no-color --column --no-column --omit-empty`;

const configActions = "--get --get-all --get-regexp --get-urlmatch --get-color --get-colorbool -l --list";

function config(parsed: Arguments, { name }: Call): Objection {
  const [first = "", ...rest] = parsed.operands;
  if (hasOption(parsed, configActions) || (first.includes(".") && rest.length === 0)) return undefined;
  return first === "get" || first === "list" ? undefined : `${quoted(name, ...parsed.operands)} changes a setting`;
}

function dryRun(flags: Names): Usage {
  return { flags: `-n --dry-run ${flags}`, needs: "-n --dry-run" };
}

const subcommands: Table = {
  "status rev-parse merge-base describe name-rev ls-files ls-tree show-ref show-branch for-each-ref": "reads",
  "check-ignore check-attr check-mailmap check-ref-format count-objects cherry var version patch-id": "reads",
  "verify-pack show-index stripspace column get-tar-commit-id verify-commit verify-tag last-modified": "reads",
  "log show blame annotate": { ...history, valued: `${history.valued} -L` },
  "diff shortlog whatchanged rev-list range-diff diff-tree diff-index diff-files": history,
  grep: { blocked: "-O --open-files-in-pager", valued: "-e -f -A -B -C -m" },
  "cat-file": { blocked: "--filters", valued: "--filter" },
  fsck: { blocked: "--lost-found" },
  "hash-object": { flags: "--stdin --stdin-paths --no-filters", valued: "-t" },
  "symbolic-ref": { flags: "-q --quiet --short", maxOperands: 1 },
  "ls-remote": {
    flags: "-h -t -b -q --heads --tags --branches --refs --quiet --get-url --symref --exit-code --sort",
    check: ({ operands: [remote = ""] }, { name }) => (remote.includes("::") ? notReadOnly(name, remote) : undefined),
  },
  help: { flags: "-a -g -c -m --all --guides --config --man" },
  archive: { flags: "-l --list -v", valued: "--format --prefix" },
  "format-patch": {
    ...history,
    blocked: "-o --output --output-directory --ext-diff --no-stdout",
    valued: "",
    check: (_, { name, args }) =>
      args.find((arg) => !/^(-\d+|[^-].*)$/.test(arg)) === "--stdout"
        ? undefined
        : `${quoted(name)} writes files without --stdout`,
  },
  // With two commits it writes the merged tree into the repository.
  "merge-tree": {
    check: ({ operands }, { name }) => (operands.length === 3 ? undefined : notReadOnly(name, ...operands)),
  },
  apply: {
    flags: "--check --stat --numstat --summary -R --reverse -v --verbose --cached --index -z --ignore-whitespace",
    valued: "-p --directory --include --exclude",
    needs: "--check --stat --numstat --summary",
  },
  clean: { ...dryRun("-d -x -X -f -q --force"), valued: "-e --exclude" },
  add: dryRun("-A -u -v -f --all --update --verbose"),
  rm: dryRun("-r -f --cached"),
  mv: dryRun("-f -k -v"),
  prune: dryRun("-v --verbose"),
  branch: {
    flags: `${refFlags} -a -r -v -q --all --remotes --verbose --show-current --abbrev --no-abbrev`,
    valued: "--sort --format",
    abbreviates: true,
    check: listing(refFilters),
  },
  tag: {
    flags: refFlags,
    valued: "--sort --format",
    attached: "-n",
    abbreviates: true,
    check: listing(`${refFilters} -n`),
  },
  config: {
    flags: `${configActions} --global --system --local --worktree --show-origin --show-scope --name-only --includes -z
      --null --bool --int --path --fixed-value`,
    valued: "-f --file --blob -t --type --default",
    optionsFirst: true,
    check: config,
  },
  reflog: {
    ...history,
    check: ({ operands: [action = ""] }, { name }) =>
      isKnown(action) && !/^(expire|delete|drop|write)$/.test(action) ? undefined : notReadOnly(name, action),
  },
  stash: { needsSubcommand: true, subcommands: { "list show": history } },
  remote: { flags: "-v --verbose", subcommands: { "show get-url": "reads" } },
  worktree: { subcommands: { list: "reads" } },
  notes: { valued: "--ref", subcommands: { "list show get-ref": "reads" } },
  submodule: {
    flags: "-q --quiet --cached",
    subcommands: {
      "status summary": "reads",
      foreach: {
        flags: "-q --quiet --recursive",
        optionsFirst: true,
        check: ({ operands }, call) => {
          call.runScript(operands.join(" "));
          return operands.length > 1 && /[^\w ./=-]/.test(operands.join(" ")) ? notReadOnly(call.name) : undefined;
        },
      },
    },
  },
  bisect: { subcommands: { "log terms": "reads" } },
  bundle: { subcommands: { "verify list-heads": "reads" } },
  "sparse-checkout": { subcommands: { list: "reads" } },
  rerere: { needsSubcommand: true, subcommands: { "status remaining": "reads" } },
  replace: { flags: "-l --list --format", check: listing("-l --list") },
  refs: { subcommands: { "list exists verify": "reads" } },
  // Even `ls-files`, `status` and `env` set LFS up in a repository that does not use it.
  lfs: { subcommands: { version: "reads" } },
};

const gitUsage: Usage = {
  flags: `-P -v --no-pager --no-optional-locks --no-replace-objects --literal-pathspecs --glob-pathspecs --noglob-pathspecs
    --icase-pathspecs --bare --version --html-path --man-path --info-path --no-lazy-fetch --no-advice`,
  valued: "-C -c --git-dir --work-tree",
  subcommands,
  check: (parsed) => {
    const setting = valuesOf(parsed, "-c").find((each) => !harmlessSetting.test(each));
    return setting === undefined ? undefined : `${quoted("git -c", setting)} can make git run another program`;
  },
};

/** Built-in commands with no read-only form. An alias, unlike these, would run in spite of `-h`. */
const changingCommands = `am checkout cherry-pick clone commit fetch gc init merge pull push rebase reset restore revert
  switch`;

export function git(call: Call): Objection {
  const [name = "", option, ...rest] = call.args;
  const asksForHelp = (option === "-h" || option === "--help") && rest.length === 0;
  if (asksForHelp && (isListed(name, changingCommands) || lookUp(subcommands, name) !== undefined)) return undefined;
  // With a value, this one chooses where git finds its programs.
  if (name === "--exec-path") return undefined;
  return judgeProgram(gitUsage, call);
}
