import { lazily } from "../lazily.ts";

export interface WrittenStep {
  /** Its title, without a box or a mark that says it is done. */
  readonly text: string;
  readonly isTicked: boolean;
  readonly check?: string;
  /** Where it starts in the plan, from 0. */
  readonly line: number;
}

/** How a title is numbered: "Task 2", "2.1", "Stage B", "T004", "第二步", "2단계". */
export interface Ordinal {
  /** In lower case. Empty for a bare number. */
  readonly word: string;
  readonly number: string;
  /** Whether punctuation follows the number, or nothing does. */
  readonly isSetOff: boolean;
  /** The title without its ordinal. */
  readonly rest: string;
}

const digits = "\\d{1,4}(?:[a-z]?[.-]\\d{1,3}){0,3}[a-zA-Z]?";
const hanDigits = "[一二三四五六七八九十零]{1,3}";
const wordEnd = "(?![\\p{Script=Latin}\\p{Script=Cyrillic}\\p{N}])";
const ordinalForms = lazily(() =>
  [
    `第 ?(?<number>${digits}|${hanDigits}) ?(?<word>阶段|階段|段階|部分|\\p{L})`,
    `(?<number>${digits}) ?(?<word>단계|주차|일차|週目|日目|этап|шаг)`,
    `(?!\\d{4}-\\d\\d)(?<number>${digits}|${hanDigits}(?=、)|[A-Z](?=[.)] )|[IVX]{2,4}(?=[.)] ))(?:\\uFE0F?\\u20E3|(?=[.):、．：*]|\\s|$))`,
    `(?:[Ss]ub-?)?(?<word>\\p{L}{1,20})(?: [Pp]ackage| [Gg]roup| [Ii]tem)?[ -]?#?(?<number>${digits}|${hanDigits}(?!\\p{L}))${wordEnd}`,
    `(?<word>[A-Z]{2,8}(?:-[A-Z]{2,8}){0,3})-(?<number>${digits}|[A-Z](?= ?[:—–]))${wordEnd}`,
    `(?<word>\\p{L}{2,20})(?: [Pp]ackage| [Gg]roup| [Ii]tem)? (?<number>(?:[IVX]{1,4}|[A-Z](?:\\.?\\d{1,2})?|One|Two|Three|Four|Five|Six|Seven|Eight|Nine|Ten))(?=\\**(?: ?[:.)(：—–]| -|$))`,
  ].map((form) => new RegExp(`^[^\\p{L}\\p{N}\`]{0,12}${form}[\\s*_:.)\\]、．：—–-]*`, "u")),
);

export function ordinalOf(title: string): Ordinal | undefined {
  for (const form of ordinalForms()) {
    const match = form.exec(title);
    if (!match) continue;
    const { word = "", number = "" } = match.groups ?? {};
    const rest = title.slice(match[0].length);
    const isSetOff = rest === "" || /[:.)：、—–-]/.test(match[0].slice(-5));
    return { word: word.toLowerCase(), number, isSetOff, rest };
  }
  return undefined;
}

/** What a step is known by from one version of the plan to the next: its words, without its number. */
export function stepIdentity(step: string): string {
  const ordinal = ordinalOf(step);
  // In "Python 3 support" the number is part of what the step says.
  const isLabel = ordinal && (ordinal.word === "" || ordinal.isSetOff || /^t\d/i.test(step));
  return (isLabel && wordsOf(ordinal.rest)) || wordsOf(step) || step;
}

export function wordsOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+|\uFE0F/gu, " ")
    .trim();
}
