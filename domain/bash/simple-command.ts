import type { Assignment, Command, CommandArgument, Word } from "unbash";
import { type Inquiry, unsupported } from "./inquiry.ts";
import { invoke, isExcused, setEnvironment } from "./invocation.ts";
import { mergeOutputs } from "./outputs.ts";
import { judgeRedirects } from "./redirects.ts";
import { anyText, blur } from "./unknowns.ts";
import { functionKey, positional } from "./variables.ts";
import { argumentLists, calculateWord, fieldsOf, textsOf } from "./words.ts";

export function judgeSimpleCommand(command: Command, input: string, inquiry: Inquiry): string {
  const assignments = command.prefix.filter((node) => node.type === "Assignment");
  const streams = judgeRedirects(command.redirects, input, inquiry);
  if (command.name === undefined) {
    for (const assignment of assignments) {
      inquiry.assign(assignment.name, assignedValues(assignment, inquiry));
      inquiry.variables.markCertain(assignment.name);
    }
    // `$(< file)` prints the file.
    return command.redirects.length > 0 ? anyText : "";
  }
  // `exec` redirects the commands after it too, whose input would no longer be the one they were judged on.
  if (command.name.value === "exec" && input !== anyText) inquiry.object(unsupported("`exec` in a pipeline"));
  const lists = argumentLists([command.name, ...command.args.map((arg) => asWord(arg, inquiry))], inquiry);
  const written = assignments.map(({ text }) => text);
  const prefixCoversVariables =
    written.length > 0 && lists.every((words) => isExcused([...written, ...words], inquiry));
  for (const assignment of assignments) {
    const values = assignedValues(assignment, inquiry);
    const onlySplitsInput = assignment.name === "IFS" && command.name.text === "read";
    if (prefixCoversVariables || onlySplitsInput) continue;
    for (const value of values) setEnvironment(`${assignment.name}=${value}`, inquiry);
  }
  if (prefixCoversVariables) return anyText;
  const separators = written.findLast((text) => text.startsWith("IFS="))?.slice("IFS=".length);
  const seen = separators === undefined ? streams : { input: splitBy(separators, streams.input) };
  const outputs = lists.map((words) => {
    if (!inquiry.variables.isCertain(functionKey(words[0] ?? ""))) {
      return invoke(words, seen, inquiry);
    }
    inquiry.variables.add(positional, [blur(words.slice(1))]);
    return anyText;
  });
  return streams.printsErrors ? anyText : mergeOutputs(outputs);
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
