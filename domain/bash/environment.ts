import { isListed, lookUp, type Objection, type Table } from "./program.ts";
import { quoted } from "./unknowns.ts";

const harmlessNames = `LANG LANGUAGE TZ TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE COLORTERM
  LS_COLORS GREP_COLOR GREP_COLORS JQ_COLORS TIME_STYLE QUOTING_STYLE BLOCK_SIZE BLOCKSIZE TIMEFORMAT MANWIDTH BAT_STYLE
  BAT_THEME CI DEBUG VERBOSE NODE_ENV NODE_NO_WARNINGS APP_ENV RAILS_ENV RUST_LOG RUST_BACKTRACE LOG_LEVEL PORT
  PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED PYTHONIOENCODING PYTHONUTF8 GOOS GOARCH CGO_ENABLED GH_REPO
  GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT GIT_CONFIG_NOSYSTEM GIT_LITERAL_PATHSPECS GIT_DIR GIT_WORK_TREE
  FOO BAR BAZ VAR NAME KEY VALUE FILE FILES DIR ROOT SRC TARGET PATTERN QUERY SEARCH BASE BRANCH PKG`;
const harmlessPattern = /^((LC|PROJECT|REPO|SRC|APP|MY|BASE|FILE|SEARCH)_[A-Z_]+|[A-Z]|[a-z][a-zA-Z\d]*)$/;

const harmlessValues: Table<RegExp> = {
  "PAGER GIT_PAGER GH_PAGER MANPAGER BAT_PAGER SYSTEMD_PAGER": /^(cat|less|more)?$/,
  "GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM RIPGREP_CONFIG_PATH": /^(\/dev\/null)?$/,
  // Any other value is a file to write the trace to.
  GIT_TRACE: /^([012]|true|false)$/,
};

/** Variables that steer the shell, or that are often exported already, so that a plain assignment reaches programs. */
const steeringNames = `PATH HOME PWD OLDPWD CDPATH ENV SHELL SHELLOPTS PS4 PROMPT_COMMAND GLOBIGNORE EXECIGNORE TMPDIR
  POSIXLY_CORRECT RANDOM SRANDOM SECONDS OPTIND LINENO HISTCMD HISTFILE EDITOR VISUAL BROWSER MORE GZIP BZIP BZIP2 UNZIP
  UNZIPOPT ZIPINFO TAPE CC CXX GOFLAGS GOROOT GOPATH GOTOOLCHAIN KUBECONFIG ZDOTDIR MANOPT`;
const steeringPattern =
  /^(BASH|LD_|DYLD_|GIT_|LESS|XDG_|SSH_|NODE_|PYTHON|PERL|RUBY|RUST|CARGO_|PIP_|DOCKER_|RIPGREP_|npm_|NPM_)|(PAGER|_OPTIONS|_OPTS?|_HOME|_proxy|_PROXY)$/;

function isHarmlessInEnvironment(name: string, value: string): boolean {
  if (isListed(name, harmlessNames) || harmlessPattern.test(name)) return true;
  return lookUp(harmlessValues, name)?.test(value) ?? false;
}

function steers(name: string): string {
  return `setting ${quoted(name)} can change what a command runs or writes`;
}

/** A variable handed to a program must be known to be harmless. */
export function judgeExport(name: string, value: string): Objection {
  return isHarmlessInEnvironment(name, value) ? undefined : steers(name);
}

/** A script's own variable may have any name that means nothing to the shell or to a program. */
export function judgeAssignment(name: string, values: readonly string[]): Objection {
  if (!/^[A-Za-z_]\w*$/.test(name)) return `${quoted(name)} is not a plain variable name`;
  if (!isListed(name, steeringNames) && !steeringPattern.test(name)) return undefined;
  return values.every((value) => isHarmlessInEnvironment(name, value)) ? undefined : steers(name);
}
