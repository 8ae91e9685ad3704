import { noOptions, type Table, type Usage } from "../program.ts";

/** The options of the JavaScript package managers' queries. Their full sets can move caches and logs anywhere. */
const nodeQuery: Usage = {
  flags: `-g -a -l -p -s -r -D -P --global --all --long --json --parseable --silent --production --prod --dev --recursive
    --workspaces --package-lock-only --offline --no-color --link --location`,
  valued: "--depth --omit --include --prefix --workspace --filter --pattern --audit-level",
  attached: "-w",
};

const nodeConfig: Usage = { ...nodeQuery, subcommands: { "get list ls": nodeQuery } };
/** With no operand these only list. */
const nodeListing: Usage = { ...nodeQuery, maxOperands: 0 };

const pipQuery: Usage = { blocked: "--log --log-file --local-log --python --cache-dir" };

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
    ...nodeQuery,
    subcommands: {
      "ls list ll la explain why view info show v outdated root prefix query search get help help-search whoami":
        nodeQuery,
      "run run-script version audit": nodeListing,
      "config c": nodeConfig,
      pkg: { ...nodeQuery, subcommands: { get: nodeQuery } },
    },
  },
  pnpm: {
    ...nodeQuery,
    subcommands: {
      "ls list ll why view info outdated root bin": nodeQuery,
      "run audit": nodeListing,
      config: nodeConfig,
      "licenses store": { subcommands: { "list ls path": nodeQuery } },
    },
  },
  // On its own, yarn installs.
  yarn: {
    flags: "-s --silent",
    needsSubcommand: true,
    subcommands: {
      "list why info outdated versions": nodeQuery,
      config: nodeConfig,
      "workspaces licenses": { subcommands: { "list info": nodeQuery } },
    },
  },
  bun: {
    flags: "--revision",
    subcommands: { "outdated why": nodeQuery, pm: { subcommands: { "ls bin": nodeQuery } } },
  },
  "pip pip3": pip,
  uv: {
    subcommands: {
      pip: { subcommands: { "list show freeze tree check": pipQuery } },
      "python tool": { subcommands: { "list dir": { flags: "--only-installed" } } },
      tree: { flags: "--frozen", valued: "-d --depth --package", needs: "--frozen" },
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
