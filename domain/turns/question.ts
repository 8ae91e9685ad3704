import { findBlocks } from "../replies/fenced-block.ts";

const questionMark = /[?؟](?=$|[\s"'”’»)\]*_])|？/;
const requestForInput =
  /\bplease (?:confirm|choose|pick|provide|clarify|decide|advise|tell me)\b|\b(?:let me know|tell me) (?:which|what|whether|how|when)\b|\b(?:need|needs|await|awaiting|wait for|waiting for) your\b/i;
const addressesUser = /\b(?:you|your|shall|should (?:I|we)|want me|let me know)\b/i;
const listItem = /^\s*(?:(?:[-*+]|\d+[.)]|[a-z]\))\s|\W*option \w\b)/i;
/** What may follow a question, such as a recommendation, and still leave it open. */
const maxAfterthought = 250;

/** The lines of prose: without code, addresses, tables and rules, whose question marks ask nothing. */
function proseLines(reply: string): string[] {
  const blocks = findBlocks(reply);
  const prose = [0, ...blocks.map(({ end }) => end)]
    .map((start, index) => reply.slice(start, blocks[index]?.start))
    .join("\n");
  return prose
    .split("\n")
    .map((line) => line.replace(/`[^`]*`|https?:\/\/\S+/g, "code").trim())
    .filter((line) => !/^(?:\||[-*_\s]*$)/.test(line));
}

function asks(line: string): boolean {
  if (requestForInput.test(line)) return true;
  const parts = line.split(questionMark);
  const after = parts.at(-1)?.replace(/\([^()]*\)/g, "") ?? "";
  // A question that the line goes on to answer is rhetorical, unless it is put to the user or is one of a list.
  return parts.length > 1 && (!/\p{L}/u.test(after) || addressesUser.test(line) || listItem.test(line));
}

/** Whether the reply ends by asking the user something, perhaps with choices or a few words after it. */
export function endsWithQuestion(reply: string): boolean {
  const lines = proseLines(reply)
    .slice(-40)
    .map((line) => line.slice(-1000));
  const last = lines.findLastIndex(asks);
  const after = lines.slice(last + 1).filter((line) => !listItem.test(line));
  const isOpen =
    after.length === 0 || addressesUser.test(lines[last] ?? "") || /\b(?:you|your|answers?)\b/i.test(after.join(" "));
  return last >= 0 && isOpen && after.join("").length <= maxAfterthought && !after.some((line) => line.startsWith("#"));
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
