import { lazily } from "../lazily.ts";
import { findBlocks } from "../replies/fenced-block.ts";
import { linesWithin, splitLines } from "./plan-lines.ts";
import { withoutBlankEnds } from "./presented.ts";

const heading = /^\uFEFF?#{1,6} /;
const item = lazily(() => /^\s*(?:[-*+•] |\d+[.)、] ?\S|\|.*\||\W{0,3}\p{L}{1,12} ?\d+\W{0,2}[:：.] ?\S)/u);
const apology =
  /^\W*(?:sorry|apolog|unfortunately|I(?:['’]m| am) (?:sorry|afraid|unable|not able|blocked)|I (?:apologi[sz]e|can(?:no|['’])t|could(?: no|n['’])t|was(?:n['’]t| not) able|was unable|won['’]t|tried|don['’]t have)|it (?:looks|seems) (?:like|that|I)|leider|entschuldig|désolé|lo siento|desculp|извин|к сожалению|抱歉|对不起|申し訳|すみません|죄송)/iu;
const announcement =
  /^\W*(?:here(?:['’]s| is| are)|below is|sure|okay|ok\b|certainly|of course|great|got it|understood|now (?:I|let)|let me|I(?:['’]ve| have) (?:written|updated|drafted|merged|revised)|I(?:['’]ll| will) (?:now )?(?:write|draft|present)|hier ist|voici|aquí|aqui está|вот|以下|好的|다음은)/iu;
const signOff =
  /^\W{0,3}(?:(?:please )?let me know|(?:would|do) you (?:like|want)|shall I|should I|want me to|if you(?:['’]d| would)? (?:like|want)|feel free|(?:I )?hope this|does this|how does (?:this|that)|ready (?:to \w+[^.]*\?|when you)|I(?:['’]m| am) ready|once you approve|just say|(?:you can )?(?:run|use) `?\/planit|soll ich|sag (?:mir )?bescheid|voulez-vous|souhaitez-vous|dites-moi|quieres que|avísame|дайте знать|如果?(?:你|您)?需要|请(?:告诉我|确认)|需要我|よろしければ|ご確認)/iu;

/** The plan in a reply that has no tags, without the remarks around it. Undefined if the reply is only remarks. */
export function planWithin(reply: string): string | undefined {
  const lines = splitLines(fencedPlan(reply) ?? reply);
  const texts = lines.map((line) => line.replace(/\n$/, ""));
  const isCode = linesWithin(texts, findBlocks(texts.join("\n")));
  const firstOf = (pattern: RegExp): number => texts.findIndex((text, at) => !isCode[at] && pattern.test(text));
  const [firstHeading, firstItem] = [firstOf(heading), firstOf(item())];
  // An apology may list what the user could do instead. It has no heading, and announces no plan.
  const opening = texts.slice(0, Math.max(firstItem, 0)).join("\n");
  const isExcuse = apology.test(opening) && !/\b(?:here(?:['’]s| is)|below)\b|\bplan:\s*$/i.test(opening.slice(-300));
  if (firstHeading < 0 && (firstItem < 0 || isExcuse)) return undefined;

  const start = planStart(texts, firstHeading, firstItem);
  const end = planEnd(texts, isCode);
  return start === 0 && end === lines.length ? lines.join("") : withoutBlankEnds(lines.slice(start, end));
}

/** The text of a fence that holds the plan, where no heading or item stands outside it. */
function fencedPlan(reply: string): string | undefined {
  const blocks = findBlocks(reply);
  const [first] = blocks;
  const last = blocks.at(-1);
  if (!first || !last?.isClosed || !/^(?:markdown|md|text|)$/.test(first.tag)) return undefined;
  const isStructure = (line: string): boolean => heading.test(line) || item().test(line);
  if (splitLines(reply.slice(0, first.start)).some(isStructure) || !splitLines(first.body).some(isStructure))
    return undefined;
  if (splitLines(reply.slice(last.end)).some((line) => heading.test(line))) return undefined;
  // Up to the last fence, since a bare fence inside the plan looks like the end of this one.
  return reply.slice(first.bodyStart, last.bodyStart + last.body.length).trimEnd();
}

/** All that comes before a title is a remark. Before any other part, only what sounds like one is. */
function planStart(texts: readonly string[], firstHeading: number, firstItem: number): number {
  const frontMatter = texts.findIndex(
    (text, at) => text.trim() === "---" && /^[\w-]+:(?:\s|$)/.test(texts[at + 1] ?? ""),
  );
  const first = Math.min(...[frontMatter, firstHeading, firstItem].filter((at) => at >= 0));
  const title = texts[firstHeading]?.startsWith("# ") ? firstHeading : -1;
  const isRemark = (text = ""): boolean => announcement.test(text) || apology.test(text);
  if (texts[0]?.startsWith("<!--")) return 0;
  if (first === frontMatter || first === title) return first;
  if (title >= 0 && isRemark(texts[0])) return title;
  const start = texts.findIndex((text, at) => at >= first || !(isBlankOrRule(text) || isRemark(text)));
  return Math.max(start, 0);
}

/** Closing paragraphs that speak to the user are left off, unless they are all that their section holds. */
function planEnd(texts: readonly string[], isCode: readonly boolean[]): number {
  const lastTextBefore = (line: number): number => {
    let at = line - 1;
    while (at >= 0 && isBlankOrRule(texts[at] ?? "")) at--;
    return at;
  };
  let end = texts.length;
  for (let last = lastTextBefore(end); last > 0; last = lastTextBefore(end)) {
    const text = texts[last] ?? "";
    const above = lastTextBefore(last);
    const isOwnParagraph =
      above >= 0 && above < last - 1 && !isCode[last] && !item().test(text) && /^[^\s#]/.test(text);
    const isSignOff = text.split(/(?<=[.!。]) ?(?=\p{Lu}|\p{Lo})/u, 3).some((sentence) => signOff.test(sentence));
    if (!isOwnParagraph || !isSignOff || heading.test(texts[above] ?? "")) break;
    end = above + 1;
  }
  return end;
}

function isBlankOrRule(text: string): boolean {
  return /^(?:-{3,}|\*{3,})?$/.test(text.trim());
}
