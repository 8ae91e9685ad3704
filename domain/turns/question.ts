import { findBlocks } from "../replies/fenced-block.ts";

// Japanese may end a question with its particle and a full stop.
const questionMark = /[?؟](?=$|[\s"'”’»)\]*_])|？|(?<=(?:です|ます|ょう)か)。/;
const requestsInEnglish = [
  "please (?:confirm|choose|pick|select|provide|specify|share|send|paste|clarify|decide|advise|approve|tell me)",
  "(?:let me know|tell me) (?:which|what|whether|how|when|where|once)",
  "(?:need|needs|await|awaiting|wait for|waiting for|waiting on) your",
  "I need (?:you to|an? (?:decision|answer))",
  "decision (?:is )?needed|your call|up to you|say the word",
  "(?<=^|[.:] )(?:reply with|send me|pick one|choose one)",
  "(?:should|shall) I|(?:do|would) you (?:want|like|prefer)",
];
const requestsOtherwise =
  /请(?:选择|确认|提供|告诉)|(?:教えて|選んで|指定して)ください|пожалуйста|por favor|veuillez|\bbitte\b/i;
const requestForInput = new RegExp(`\\b(?:${requestsInEnglish.join("|")})\\b|${requestsOtherwise.source}`, "i");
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
    .map((line) => line.replace(/`[^`]*`|(?<!\w)["“][^"“”]{1,200}["”]|https?:\/\/\S+/g, "code").trim())
    .filter((line) => !/^(?:\||[-*_\s]*$)/.test(line));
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
  for (const line of proseLines(reply)) {
    if (/^#+ /.test(line)) [hasHeading, isUnderQuestion] = [hasHeading || !/question|clarif/i.test(line), false];
    else if (asks(line.slice(-1000))) hasQuestion = isUnderQuestion = true;
    else if (listItem.test(line) && !isUnderQuestion) return false;
    else if (!listItem.test(line)) statements += line.length;
  }
  return hasQuestion && statements <= (hasHeading ? 0 : 300);
}
