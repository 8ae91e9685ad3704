import { lookUp, type Table } from "./program.ts";
import { anyText, blur, someName, someNumber } from "./unknowns.ts";

/** `$0`, `$1`, `$@` and so on share one entry. */
export const positional = "@";

/** Functions are tracked beside variables, under names that no variable can have. */
export function functionKey(name: string): string {
  return `${name}()`;
}

const maxValues = 16;
const maxValueLength = 2000;

const inherited: Table<string> = {
  "HOME PWD OLDPWD TMPDIR SHELL": `/${someName}`,
  "USER LOGNAME HOSTNAME OSTYPE VIRTUAL_ENV CONDA_PREFIX GOPATH GOROOT JAVA_HOME CARGO_HOME NVM_DIR": someName,
  "? # $ ! RANDOM SECONDS LINENO UID EUID PPID PIPESTATUS": someNumber,
  // The shell fills these with text from the script.
  "_ BASH_REMATCH BASH_COMMAND BASH_EXECUTION_STRING": anyText,
};

/**
 * Every value that each variable may have, whichever way the script runs. Values only accumulate, so a script is
 * judged again when a variable gains one after it was read, as happens in a loop.
 */
export class Variables {
  private readonly values = new Map<string, readonly string[]>();
  private readonly read = new Set<string>();
  /** Variables and functions that are sure to be set at this point, and the order in which they became so. */
  private certain = new Set<string>();
  private order: string[] = [];
  private passes = 0;
  private stale = true;

  /** False once a pass has shown nothing new. */
  startPass(): boolean {
    if (!this.stale) return false;
    this.stale = false;
    this.passes++;
    this.read.clear();
    this.forgetSince(0);
    return true;
  }

  /** Undefined for a variable that comes from the environment. */
  assignedValues(name: string): readonly string[] | undefined {
    this.read.add(name);
    const given = lookUp(inherited, name);
    const values = this.values.get(name);
    if (given !== undefined) return [given, ...(values ?? [])];
    return values === undefined || this.certain.has(name) ? values : [...values, ""];
  }

  valuesOf(name: string): readonly string[] {
    return this.assignedValues(name) ?? [anyText];
  }

  add(name: string, added: readonly string[]): void {
    const before = this.values.get(name) ?? [];
    const mark = before.length === 1 ? before[0] : undefined;
    if (mark !== undefined && blur([mark, ...added]) === mark) return;
    const values = [...new Set([...before, ...added])];
    if (values.length === before.length) return;
    // A value that still grows on a later pass would grow for ever.
    const tooMany =
      this.passes > 1 || values.length > maxValues || values.some(({ length }) => length > maxValueLength);
    this.values.set(name, tooMany ? [blur(values)] : values);
    if (this.read.has(name)) this.stale = true;
  }

  markCertain(name: string): void {
    if (this.certain.has(name)) return;
    this.certain.add(name);
    this.order.push(name);
  }

  isCertain(name: string): boolean {
    return this.certain.has(name);
  }

  /** For code that may not run, or runs in a subshell: what it sets is not certain afterwards. */
  perhaps<Result>(judge: () => Result): Result {
    const count = this.order.length;
    const result = judge();
    this.forgetSince(count);
    return result;
  }

  /** For another shell, which may see none of this one's variables and functions. */
  apart<Result>(judge: () => Result): Result {
    const { certain, order } = this;
    this.certain = new Set();
    this.order = [];
    const result = judge();
    this.certain = certain;
    this.order = order;
    return result;
  }

  private forgetSince(count: number): void {
    for (const name of this.order.splice(count)) this.certain.delete(name);
  }
}
