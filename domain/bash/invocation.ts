import { parse } from "unbash";
import { calculate } from "./arithmetic.ts";
import { judgeExport } from "./environment.ts";
import type { Inquiry } from "./inquiry.ts";
import { outputOf } from "./outputs/catalog.ts";
import type { Call, Objection } from "./program.ts";
import { asksAboutItself, findProgram, runsCommands } from "./programs/catalog.ts";
import type { Streams } from "./redirects.ts";
import { anyText, blur, isKnown, mergeOutputs, quoted, repeated, someName, someNames } from "./unknowns.ts";
import { judgeProgram, notReadOnly } from "./usage.ts";
import { functionKey, positional } from "./variables.ts";

const systemFolder = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/;

/** Judges one expanded command, and returns what is known of its output. */
export function invoke(words: readonly string[], streams: Streams, inquiry: Inquiry): string {
  const [path, ...args] = words;
  if (path === undefined) return "";
  const cost = words.reduce((sum, word) => sum + word.length + 1, 0);
  return inquiry.descend(cost, () => {
    const name = path.replace(systemFolder, "");
    if (asksAboutItself(name, args) || isExcused(words, inquiry)) return anyText;
    const nestedOutputs: string[] = [];
    inquiry.object(judgeCall(callOf(name, args, streams, inquiry, nestedOutputs)));
    return outputOf({ name, args, input: streams.input, nested: mergeOutputs(nestedOutputs) });
  });
}

export function isExcused(words: readonly string[], inquiry: Inquiry): boolean {
  return hasAllowedPrefix(words, inquiry) || inquiry.excuses(words);
}

/**
 * A wrapper's further arguments can be another command, so its prefix counts only when it ends in a script for a
 * shell to run, or spells the whole command out.
 */
function hasAllowedPrefix(words: readonly string[], { allowedPrefixes }: Inquiry): boolean {
  return allowedPrefixes.some((prefix) => {
    if (!prefix.every((word, at) => word === words[at])) return false;
    const [path = "", ...args] = prefix.filter((word) => !/^\w+=/.test(word));
    const name = path.replace(systemFolder, "");
    const namesScript = /^(bash|sh|dash)$/.test(name) && /^[^-+]/.test(args[0] ?? "");
    return path !== "" && (prefix.length === words.length || namesScript || !runsCommands(name));
  });
}

function judgeCall(call: Call): Objection {
  const { name, args } = call;
  if (!isKnown(name)) return `the name of the command ${quoted(name, ...args)} is only known at run time`;
  const program = findProgram(name);
  return program === undefined ? notReadOnly(name) : judgeProgram(program, call);
}

function callOf(name: string, args: readonly string[], streams: Streams, inquiry: Inquiry, outputs: string[]): Call {
  return {
    name,
    args,
    input: streams.input,
    document: streams.document,
    run: (words) => {
      outputs.push(repeated(invoke(words, { input: streams.input }, inquiry)));
    },
    runScript: (source, scriptArgs = []) => {
      outputs.push(judgeSource(name, source, scriptArgs, inquiry));
    },
    assign: (variable, values) => inquiry.assign(variable, values),
    setEnvironment: (assignment) => setEnvironment(assignment, inquiry),
    calculate: (expression) => calculate(expression, inquiry),
    isFunction: (each) => inquiry.variables.assignedValues(functionKey(each)) !== undefined,
  };
}

/** Takes `NAME=value`. */
export function setEnvironment(assignment: string, inquiry: Inquiry): void {
  const equals = assignment.indexOf("=");
  const name = equals < 0 ? assignment : assignment.slice(0, equals);
  const value = equals < 0 ? anyText : assignment.slice(equals + 1);
  inquiry.object(judgeExport(name, value));
  if (equals >= 0) inquiry.assign(name, [value]);
}

function judgeSource(runner: string, source: string, args: readonly string[], inquiry: Inquiry): string {
  if (source.includes(anyText) || source.includes(someNames)) {
    inquiry.object(`the script given to ${quoted(runner)} is only known at run time`);
  }
  return inquiry.descend(source.length, () => {
    inquiry.variables.add(positional, [blur([someName, ...args])]);
    return inquiry.variables.apart(() => inquiry.judgeScript(parse(source), anyText));
  });
}
