import { type Pipeline, parse } from "unbash";

// `set -o pipefail` is not enough. It fails `yes | head`, and no exit code tells a program that was cut off from one
// that failed: Node and Python exit with 1 for both. So once a reader has ended, the rest of its input is read and
// dropped, which lets the writer reach its own result. Only a writer that goes on and on is cut off, and then the
// reader's exit code says so.
const maxSeconds = 5;
const maxBytes = 16_000_000;
const cutOffAndPassed = 250;
const cutOffAndFailed = 251;
const killedBySigpipe = 141;

/** On one line, so that bash's messages keep the script's own line numbers. */
const helpers = `
  __cadence_drain() {
    local status=$? bytes=0 deadline=$((SECONDS + ${maxSeconds})) size;
    set +ex;
    while size=$(dd bs=65536 count=1 2>/dev/null | wc -c); ((size > 0)); do
      if (((bytes += size) > ${maxBytes} || SECONDS >= deadline)); then
        exit $((status == 0 ? ${cutOffAndPassed} : ${cutOffAndFailed}));
      fi;
    done;
    exit $status;
  };
  __cadence_judge() {
    local codes=("$@") at code next=0;
    for ((at = $# - 1; at >= 0; at--)); do
      code=\${codes[at]};
      if ((next != ${cutOffAndPassed} && next != ${cutOffAndFailed})); then
        if ((code == ${cutOffAndFailed})); then exit 1; fi;
        if ((code != 0 && code != ${cutOffAndPassed} && (code != ${killedBySigpipe} || at == $# - 1))); then exit $code; fi;
      fi;
      next=$code;
    done;
    exit 0;
  };`.replace(/\n */g, " ");

// Traps run even where `exit` or `set -e` ends a command early.
// The space keeps a parenthesis before it from starting arithmetic.
const openPipeline = ` ( trap '__cadence_judge "\${PIPESTATUS[@]}"' EXIT; `;
const openReader = "( trap __cadence_drain EXIT; ";

interface Insertion {
  readonly at: number;
  readonly text: string;
}

/** A bash script in which a pipeline fails when any command in it fails, unless that one's reader cut it off. */
export function withStrictPipelines(script: string): string {
  // Such a script judges its pipelines itself, and needs them as they are.
  if (script.includes("PIPESTATUS")) return script;
  const parsed = parse(script);
  if (parsed.errors?.length) return withPipefail(script);
  const insertions = [...new Set(pipelinesIn(parsed))].flatMap(insertionsFor).sort((a, b) => a.at - b.at);
  if (insertions.length === 0) return script;
  const pieces = insertions.map(({ at, text }, index) => text + script.slice(at, insertions[index + 1]?.at));
  return `${helpers} ${script.slice(0, insertions[0]?.at)}${pieces.join("")}`;
}

/** For a shell other than bash, which may not know the option. */
export function withPipefail(script: string): string {
  return `(set -o pipefail) 2>/dev/null && set -o pipefail; ${script}`;
}

function insertionsFor({ commands }: Pipeline): Insertion[] {
  return commands.flatMap(({ pos, end }, index) => {
    const writer = commands[index - 1];
    if (!writer) return [{ at: pos, text: openPipeline }];
    const closePipeline = index === commands.length - 1 ? [{ at: end, text: " )" }] : [];
    // A quiet `tail -f` ends only when it sees its pipe close.
    if (writer.type === "Command" && writer.name?.value === "tail") return closePipeline;
    return [{ at: pos, text: openReader }, { at: end, text: " )" }, ...closePipeline];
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
