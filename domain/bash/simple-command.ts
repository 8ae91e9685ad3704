import type { Assignment, Command, CommandArgument, Word } from "unbash";
import { calculateWord } from "./arithmetic.ts";
import { type Inquiry, unsupported } from "./inquiry.ts";
import { invoke, isExcused, setEnvironment } from "./invocation.ts";
import { judgeRedirects, type Streams } from "./redirects.ts";
import { anyText, blur, mergeOutputs } from "./unknowns.ts";
import { functionKey, positional } from "./variables.ts";
import { argumentLists, fieldsOf, textsOf } from "./words.ts";

export function judgeSimpleCommand(command: Command, input: string, inquiry: Inquiry): string {
  const assignments = command.prefix.filter((node) => node.type === "Assignment");
  const streams = judgeRedirects(command.redirects, input, inquiry);
  if (command.name === undefined) {
    for (const assignment of assignments) setVariable(assignment, inquiry);
    // `$(< file)` prints the file.
    return command.redirects.length > 0 ? anyText : "";
  }
  // `exec` redirects the commands after it too, whose input would no longer be the one they were judged on.
  if (command.name.value === "exec" && input !== anyText) inquiry.object(unsupported("`exec` in a pipeline"));
  const lists = argumentLists([command.name, ...command.args.map((arg) => asWord(arg, inquiry))], inquiry);
  const written = assignments.map(({ text }) => text);
  if (written.length > 0 && lists.every((words) => isExcused([...written, ...words], inquiry))) {
    // The user's prefix covers the variables, but not the commands in their values.
    for (const assignment of assignments) assignedValues(assignment, inquiry);
    return anyText;
  }
  for (const assignment of assignments) passVariable(assignment, command.name, inquiry);
  const separators = written.findLast((text) => text.startsWith("IFS="))?.slice("IFS=".length);
  const seen = separators === undefined ? streams : { input: splitBy(separators, streams.input) };
  const outputs = lists.map((words) => runFunctionOrProgram(words, seen, inquiry));
  return streams.printsErrors ? anyText : mergeOutputs(outputs);
}

function setVariable(assignment: Assignment, inquiry: Inquiry): void {
  inquiry.assign(assignment.name, assignedValues(assignment, inquiry));
  inquiry.variables.markCertain(assignment.name);
}

function passVariable(assignment: Assignment, program: Word, inquiry: Inquiry): void {
  const values = assignedValues(assignment, inquiry);
  const onlySplitsInput = assignment.name === "IFS" && program.text === "read";
  if (!onlySplitsInput) for (const value of values) setEnvironment(`${assignment.name}=${value}`, inquiry);
}

/** A function's body is judged where it is defined, so a call only adds to what its parameters may be. */
function runFunctionOrProgram(words: readonly string[], streams: Streams, inquiry: Inquiry): string {
  if (!inquiry.variables.isCertain(functionKey(words[0] ?? ""))) return invoke(words, streams, inquiry);
  inquiry.variables.add(positional, [blur(words.slice(1))]);
  return anyText;
}

/** A line as `read` sees it under `IFS=…`, with spaces between its words. Names survive few separators. */
function splitBy(separators: string, line: string): string {
  if (line.includes(" ")) return anyText;
  if (/^(''|""|\$'\\n')?$/.test(separators)) return line;
  return /^(['"]?):\1$/.test(separators) ? line.replaceAll(":", " ") : anyText;
}

function assignedValues({ value, index, append }: Assignment, inquiry: Inquiry): string[] {
  if (index !== undefined) calculateWord(index, inquiry);
  if (value.type === "Word") {
    const texts = textsOf(value, inquiry);
    if (append) return [anyText];
    return index === undefined ? texts : [...texts, ""];
  }
  for (const element of value.elements) {
    const subscript = /^\[(.*)\]\+?=/s.exec(element.text)?.[1];
    if (subscript !== undefined) calculateWord({ value: subscript }, inquiry);
  }
  const values = value.elements.flatMap((element) => fieldsOf(element, inquiry).flat());
  return [...(value.elements.some(({ text }) => text.startsWith("[")) ? [anyText] : values), ""];
}

/** An assignment after `export` or `local` is an argument that is not split. */
function asWord(argument: CommandArgument, inquiry: Inquiry): Word {
  if (argument.type === "Word") return argument;
  const { name, text, pos, end } = argument;
  const values = assignedValues(argument, inquiry);
  return { type: "Word", text, pos, end, value: `${name}=${values.length === 1 ? values[0] : blur(values)}` };
}
