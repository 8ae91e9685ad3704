import type {
  AndOr,
  CompoundList,
  For,
  ParsedScript,
  PipelineNode,
  Statement,
  SyntaxNode,
  TestExpression,
  Word,
} from "unbash";
import { calculateWord, judgeArithmetic } from "./arithmetic.ts";
import { judgeAssignment } from "./environment.ts";
import { type Expandable, type Inquiry, unsupported } from "./inquiry.ts";
import type { Objection } from "./program.ts";
import { findProgram } from "./programs/catalog.ts";
import { judgeRedirects } from "./redirects.ts";
import { judgeSimpleCommand } from "./simple-command.ts";
import { anyText, mergeOutputs, quoted, repeated, someName } from "./unknowns.ts";
import { functionKey, positional, Variables } from "./variables.ts";
import { fieldsOf, textsOf } from "./words.ts";

const maxNesting = 64;
/** Characters of expanded commands. Bounds the time that variables and nested scripts can multiply a script to. */
const maxWork = 2_000_000;
const maxPasses = 6;
const tooIntricate = "the script expands to too much to check";

type Node = PipelineNode | AndOr | Statement | CompoundList;

/** Walks a syntax tree. The strictest verdict on any part is the verdict on the whole. */
export class ScriptJudge implements Inquiry {
  readonly variables = new Variables();
  private objection: Objection;
  private depth = 0;
  private work = 0;

  constructor(
    readonly allowedPrefixes: readonly (readonly string[])[],
    readonly excuses: (words: readonly string[]) => boolean = () => false,
  ) {}

  verdictOn(script: ParsedScript): Objection {
    for (let pass = 0; this.objection === undefined && this.variables.startPass(); pass++) {
      if (pass === maxPasses) return tooIntricate;
      this.judgeScript(script, anyText);
    }
    return this.objection;
  }

  object(objection: Objection): void {
    this.objection ??= objection;
  }

  descend(cost: number, judge: () => string): string {
    this.work += cost;
    if (this.work > maxWork) this.object(tooIntricate);
    if (this.depth >= maxNesting) this.object(`the script is nested more than ${maxNesting} levels deep`);
    if (this.objection !== undefined) return anyText;
    this.depth++;
    const output = judge();
    this.depth--;
    return output;
  }

  judgeScript(script: ParsedScript | undefined, input: string): string {
    const error = script === undefined ? "unreadable substitution" : script.errors?.[0]?.message;
    if (error !== undefined) this.object(`the script is not valid bash: ${quoted(error)}`);
    return this.variables.perhaps(() => this.sequence(script?.commands ?? [], input));
  }

  textsOf(word: Expandable): string[] {
    return textsOf(word, this);
  }

  assign(name: string, values: readonly string[]): void {
    if (name !== positional) this.object(judgeAssignment(name, values));
    this.variables.add(name, values);
  }

  private sequence(nodes: readonly Node[], input: string): string {
    return this.descend(1, () => mergeOutputs(nodes.map((node) => this.judge(node, input))));
  }

  private perhaps(nodes: readonly Node[], input: string): string {
    return this.variables.perhaps(() => mergeOutputs(nodes.map((node) => this.judge(node, input))));
  }

  private judge(node: Node, input: string): string {
    if (this.objection !== undefined) return anyText;
    switch (node.type) {
      case "Command":
        return judgeSimpleCommand(node, input, this);
      case "Statement":
        return node.background ? this.perhaps([node.command], input) : this.judge(node.command, input);
      case "CompoundList":
        return this.sequence(node.commands, input);
      case "Pipeline":
        return node.commands.reduce(
          (piped, command, at) => this.perhaps([command], node.operators[at - 1] === "|&" ? anyText : piped),
          input,
        );
      case "AndOr":
        return this.judgeAndOr(node, input);
      case "BraceGroup":
        return this.judge(node.body, input);
      case "Subshell":
        return this.perhaps([node.body], input);
      case "Redirected": {
        const streams = judgeRedirects(node.redirects, input, this);
        const output = this.perhaps([node.command], streams.input);
        return streams.printsErrors ? anyText : output;
      }
      case "If": {
        const branches = [node, ...node.elif].map(({ clause, then }) => this.perhaps([clause, then], input));
        return mergeOutputs([...branches, this.perhaps(node.else ? [node.else] : [], input)]);
      }
      case "While":
        return repeated(this.perhaps([node.clause, node.body], input));
      case "For":
        return this.judgeFor(node, input);
      case "ArithmeticFor":
        for (const expression of [node.initialize, node.test, node.update]) judgeArithmetic(expression, this);
        return repeated(this.perhaps([node.body], input));
      case "Case":
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) textsOf(word, this);
        return mergeOutputs(node.items.map(({ body }) => this.perhaps([body], input)));
      case "TestCommand":
        this.judgeTest(node.expression);
        return "";
      case "ArithmeticCommand":
        judgeArithmetic(node.expression, this);
        return "";
      case "Function":
        this.define(node.name.value, node.body);
        return "";
      default:
        this.object(unsupported((node as SyntaxNode).type.toLowerCase()));
        return anyText;
    }
  }

  /** Only the first command is sure to run. A later one can count on those before it up to the first `||`. */
  private judgeAndOr({ commands, operators }: AndOr, input: string): string {
    const firstOr = operators.indexOf("||");
    const chainLength = firstOr < 0 ? commands.length : firstOr + 1;
    return mergeOutputs([
      ...commands.slice(0, 1).map((command) => this.judge(command, input)),
      this.perhaps(commands.slice(1, chainLength), input),
      ...commands.slice(chainLength).map((command) => this.perhaps([command], input)),
    ]);
  }

  private judgeFor({ name, wordlist, body }: For, input: string): string {
    const values = wordlist?.flatMap((word) => fieldsOf(word, this).flat()) ?? this.variables.valuesOf(positional);
    this.assign(name.value, values.length > 0 ? values : [""]);
    return this.variables.perhaps(() => {
      this.variables.markCertain(name.value);
      return repeated(this.judge(body, input));
    });
  }

  /** The body is judged here, once. A name that is taken would let it call itself, or pass for a known program. */
  private define(name: string, body: Node): void {
    if (findProgram(name) !== undefined || this.variables.isCertain(functionKey(name)) || !/^[\w-]+$/.test(name)) {
      this.object(`the function ${quoted(name)} replaces another command`);
    }
    this.variables.add(positional, [someName]);
    this.perhaps([body], anyText);
    this.variables.add(functionKey(name), [anyText]);
    this.variables.markCertain(functionKey(name));
  }

  private judgeTest(root: TestExpression): void {
    const pending = [root];
    for (const test of pending) {
      if (test.type === "TestLogical") pending.push(...test.operands);
      else if (test.type === "TestNot") pending.push(test.operand);
      else if (test.type === "TestGroup") pending.push(test.expression);
      else if (test.type === "TestUnary") this.judgeOperands(test.operator, [test.operand]);
      else this.judgeOperands(test.operator, [test.left, test.right]);
    }
  }

  /** `[[ … ]]` evaluates the operands of a numeric comparison, and a subscript after `-v`, as arithmetic. */
  private judgeOperands(operator: string, operands: readonly Word[]): void {
    const judgeOperand = /^-(eq|ne|lt|le|gt|ge|v)$/.test(operator) ? calculateWord : textsOf;
    for (const word of operands) judgeOperand(word, this);
  }
}
