import { matchAt } from "../text/match-at.ts";
import { grouped, matches } from "./change.ts";
import { anyOf, type Language } from "./languages.ts";
import { bracketEnds, compact, type Source, sliced } from "./source.ts";

export interface Assertion {
  readonly at: number;
  readonly code: string;
  readonly strength: number;
  /** How far a number may be off. */
  readonly tolerance: number;
}

/** A loose assertion passes for a range of values, a vague one for almost any, and an empty one for all. */
export const Strength = { empty: 0, vague: 1, loose: 2, exact: 3 } as const;

const maxLength = 400;
const literal = /^(?:-?[\d.]+|"[^"]*"|true|false|True|False|null|nil|None|undefined|\[\]|\{\})$/;
const alwaysTrue =
  /(?:\|\| ?|\bor )(?:true|True|1)\b|\b(?:true ?\|\||True or\b)|\bif \(?false\b|&& false\b|^t\.pass\(|^assert \([^\n]*, "_*"\)$/;
const plainComparison =
  /^(?:(?:assert|require|t)[_.]?(?:eq|ok|is|[tT]rue|That|\w{0,10}[eE]quals?)\b|assert(?:!|\(| )|expect ?\(|if )/;
const vague = anyOf(
  /\.(?:toBeDefined|toBeTruthy|toBeInstanceOf|toBeTypeOf|isNotNull|NotNil|NotEmpty|NotZero|NotPanics|is_ok|is_some)\(/,
  /\.not\.to(?:BeNull|BeUndefined|BeNaN|Throw)\(|\.to(?:Be)?Greater\w*\((?:0|-1)\)|Equal\(expect\.any|\.to\.(?:exist|be\.ok)/,
  /^assert(?:IsNotNone|NotNull|IsInstance|_not_nil|_kind_of|DoesNotThrow)\b|^refute_nil|^assert\.(?:notS|notE|doesNotT)/,
  /\bis not None$|\bisinstance\(|\(typeof |(?:not_to|to_not) be_nil|\bto be_(?:truthy|an?\b)|>=? ?0\b|!==? ?(?:null|undefined)/,
  /^(?:assert(?:\.ok|True)?|t\.(?:ok|truthy))[( ][\w.]+\)?;?$|^assert_ne!|^assertNotEquals?\(/,
  /^(?:assertR|r)aises\((?:Base)?Exception\)|\.not\.to(?:Be|Equal)\(|\bnot_to eq\b|^assert [^\n]* != |\.NotEqual\(/,
  /^assert!\(![^\n]*\.is_empty\(\)|^assertFalse\([^\n]*\.isEmpty\(\)|\.isNotEmpty\(|^(?:refute|assert_not)_empty|(?:not_to|to_not) be_empty/,
);
const loose = anyOf(
  /\.to(?:BeCloseTo|BeGreater\w+|BeLess\w+|MatchObject|Contain|HaveProperty)\(|\.to(?:Throw|HaveBeenCalled)\(\)/,
  /^assert(?:AlmostEqual|Greater|Less|_in_delta|_operator)|\bapprox\(|\.(?:InDelta|InEpsilon|Greater\w*|Less\w*)\(|\bbe(?:_within| [<>])/,
  /^(?:assert\b|if )[^\n]* (?:[<>]=? |in (?:[([{]|range\())|^(?:assert|expect)[^\n]* (?:\|\||or) /,
);

export function assertionsOf(body: Source, language: Language): Assertion[] {
  const found = [...body.bare.matchAll(language.assertion)];
  if (found.length === 0) return [];
  const brackets = bracketEnds(body.bare);
  const values = localValues(body);
  return found
    .filter(
      ({ index }) => !/\b(?:def|function|func|fn|void|import) $/.test(body.bare.slice(Math.max(0, index - 10), index)),
    )
    .map(({ index }) => {
      const statement = sliced(body, conditionStart(body.bare, index), statementEnd(body.bare, index, brackets));
      return {
        at: index,
        code: compact(statement.code),
        strength: strengthOf(statement, values),
        tolerance: toleranceOf(statement),
      };
    });
}

/** In `if got != want { t.Error(...) }` the condition is what is asserted. */
function conditionStart(bare: string, at: number): number {
  if (!/^(?:\w+\.(?:Error|Fatal|Fail)|throw|panic)/.test(bare.slice(at, at + 12))) return at;
  return at - (/\bif [^\n]*\{\s*$/.exec(bare.slice(Math.max(0, at - 160), at))?.[0].length ?? 0);
}

function statementEnd(bare: string, from: number, brackets: ReadonlyMap<number, number>): number {
  const limit = Math.min(bare.length, from + maxLength);
  let at = from;
  while (at < limit && !matchAt(/[;)\]}]|\n(?![ \t]{0,40}\.)/y, bare, at)) at = brackets.get(at) ?? at + 1;
  return Math.min(at, limit);
}

/** The variables that are set once and used once, so that `expected = total(cart)` hides nothing. */
function localValues({ code, bare }: Source): Map<string, string> {
  const uses = grouped(matches(/\w+/g, bare), (word) => word);
  const assignments = [...code.matchAll(/\b(\w+) :?= ([^\n;]{1,200})/g)];
  return new Map(
    assignments.flatMap(([, name = "", value = ""]) => (uses.get(name)?.length === 2 ? [[name, compact(value)]] : [])),
  );
}

function toleranceOf({ bare }: Source): number {
  const [, digits] = /(?:\.toBeCloseTo\([^(),]*, ?|\bplaces=)(-?\d+)/.exec(bare) ?? [];
  if (digits) return 10 ** -Number(digits);
  const [, margin = 0] =
    /(?:\b(?:abs|rel|delta|epsilon) ?= ?|be_within\(|^(?:assertEquals\([\d.]+, |\w+\.InDelta\().*, (?=[\d.e-]+\)$))([\d.e-]+)/.exec(
      bare,
    ) ?? [];
  return Number(margin);
}

function strengthOf(statement: Source, values: ReadonlyMap<string, string>): number {
  const bare = statement.bare.trim();
  if (alwaysTrue.test(bare) || comparesNothing(bare, operandsOf(statement), values)) return Strength.empty;
  if (bare.search(vague) >= 0) return Strength.vague;
  return bare.search(loose) >= 0 ? Strength.loose : Strength.exact;
}

/** A value is compared with itself, a constant with a constant, or an `expect` has no matcher. */
function comparesNothing(bare: string, operands: readonly string[], values: ReadonlyMap<string, string>): boolean {
  if (!plainComparison.test(bare) || operands.length === 0) return false;
  if (operands.length === 1 && /^expect\([^()]*(?:\([^()]*\)[^()]*)?\)(?:\.to[A-Z]\w*)?$/.test(bare)) return true;
  const resolved = operands.map((operand) => values.get(operand) ?? operand);
  if (resolved.every((operand) => literal.test(operand))) return !/^false$/i.test(resolved[0] ?? "");
  const repeats = (at: number): boolean =>
    [operands[at], resolved[at]].some(
      (side) => side !== undefined && (side === operands[at + 1] || side === resolved[at + 1]),
    );
  // JUnit 4 puts a message first.
  return repeats(0) || (operands[0]?.startsWith('"') === true && repeats(1));
}

/** What an assertion compares: the arguments of its calls, or the sides of its comparison. */
function operandsOf({ code, bare }: Source): string[] {
  const keyword = /^(?:assert\w*|if) /.exec(bare)?.[0].length;
  const operands: string[] = [];
  let depth = keyword ? 1 : 0;
  let start = keyword ?? 0;
  for (const { 0: sign, index } of `${bare})`.matchAll(/ \{\s*\n|[()[\]{},]|[=!]==?/g)) {
    if ("([{".includes(sign)) {
      if (depth++ === 0) start = index + 1;
      continue;
    }
    if (depth === 1) {
      operands.push(compact(code.slice(start, index)));
      start = index + sign.length;
    }
    if (sign.endsWith("\n") && depth === 1) break;
    depth += Number(sign.endsWith("\n")) - Number(")]}".includes(sign));
  }
  return operands.filter((operand) => operand !== "" && operand !== "t");
}
