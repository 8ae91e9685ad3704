import { lazily } from "../lazily.ts";
import { splitQuestions } from "../questions/questions.ts";
import { findBlocks } from "../replies/fenced-block.ts";
import { requestsInput } from "./requests.ts";

const questionMark = lazily(
  () =>
    new RegExp(
      [
        /[?؟]!?(?=$|[\s"'”’»)\]*_]|[^\p{ASCII}\p{Script=Latin}])|[？՞፧⁇⁈⁉\u037E]/u,
        // Greek asks with a semicolon. Japanese, Chinese, Korean and Thai may ask with a particle alone.
        /(?<=\p{Script=Greek}{2});|(?<=(?:です|ます|ません|ょう)か|[吗嗎]|까요)(?:[。.]|$)|(?:ไหม|หรือไม่)(?:ครับ|คะ)?(?= |$)/u,
      ]
        .map(({ source }) => source)
        .join("|"),
      "u",
    ),
);
const startsAsQuestion = /(?:^|[.:] )(?:is|are|should|shall|do|does|did|can|could|would|will|which)\b[^.]*$/i;
const addressesUser = /\b(?:you|your|shall|should (?:I|we)|want me|let me know)\b/i;
/** A question that asks for a choice or for leave is not one that a writer goes on to answer. */
const asksForChoice = /\b(?:which|should|or|ok|okay|meant|supposed|intended|(?:can|may) I)\b/i;
/** These ask for an explanation, think aloud, or are a label in bold. */
const soundsRhetorical =
  /^\W*(?:(?:so|but|and) )?(?:why|how come|what (?:was|went|changed|caused|happened)|the (?:cause|result|fix)|hmm+|wait|warum|wieso|pourquoi|por qu[eéê]|perché|почему|为什么|なぜ)(?![a-z])|^\*\*\w+(?: \w+)?$/i;
const startsAsAnswer = /^[\s*_]*(?:yes|no|nope|not really|ja|nein|oui|non|sí|sim|não|да|нет)[.,:!]/i;
const admitsNotKnowing = /\bI (?:can(?:no|')t|could(?: no|n')t|do(?: no|n')t know)|\b(?:not sure|unclear)\b/i;
const listItem = /^\s*(?:(?:[-*+]|\d+[.)]|[a-z]\))\s|\W*option \w\b)/i;
/** What may follow a question's paragraph, such as a recommendation, and still leave it open. */
const maxAfterthought = 600;
const maxLineLength = 4000;

/** The lines of prose, blank ones too: without code, quotations, addresses, tables and rules, whose question marks ask nothing. */
function proseLines(reply: string): string[] {
  const blocks = findBlocks(reply);
  const prose = [0, ...blocks.map(({ end }) => end)]
    .map((start, index) => reply.slice(start, blocks[index]?.start))
    .join("\n");
  return prose
    .split("\n")
    .map((line) => line.slice(-maxLineLength).replace(/`[^`]*`|\[[^[\]]*\]\([^()]*\)|https?:\/\/\S*[^\s?]/g, "code"))
    .map((line) => withoutQuotations(line.trim()))
    .map((line) => (/^(?:\||[-*_\s]*$)/.test(line) ? "" : line));
}

/** The mark that ends a quotation may also end the question that it stands in. */
function withoutQuotations(line: string): string {
  return line.replace(/(?<!\w)["“][^"“”]{1,200}["”]/g, (quotation, at: number) => {
    const endsQuestion = quotation.at(-2) === "?" && startsAsQuestion.test(line.slice(Math.max(0, at - 200), at));
    return endsQuestion ? "text?" : "text";
  });
}

function isForUser(line: string): boolean {
  return addressesUser.test(line) || asksForChoice.test(line) || requestsInput(line);
}

/** A question counts unless there is a sign that its writer goes on to answer it, here or in the `next` line. */
function asks(line: string, next = ""): boolean {
  if (requestsInput(line)) return true;
  const parts = line.split(questionMark());
  return parts.slice(1).some((following, index) => {
    const question = parts[index]?.split(/[.!] /).at(-1) ?? "";
    const answer = /\p{L}/u.test(following) || listItem.test(next) ? following : next;
    if (!/\p{L}/u.test(answer) || addressesUser.test(question)) return true;
    if (startsAsAnswer.test(answer)) return false;
    return (
      !soundsRhetorical.test(question) ||
      asksForChoice.test(question) ||
      addressesUser.test(answer) ||
      admitsNotKnowing.test(answer)
    );
  });
}

/**
 * Whether the reply ends by asking the user something, perhaps with choices or a few words after it.
 * In doubt it does: going on past a question is the worse mistake.
 */
export function endsWithQuestion(reply: string): boolean {
  if (splitQuestions(reply).questions.length > 0) return true;
  const lines = proseLines(reply).join("\n").trimEnd().split("\n").slice(-80);
  const last = lines.findLastIndex((line, index) => asks(line, lines[index + 1]));
  const question = lines[last];
  if (question === undefined) return false;
  const after = lines.slice(last + 1).filter((line) => line !== "" && !listItem.test(line));
  if (after.length === 0) return true;
  // A heading or a quotation that has text under it is being answered.
  if (/^[#>]/.test(question) && !addressesUser.test(question)) return false;
  if (!lines.includes("", last)) return true;
  const afterthought = after.join(" ");
  // A paragraph that ends at its question mark leaves the question open, in whatever language.
  const isOpen =
    isForUser(question) ||
    /\b(?:you|your|answers?)\b/i.test(afterthought) ||
    (/[?？؟][*_]*$/.test(question) && asks(question, afterthought));
  return isOpen && afterthought.length <= maxAfterthought && !after.some((line) => line.startsWith("#"));
}

/** Whether the reply holds questions, their choices and a few words around them, and nothing else. */
export function isOnlyQuestion(reply: string): boolean {
  let hasQuestion = splitQuestions(reply).questions.length > 0;
  let isUnderQuestion = false;
  let hasHeading = false;
  let statements = 0;
  // Under a title, a request is more likely part of a plan than put to the user.
  const isQuestion = (line: string): boolean => asks(line) && (!hasHeading || questionMark().test(line));
  for (const line of proseLines(reply).filter(Boolean)) {
    if (/^#+ /.test(line)) [hasHeading, isUnderQuestion] = [hasHeading || !/question|clarif/i.test(line), false];
    else if (isQuestion(line)) hasQuestion = isUnderQuestion = true;
    else if (listItem.test(line) && !isUnderQuestion) return false;
    else if (!listItem.test(line)) statements += line.length;
  }
  return hasQuestion && statements <= (hasHeading ? 0 : 300);
}
