import { noOptions, type Table, type Usage } from "../program.ts";

/** The options of the JavaScript package managers' queries. Their full sets can move caches and logs anywhere. */
const nodeFlags = `-g -a -l -p -s -r -D -P --global --all --long --json --parseable --silent --production --prod --dev
  --recursive --workspaces --package-lock-only --offline --no-color --link`;

// Each has its own valued options. To npm an unknown one takes no value, so `npm run --filter build` runs `build`.
const npmQuery: Usage = {
  flags: nodeFlags,
  valued: "-w --workspace --depth --omit --include --prefix --audit-level --location",
};
/** Before its subcommand pnpm knows only these to take a value, and runs a script named by the word after another. */
const pnpmGlobal: Usage = { flags: `${nodeFlags} -w --depth`, valued: "-C -F --dir --prefix --filter" };
const pnpmQuery: Usage = { ...pnpmGlobal, valued: `${pnpmGlobal.valued} --depth --audit-level --location` };
const yarnQuery: Usage = { flags: nodeFlags, valued: "--depth --pattern" };
const bunQuery: Usage = { flags: nodeFlags, valued: "--depth --filter" };

function nodeConfig(query: Usage): Usage {
  return { ...query, subcommands: { "get list ls": query } };
}

/** `--local` is an option of its own, and not short for `--local-log`. */
const pipQuery: Usage = { flags: "--local", blocked: "--log --log-file --local-log --python --cache-dir" };

/** Not `-p` or `--python`, which name a program to run. */
const uvPipQuery: Usage = {
  flags: "-e -f -q --editable --exclude-editable --files --outdated --strict --system --invert --no-dedupe --quiet",
  valued: "-d --depth --format --exclude --package --prune",
};

export const pip: Usage = {
  flags: "-q --disable-pip-version-check --no-cache-dir",
  subcommands: {
    "list show freeze check inspect debug help": pipQuery,
    config: { subcommands: { "list get": pipQuery } },
    cache: { subcommands: { "dir info list": pipQuery } },
  },
};

const aptQuery: Usage = { flags: "-a -q --installed --upgradable --all-versions --names-only" };

export const packageManagers: Table = {
  npm: {
    ...npmQuery,
    subcommands: {
      "ls list ll la explain why view info show v outdated root prefix query search get help help-search whoami":
        npmQuery,
      // With no operand these only list.
      "run run-script version audit": { ...npmQuery, maxOperands: 0 },
      "config c": nodeConfig(npmQuery),
      pkg: { ...npmQuery, subcommands: { get: npmQuery } },
    },
  },
  pnpm: {
    ...pnpmGlobal,
    subcommands: {
      "ls list ll why view info outdated root bin": pnpmQuery,
      "run audit": { ...pnpmQuery, maxOperands: 0 },
      config: nodeConfig(pnpmQuery),
      "licenses store": { subcommands: { "list ls path": pnpmQuery } },
    },
  },
  // On its own, yarn installs.
  yarn: {
    flags: "-s --silent",
    needsSubcommand: true,
    subcommands: {
      "list why info outdated versions": yarnQuery,
      config: nodeConfig(yarnQuery),
      "workspaces licenses": { subcommands: { "list info": yarnQuery } },
    },
  },
  bun: {
    flags: "--revision",
    subcommands: { "outdated why": bunQuery, pm: { subcommands: { "ls bin": bunQuery } } },
  },
  "pip pip3": pip,
  uv: {
    subcommands: {
      pip: { subcommands: { "list show freeze tree check": uvPipQuery } },
      "python tool": { subcommands: { "list dir": { flags: "--only-installed" } } },
      tree: {
        flags: "--frozen --invert --no-dev --no-dedupe --universal",
        valued: "-d --depth --package",
        needs: "--frozen",
      },
    },
  },
  poetry: {
    subcommands: {
      check: { flags: "--lock" },
      env: { subcommands: { "info list": { flags: "-p --path" } } },
    },
  },
  "conda mamba micromamba": {
    subcommands: {
      "list info": { flags: "-e --json --envs", valued: "-n --name" },
      env: { subcommands: { list: { flags: "--json" } } },
    },
  },
  gem: { subcommands: { "list info which contents env environment dependency": "reads" } },
  bundle: { flags: "-v", needs: "-v", maxOperands: 0 },
  composer: { subcommands: { "show why depends licenses": { flags: "-i -t -D --tree --direct --format" } } },
  brew: {
    flags: "--prefix --cellar --repository",
    subcommands: { "list ls info deps leaves config": { flags: "-1 --versions --formula --cask --tree --json" } },
  },
  "apt apt-cache": { subcommands: { "list show search policy depends rdepends": aptQuery } },
  dpkg: { flags: "-l -L -s -S --list --listfiles --status --search --print-architecture --get-selections" },
  "dpkg-query": "reads",
  rpm: { flags: "-q -a -i -l -f", needs: "-q" },
  "nvm fnm pyenv rbenv asdf": { subcommands: { "ls list current version versions which": noOptions } },
};
