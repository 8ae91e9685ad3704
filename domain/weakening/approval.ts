import { fold } from "../text/plain-text.ts";
import { type Finding, fileName, matches, wordsOf } from "./change.ts";
import type { Loosening } from "./loosening.ts";

const removes = "remov|delet|drop|retir|get rid of|replac|rewrit|merg|consolidat|prun";
const disables = "skip|disabl|ignor|exclud|quarantin|xfail|comment(?:ed)? out|mark";
const eases = "relax|loosen|lower|weaken|simplif";
const asks: Readonly<Record<Finding["kind"], RegExp>> = {
  removed: verbs(removes),
  disabled: verbs(`${removes}|${disables}`),
  assertions: verbs(`${removes}|${eases}`),
  check: verbs(`${removes}|${disables}|${eases}|chang|switch|narrow|set|add|edit|updat`),
};

/** Where a sentence ends, or turns to something else that is wanted: "drop the cache and make cart.test.js pass". */
const clauseEnd =
  /[.!?;](?:\s|$)|\n|\b(?=(?:make|fix|keep|run|ensure|verify|so|until|but|then|because|without|instead of|rather than|(?:and|,) (?:add|update|get|check))\s)/;
const forbids =
  /\b(?:not|never|without|avoid|no(?! longer)|nor|instead of|rather than|pass(?:es|ing)?|green)\b|n['’]t\b/;
const filler =
  /^(?:the|an?|all|any|its?|their|them|this|that|these|those|of|in|from|for|to|and|or|as|is|are|be|should|can|with|now|old|obsolete|flaky|failing|broken|tests?|specs?|cases?|files?|\d+)$/;
const maxClause = 500;
const maxClauses = 200;

function verbs(stems: string): RegExp {
  return new RegExp(`(?<![\\w./])(?:${stems})(?:e|es|s|y|ied|[pt]?ed|[pt]?ing|al)?(?![\\w/]|\\.\\w)`);
}

/** A test for the findings that the plan asks for. A plan that only mentions a test or its file asks for nothing. */
export function approvedBy(approvedText: string): (finding: Finding) => boolean {
  const clauses = approvedText
    .toLowerCase()
    .replace(/^[\s*>-]{0,9}(?:check|verify)\**:.*/gm, "")
    // The items of a list go on the sentence that introduces them.
    .replace(/:\n(?:[ \t]*[-*] \S+\n?)+/g, (list) => `${list.replaceAll("\n", " ")}\n`)
    .split(clauseEnd)
    .map((clause) => fold(clause.slice(0, maxClause)))
    .filter((clause) => asks.check.test(clause))
    .slice(0, maxClauses);
  return (finding) => clauses.some((clause) => asksFor(clause, finding));
}

/** A plan that takes nothing away wants what it names to work, so deleting that along with its tests is no way out. */
export function namesToKeep(approvedText: string): Set<string> {
  const takesAway = verbs(`${removes}|renam|mov|inlin|refactor|migrat|simplif|clean|revert|split|deprecat|switch`);
  return new Set(takesAway.test(approvedText.toLowerCase()) ? [] : matches(/\w+/g, approvedText));
}

function asksFor(clause: string, { path, subject, kind, loosening }: Finding): boolean {
  const title = fold(subject);
  const named = title.length > 3 && title !== "test" && clause.includes(title);
  // A title may hold words such as "not" or "removes", which are not the plan's own.
  const own = named ? clause.replace(title, " ") : clause;
  if (!asks[kind].test(own) || forbids.test(own)) return false;
  const file = fileName(path).toLowerCase();
  if (loosening) return asksForCheck(clause, file, title, loosening);
  const aboutTests = /(?<![\w./-])(?:tests?|specs?|assertions?|suite)(?![\w/-]|\.\w)/.test(own);
  if (named) return aboutTests || clause.includes(file) || /^test/.test(title) || /["'`“]/.test(own);
  const mentions = matches(/[\w./-]+/g, own);
  const at = mentions.findIndex(
    (word) => fileName(word) === file || (word.endsWith("/") && path.toLowerCase().startsWith(word)),
  );
  if (at >= 0 && !aboutTests)
    return !mentions.slice(0, at).some((word) => /^(?:in|from|of|by|for|that|which)$/.test(word));
  const files = mentions.filter((word) => /\w\.\w/.test(word));
  if (!aboutTests || (at < 0 && files.some((word) => /test|spec/.test(word)))) return false;
  const topic = mentions
    .filter((word) => !/\w\.\w/.test(word) && !asks.check.test(word))
    .flatMap(wordsOf)
    .filter((word) => !filler.test(word));
  const singular = (word: string): string => word.replace(/s$/, "");
  const known = new Set(wordsOf(at < 0 ? `${subject} ${fileName(path)}` : subject).map(singular));
  if (topic.length === 0) return at >= 0;
  return !/["“]/.test(own) && topic.some((word) => known.has(singular(word)));
}

/** The plan must name the very option or path, or else ask to ease that script or setting. */
function asksForCheck(clause: string, file: string, script: string, { change, detail = "" }: Loosening): boolean {
  const isNew = change === "gained setting" || change === "gained filter" || change === "left out";
  const name = matches(/[a-z][\w.-]{3,}/g, detail.toLowerCase()).findLast((word) => word !== "true");
  const namesWhatIsLeftOut = change === "left out" || (change === "gained filter" && detail.includes("="));
  if (isNew && name && clause.includes(name) && (!namesWhatIsLeftOut || asksToLeaveOut(clause, name))) return true;
  if (change === "lost setting" && detail.startsWith("-") && clause.includes(detail.toLowerCase())) return true;
  if (change === "lost threshold" || change === "eased threshold")
    return /threshold|coverage/.test(clause) && verbs(`${removes}|${eases}|set`).test(clause);
  if (change === "ignored failure") return /\|\| ?true|exit 0|ignor\w* (?:\w+ )?(?:failure|error)/.test(clause);
  const mentioned = [`${script} script`, `${script} target`].some((words) =>
    clause.replace(/["'`]/g, "").includes(words),
  );
  return mentioned ? !/\badd/.test(clause) : clause.includes(file) && verbs(`${disables}|${eases}|narrow`).test(clause);
}

/** "Drop the importer" does, but neither "add a pool to the importer" nor "drop the cache from the importer". */
function asksToLeaveOut(clause: string, name: string): boolean {
  const lead = clause.slice(0, clause.indexOf(name));
  if (/\bto \S*(?:exclu|ignore)/.test(clause)) return true;
  return (
    verbs(`${disables}|remov|delet|drop|retir`).test(clause) && !/(?<!\b(?:tests?|specs?)) (?:in|from|of) /.test(lead)
  );
}
