const questionEnd = /[?？؟][\s"'”’»」)\]*_`]*(?:\([^()]*\)[\s.]*)?$/u;
const requestForInput =
  /^[\s*_]*(?:please (?:confirm|choose|pick|provide|clarify|tell me|let me know (?!if))|(?:let me know|tell me) (?:which|what|whether|how))/i;
const listItem = /^\s*(?:[-*+]|\d+[.)]|[a-z]\))\s/i;
/** An afterthought, such as "Let me know.", still leaves the question open. */
const maxAfterthought = 80;

function asks(line: string): boolean {
  const tail = line.slice(-500);
  const sentences = tail.split(/(?<=[.!?？。])\s+/);
  const last = sentences.at(-1) ?? "";
  if (questionEnd.test(tail) || requestForInput.test(last)) return true;
  return last.length < maxAfterthought && questionEnd.test(sentences.at(-2) ?? "") && /\b(?:you|me|I)\b/.test(last);
}

function linesOf(text: string): string[] {
  return text.split("\n").filter((line) => line.trim() !== "");
}

/** Whether the reply ends by asking the user something, perhaps with a list of choices. */
export function endsWithQuestion(reply: string): boolean {
  const lines = linesOf(reply.slice(-4000));
  const lastProse = lines.findLast((line) => !listItem.test(line)) ?? "";
  return asks(lines.at(-1) ?? "") || asks(lastProse);
}

/** Whether the reply holds questions, their choices and a few words around them, and nothing else. */
export function isOnlyQuestion(reply: string): boolean {
  let hasQuestion = false;
  let isUnderQuestion = false;
  let hasHeading = false;
  let statements = 0;
  for (const line of linesOf(reply)) {
    if (asks(line)) hasQuestion = isUnderQuestion = true;
    else if (listItem.test(line) && !isUnderQuestion) return false;
    else if (/^#+ /.test(line)) [hasHeading, isUnderQuestion] = [hasHeading || !/question|clarif/i.test(line), false];
    else if (!listItem.test(line)) statements += line.length;
  }
  return hasQuestion && statements <= (hasHeading ? 0 : 300);
}
