import { type ParseErrorCode, parse, printParseErrorCode, visit } from "jsonc-parser";
import { isRefusal, type Refusal, refuse } from "../refusal.ts";
import type { Warn } from "./fields.ts";

const maxNesting = 32;
const options = { allowTrailingComma: true, allowEmptyContent: true };

/** Reads JSON with comments and trailing commas. A file with nothing in it has the value undefined. */
export function parseJsonc(text: string, warn: Warn): { readonly value: unknown } | Refusal {
  const openKeys: Set<string>[] = [];
  // Throwing is the only way to end a visit early.
  const stop = (problem: string, line: number, column: number): never => {
    throw refuse(`line ${line + 1}, column ${column + 1}: ${problem}`);
  };
  const enter = (_offset: number, _length: number, line: number, column: number): void => {
    if (openKeys.push(new Set()) > maxNesting) stop(`nested more than ${maxNesting} levels deep`, line, column);
  };
  const leave = (): void => void openKeys.pop();
  const noteKey = (key: string, _offset: number, _length: number, line: number): void => {
    if (openKeys.at(-1)?.has(key)) warn(`line ${line + 1}: "${key}" is set twice. The later value is used.`);
    openKeys.at(-1)?.add(key);
  };
  try {
    visit(
      text,
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onObjectProperty: noteKey,
        onError: (code, _offset, _length, line, column) => stop(describe(code), line, column),
      },
      options,
    );
  } catch (thrown) {
    if (isRefusal(thrown)) return thrown;
    throw thrown;
  }
  return { value: parse(text, [], options) };
}

function describe(code: ParseErrorCode): string {
  return printParseErrorCode(code)
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase();
}
