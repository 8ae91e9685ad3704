import type { Command, CommandNode } from "unbash";

/**
 * How a command in a pipeline writes. An "endless" one goes on until its pipe closes. So does a "follower", such as
 * `tail -f`, but it may be silent for ever. Any other "ends", and has a result that is worth waiting for.
 */
export type Writer = "ends" | "endless" | "follower";

const wrapperWord = /^(?:sudo|env|command|nice|stdbuf|timeout|-\S+|[\d.]+[smh]?|\w+=.*)$/s;
/** These end when their input does. */
const filter = /^(?:cat|tee|tr|cut|fold|nl|uniq|paste|base64|od|xxd|hexdump|strings|sed|awk|jq|rg|[ef]?grep)$/;
const endlessDevice = /^(?:if=)?\/dev\/(?:zero|u?random)$/;
const interpreter = /^(?:node|bun|python[\d.]*|ruby|perl|(?:ba|z)?sh)$/;
const endlessLoop = /\bwhile ?\(? ?(?:true\b|1\b|:|echo\b)|\bfor ?\(\(? ?; ?; ?\)|\bsetInterval\(|\bloop (?:do|\{)/i;
const leavesLoop = /\b(?:break|return|exit|throw|raise|die|assert|clearInterval)/;

/** One for each command of a pipeline. Only the text tells: no time or size proves that a test suite will not end. */
export function writersOf(commands: readonly CommandNode[], script: string): Writer[] {
  const writers: Writer[] = [];
  for (const node of commands) {
    const text = script.slice(node.pos, node.end);
    const ofCompound = node.type === "While" && loopsForEver(text) ? "endless" : "ends";
    writers.push(node.type === "Command" ? writerOf(node, writers.at(-1) ?? "ends") : ofCompound);
  }
  return writers;
}

function writerOf({ name, args, redirects }: Command, input: Writer): Writer {
  const words = [name, ...args].flatMap((word) => (word?.type === "Word" ? word.value : []));
  const [path = "", ...operands] = words.slice(words.findIndex((word) => !wrapperWord.test(word)));
  const program = path.slice(path.lastIndexOf("/") + 1);
  if (program === "yes") return "endless";
  if (follows(program, operands)) return "follower";
  if (interpreter.test(program)) return operands.some(loopsForEver) ? "endless" : "ends";
  if (!filter.test(program) && program !== "dd") return "ends";
  const sources = redirects.flatMap((each) => (each.operator === "<" && each.target?.value) || []);
  return [...operands, ...sources].some((source) => endlessDevice.test(source)) ? "endless" : input;
}

function follows(program: string, operands: readonly string[]): boolean {
  const showsLogs = /^(?:docker(?:-compose)?|podman|kubectl)$/.test(program) && operands.includes("logs");
  const options = showsLogs ? operands.slice(operands.indexOf("logs")) : operands;
  const isAskedTo = options.some((option) => /^(?:--follow\b|-\w{0,8}[fF]\w{0,8}$)/.test(option));
  return isAskedTo && (showsLogs || program === "tail" || program === "journalctl");
}

function loopsForEver(code: string): boolean {
  return endlessLoop.test(code) && !leavesLoop.test(code);
}
