import type {
  AndOr,
  Assignment,
  Case,
  CompoundList,
  ParsedScript,
  PipelineNode,
  Redirected,
  Redirection,
  Command as SimpleCommand,
  Statement,
  TestExpression,
  Word,
} from "unbash";
import { resolvePath } from "../paths.ts";
import { anyText, fieldBreak, isKnown } from "../unknowns.ts";
import { append, type Command, commandOf, overwrite, readArguments, type Shell } from "./command.ts";
import { type Context, fieldsOf, textOf } from "./expand.ts";
import { printedBy } from "./printed.ts";

type Node = PipelineNode | AndOr | Statement | CompoundList;

/** In characters. It bounds the time that loops, functions and nested scripts can multiply a script to. */
const maxWork = 5_000_000;
const costOfNode = 20;

/** A copy for a subshell or a function, with these as its positional parameters if they are given. */
export function subshell({ cwd, variables, functions }: Shell, args?: readonly string[]): Shell {
  const shell = { cwd, variables: new Map(variables), functions };
  if (args) setParameters(shell, args);
  return shell;
}

function setParameters({ variables }: Shell, args: readonly string[]): void {
  for (let at = 1; at <= 9; at++) variables.set(`${at}`, args[at - 1] ?? "");
  variables.set("@", args.join(fieldBreak)).set("*", args.join(" "));
}

/**
 * Lists the commands that a script would run, with the likeliest value of each word. The read-only policy asks what a
 * word could be at worst; a rule that lets unknown programs run needs the paths and the folder as they are written.
 */
export class Tracer {
  private commands: Command[] = [];
  private work = 0;
  private readonly calling = new Set<string>();

  trace(script: ParsedScript, shell: Shell, input = ""): Command[] {
    this.commands = [];
    this.sequence(script.commands, shell, input);
    return this.commands;
  }

  /** Throws once all that this tracer has been given comes to too much. */
  spend(work: number): void {
    this.work += work;
    if (this.work > maxWork) throw new Error("the script expands to too much to check");
  }

  private sequence(nodes: readonly (Node | undefined)[], shell: Shell, input: string): string {
    return nodes.flatMap((node) => (node && this.visit(node, shell, input)) || []).join("\n");
  }

  /** Gives what the node prints. Every branch counts as taken, except those of a `case` on a known word. */
  private visit(node: Node, shell: Shell, input: string): string {
    this.spend(costOfNode);
    switch (node.type) {
      case "Command":
      case "Redirected":
        return this.redirected(node, shell, input);
      case "Statement":
        return this.visit(node.command, shell, input);
      case "CompoundList":
      case "AndOr":
        return this.sequence(node.commands, shell, input);
      case "Pipeline":
        return node.commands.reduce((piped, each) => this.visit(each, { ...shell }, piped), input);
      case "Subshell":
        return this.visit(node.body, this.copy(shell), input);
      case "If":
        return this.sequence(
          [...[node, ...node.elif].flatMap((each) => [each.clause, each.then]), node.else],
          shell,
          input,
        );
      case "While":
        return this.sequence([node.clause, node.body], shell, input);
      case "For":
      case "Select":
        return this.fields(node.wordlist ?? [], shell, node.wordlist ? [] : [anyText])
          .map((value) => shell.variables.set(node.name.value, value) && this.visit(node.body, shell, input))
          .join("\n");
      case "Case":
        return this.sequence(this.branchesOf(node, shell), shell, input);
      case "Function":
        shell.functions.set(node.name.value, node.body);
        return "";
      case "TestCommand":
        this.fields(wordsOfTest(node.expression), shell);
        return "";
      case "ArithmeticCommand":
        return "";
      default:
        return this.visit(node.body, shell, input);
    }
  }

  private branchesOf({ word, items }: Case, shell: Shell): Node[] {
    const subject = textOf(word, this.context(shell));
    const mayMatch = ({ value }: Word): boolean => !isKnown(subject) || value === subject || /[*?[$]/.test(value);
    return items.filter(({ pattern }) => pattern.some(mayMatch)).map(({ body }) => body);
  }

  /** The files that it writes are listed after it, so that each has it as its `previous`. */
  private redirected(node: SimpleCommand | Redirected, shell: Shell, piped: string): string {
    const { cwd } = shell;
    const { input, writes } = this.redirect(node.redirects, shell, piped);
    const printed = node.type === "Command" ? this.simple(node, shell, input) : this.visit(node.command, shell, input);
    const previous = this.commands.at(-1);
    for (const words of writes) this.commands.push(commandOf(words, { input: "", cwd, shell, previous }));
    return printed;
  }

  private simple(node: SimpleCommand, shell: Shell, input: string): string {
    const words = this.fields(
      [node.name, ...node.args].flatMap((arg) => (arg?.type === "Word" ? arg : [])),
      shell,
    );
    for (const part of [...node.prefix, ...node.args]) if (part.type === "Assignment") this.assign(part, shell);
    if (words.length === 0) return "";
    const command = commandOf(words, { input, cwd: shell.cwd, shell, previous: this.commands.at(-1) });
    const body = this.calling.has(command.path) ? undefined : shell.functions.get(command.path);
    if (body) {
      this.calling.add(command.path);
      const printed = this.visit(body, this.copy(shell, command.args), input);
      this.calling.delete(command.path);
      return printed;
    }
    this.commands.push(command);
    applyBuiltIn(command);
    const printed = printedBy(command);
    this.spend(printed.length);
    return printed;
  }

  private assign({ name, value, append: adds }: Assignment, shell: Shell): void {
    const text =
      value.type === "Word" ? textOf(value, this.context(shell)) : this.fields(value.elements, shell).join(fieldBreak);
    const before = adds ? (shell.variables.get(name) ?? "") + (value.type === "Word" ? "" : fieldBreak) : "";
    this.spend(before.length + text.length);
    shell.variables.set(name, before + text);
  }

  /** Gives the standard input that the redirects leave, and each one to a file as the words of a command. */
  private redirect(
    redirects: readonly Redirection[],
    shell: Shell,
    piped: string,
  ): { input: string; writes: string[][] } {
    const writes: string[][] = [];
    let input = piped;
    for (const redirect of redirects) {
      const word = redirect.type === "HereDoc" ? redirect.body : redirect.target;
      const text = word ? textOf(word, this.context(shell)) : "";
      this.spend(text.length);
      if (redirect.type !== "Redirect" || word?.text.startsWith("<(")) input = text;
      else if (redirect.operator === "<") input = anyText;
      else if (/^&?>>$/.test(redirect.operator)) writes.push([append, text]);
      else if (!redirect.operator.endsWith("&") || !/^\d*-?$/.test(text)) writes.push([overwrite, text]);
    }
    return { input, writes };
  }

  private fields(words: readonly Word[], shell: Shell, more: readonly string[] = []): string[] {
    const fields = words.flatMap((word) => fieldsOf(word, this.context(shell)));
    for (const field of fields) this.spend(field.length + 1);
    return [...fields, ...more];
  }

  private copy(shell: Shell, args?: readonly string[]): Shell {
    this.spend(shell.variables.size);
    return subshell(shell, args);
  }

  private context(shell: Shell): Context {
    return {
      variables: shell.variables.set("PWD", shell.cwd),
      substitute: (script) => {
        // Each level of nesting is read again when it is parsed.
        this.spend(script ? script.end - script.pos : 0);
        return this.sequence(script?.commands ?? [], this.copy(shell), "");
      },
    };
  }
}

function applyBuiltIn({ name, args, input, shell }: Command): void {
  const { variables } = shell;
  if (name === "cd" || name === "pushd" || name === "popd") {
    const [folder = variables.get("HOME")] = name === "popd" ? ["-"] : readArguments(args).operands;
    const target = folder === "-" ? variables.get("OLDPWD") : folder;
    variables.set("OLDPWD", shell.cwd);
    shell.cwd = resolvePath(shell.cwd, target ?? anyText);
  } else if (name === "read") {
    const lines = (input || anyText).replaceAll("\n", fieldBreak);
    for (const variable of readArguments(args, "-d -p -n -t -u").operands) variables.set(variable, lines);
  } else if (name === "shift") {
    setParameters(shell, (variables.get("@") ?? anyText).split(fieldBreak).slice(1));
  }
}

function wordsOfTest(test: TestExpression): Word[] {
  if (test.type === "TestLogical") return test.operands.flatMap(wordsOfTest);
  if (test.type === "TestNot") return wordsOfTest(test.operand);
  if (test.type === "TestGroup") return wordsOfTest(test.expression);
  return test.type === "TestUnary" ? [test.operand] : [test.left, test.right];
}
