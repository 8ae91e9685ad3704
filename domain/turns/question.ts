import { findBlocks } from "../replies/fenced-block.ts";

// Japanese may end a question with its particle and a full stop.
const questionMark = /[?؟](?=$|[\s"'”’»)\]*_])|？|(?<=(?:です|ます|ょう)か)。/;
/** Elsewhere in a sentence, such words are more likely a label or a message that the agent is reporting on. */
const opening = "(?<=^|[.,!;—–*-] ?|\\b(?:you|so|then|and|but) )";
const requests = [
  `${opening}please (?:confirm|choose|pick|select|provide|specify|share|send|paste|clarify|decide|advise|approve|tell me)\\b`,
  `${opening}(?:reply with|send me|pick one|choose one|bitte|veuillez|por favor|пожалуйста)(?![a-z])`,
  "\\b(?:let me know|tell me) (?:which|what|whether|how|when|where|once)\\b",
  "\\b(?:need|needs|await|awaiting|wait for|waiting for|waiting on) your\\b",
  "\\bI need (?:you to|an? (?:decision|answer))\\b",
  "\\b(?:decision (?:is )?needed|your call(?=[.:!]|$)|up to you|say the word)\\b",
  "\\b(?:(?:should|shall) I|(?:do|would) you (?:want|like|prefer))\\b",
  "请(?:选择|确认|提供|告诉)|(?:教えて|選んで|指定して)ください",
];
const requestForInput = new RegExp(requests.join("|"), "i");
const startsAsQuestion = /(?:^|[.:] )(?:is|are|should|shall|do|does|did|can|could|would|will|which)\b[^.]*$/i;
const answered = /\? (?:yes|no)[.,][^?]*$/i;
const addressesUser = /\b(?:you|your|shall|should (?:I|we)|want me|let me know)\b/i;
/** A question that asks for a choice or for leave is not one that a writer goes on to answer. */
const asksForChoice = /\b(?:which|should|or|ok|okay|meant|supposed|intended|(?:can|may) I)\b[^.?]*\?/i;
const listItem = /^\s*(?:(?:[-*+]|\d+[.)]|[a-z]\))\s|\W*option \w\b)/i;
/** What may follow a question, such as a recommendation, and still leave it open. */
const maxAfterthought = 250;

/** The lines of prose: without code, quotations, addresses, tables and rules, whose question marks ask nothing. */
function proseLines(reply: string): string[] {
  const blocks = findBlocks(reply);
  const prose = [0, ...blocks.map(({ end }) => end)]
    .map((start, index) => reply.slice(start, blocks[index]?.start))
    .join("\n");
  return prose
    .split("\n")
    .map((line) => withoutQuotations(line.replace(/`[^`]*`|https?:\/\/\S+/g, "code").trim()))
    .filter((line) => !/^(?:\||[-*_\s]*$)/.test(line));
}

/** The mark that ends a quotation may also end the question that it stands in. */
function withoutQuotations(line: string): string {
  return line.replace(/(?<!\w)["“][^"“”]{1,200}["”]/g, (quotation, at: number) => {
    const endsQuestion = quotation.at(-2) === "?" && startsAsQuestion.test(line.slice(Math.max(0, at - 200), at));
    return endsQuestion ? "text?" : "text";
  });
}

function isForUser(line: string): boolean {
  return addressesUser.test(line) || asksForChoice.test(line) || requestForInput.test(line);
}

function asks(line: string): boolean {
  if (requestForInput.test(line)) return true;
  if (answered.test(line) && !addressesUser.test(line)) return false;
  const parts = line.split(questionMark);
  const after = parts.at(-1)?.replace(/\([^()]*\)/g, "") ?? "";
  // A question that the line goes on to answer is rhetorical, unless it is put to the user or is one of a list.
  return parts.length > 1 && (!/\p{L}/u.test(after) || isForUser(line) || listItem.test(line));
}

/**
 * Whether the reply ends by asking the user something, perhaps with choices or a few words after it.
 * In doubt it does: going on past a question is the worse mistake.
 */
export function endsWithQuestion(reply: string): boolean {
  const lines = proseLines(reply)
    .slice(-40)
    .map((line) => line.slice(-1000));
  const last = lines.findLastIndex(asks);
  const question = lines[last];
  if (question === undefined) return false;
  const after = lines.slice(last + 1).filter((line) => !listItem.test(line));
  const isOpen = after.length === 0 || isForUser(question) || /\b(?:you|your|answers?)\b/i.test(after.join(" "));
  return isOpen && after.join("").length <= maxAfterthought && !after.some((line) => line.startsWith("#"));
}

/** Whether the reply holds questions, their choices and a few words around them, and nothing else. */
export function isOnlyQuestion(reply: string): boolean {
  let hasQuestion = false;
  let isUnderQuestion = false;
  let hasHeading = false;
  let statements = 0;
  // Under a title, a request is more likely part of a plan than put to the user.
  const isQuestion = (line: string): boolean => asks(line) && (!hasHeading || questionMark.test(line));
  for (const line of proseLines(reply)) {
    if (/^#+ /.test(line)) [hasHeading, isUnderQuestion] = [hasHeading || !/question|clarif/i.test(line), false];
    else if (isQuestion(line.slice(-1000))) hasQuestion = isUnderQuestion = true;
    else if (listItem.test(line) && !isUnderQuestion) return false;
    else if (!listItem.test(line)) statements += line.length;
  }
  return hasQuestion && statements <= (hasHeading ? 0 : 300);
}
