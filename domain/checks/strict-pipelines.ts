import { type Pipeline, parse } from "unbash";
import { shellQuoted } from "./shell-quoted.ts";
import { type Writer, writersOf } from "./writers.ts";

// `set -o pipefail` is not enough. It fails `yes | head`, and no exit code tells a program that was cut off from one
// that failed: Node and Python exit with 1 for both. So once a reader has ended, the rest of its input is read and
// dropped, which lets the writer reach its own result. Only an endless writer is cut off, once it has shown that it
// did start, and then its reader's exit code says so.
const maxSeconds = 2;
const maxBytes = 1_000_000;
const cutOffAndPassed = 250;
const cutOffAndFailed = 251;
const killedBySigpipe = 141;
// The dropped output itself is not shown, since a reader such as `grep -q` may be there to keep it private.
const hiddenFailure = "[A command before the last of a pipeline failed. Run it alone to see all that it prints.]";

/** On one line, so that bash's messages keep the script's own line numbers. */
const helpers = `
  __cadence_drain() {
    local code=$?;
    set +ex;
    cat >/dev/null;
    exit $((code == ${cutOffAndPassed} ? 1 : code));
  };
  __cadence_cut_off() {
    local code=$? bytes=0 deadline=$((SECONDS + ${maxSeconds})) size=0;
    set +ex;
    while size=$(dd bs=65536 count=1 2>/dev/null | wc -c); ((size > 0)); do
      if (((bytes += size) > ${maxBytes} || SECONDS >= deadline)); then
        exit $((code == 0 ? ${cutOffAndPassed} : ${cutOffAndFailed}));
      fi;
    done;
    exit $code;
  };
  __cadence_judge() {
    local verdict=$(($1 == ${cutOffAndPassed})) code=0;
    while (($# > 0)); do
      code=$1;
      shift;
      case "$code \${1-last}" in
        *" ${cutOffAndPassed}" | *" ${cutOffAndFailed}" | "0 "* | "${cutOffAndPassed} "*) ;;
        "${cutOffAndFailed} "*) verdict=1;;
        *) verdict=$code;;
      esac;
    done;
    if ((verdict != 0 && code == 0)); then echo "${hiddenFailure}" >&2; fi;
    exit $verdict;
  };`.replace(/\n */g, " ");

// Traps run even where `exit` or `set -e` ends a command early.
// The space keeps a parenthesis before it from starting arithmetic.
const openPipeline = ` ( trap '__cadence_judge \${PIPESTATUS[@]-\${pipestatus[@]}}' EXIT; `;
const aroundReaderOf: Readonly<Record<Writer, Wrapping | undefined>> = {
  ends: ["( trap __cadence_drain EXIT; ", " )"],
  endless: ["( trap __cadence_cut_off EXIT; ", " )"],
  // A silent follower ends only when it sees its pipe close.
  follower: undefined,
};
const aroundFollower: Wrapping = ["( ", ` || exit $(($? == ${killedBySigpipe} ? 0 : $?)) )`];

type Wrapping = readonly [before: string, after: string];

interface Insertion {
  readonly at: number;
  readonly text: string;
}

const pipefail = "(set -o pipefail) 2>/dev/null && set -o pipefail";

/**
 * A script in which a pipeline fails when any command in it fails, unless that one's reader cut it off.
 * It asks which shell runs it, because a `shellPath` may be a wrapper of any name.
 */
export function withStrictPipelines(script: string): string {
  // Such a script judges its pipelines itself, and needs them as they are.
  if (/pipestatus/i.test(script)) return script;
  const parsed = parse(script);
  if (parsed.errors?.length) return `${pipefail}; ${script}`;
  const pipelines = [...new Set(pipelinesIn(parsed))];
  const insertions = pipelines.flatMap((pipeline) => insertionsFor(pipeline, script)).sort((a, b) => a.at - b.at);
  if (insertions.length === 0) return script;
  const pieces = insertions.map(({ at, text }, index) => text + script.slice(at, insertions[index + 1]?.at));
  const strict = `${helpers} ${script.slice(0, insertions[0]?.at)}${pieces.join("")}`;
  const isBashOrZsh = `[ -n "\${BASH_VERSION-}\${ZSH_VERSION-}" ]`;
  return `if ${isBashOrZsh}; then eval ${shellQuoted(strict)}; else ${pipefail}; eval ${shellQuoted(script)}; fi`;
}

function insertionsFor({ commands }: Pipeline, script: string): Insertion[] {
  const writers = writersOf(commands, script);
  return commands.flatMap(({ pos, end }, index) => {
    const input = writers[index - 1];
    const isLast = index === commands.length - 1;
    const outermostFirst = [
      [index === 0 ? openPipeline : "", isLast ? " )" : ""],
      input && aroundReaderOf[input],
      writers[index] === "follower" && !isLast ? aroundFollower : undefined,
    ].filter((wrapping) => wrapping !== undefined);
    return [
      ...outermostFirst.map(([text = ""]) => ({ at: pos, text })),
      ...outermostFirst.toReversed().map(([, text = ""]) => ({ at: end, text })),
    ];
  });
}

function* pipelinesIn(node: unknown): Generator<Pipeline> {
  if (typeof node !== "object" || node === null) return;
  const { type, text, parts, value, script } = node as { [key: string]: unknown; text?: string };
  // Positions within these are not positions in the script.
  if (type === "HereDoc" || (type === "CommandExpansion" && text?.startsWith("`"))) return;
  if (type === "Pipeline" && (node as Pipeline).commands.length > 1) yield node as Pipeline;
  // These three may be computed on demand, and are then not among the node's own values.
  for (const child of new Set([parts, value, script, ...Object.values(node)])) yield* pipelinesIn(child);
}
