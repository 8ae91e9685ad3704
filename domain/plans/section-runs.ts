import { headingOver, isSection, type Part, partsUnder } from "./outline.ts";
import { wordsOf } from "./step-titles.ts";
import { mentionsChecklist, mentionsSchedule, startsWithOrder } from "./title-words.ts";
import { topicOf } from "./topics.ts";
import {
  hasBoxes,
  isAside,
  isBesideWork,
  isNamedStep,
  isTask,
  isTitle,
  isUnder,
  isWork,
  outermostInOrder,
} from "./work-parts.ts";

/** Sections that are numbered alike: "Task 1" to "Task 6", or "1." to "4.". */
export type Run = [Part, ...Part[]];

const maxRunsBetween = 20;
const closingTopics: readonly Part["topic"][] = ["context", "files", "steps"];

export function runsIn(parts: readonly Part[]): Run[] {
  const runs: Run[] = [];
  const latest = new Map<string, Run>();
  for (const part of parts.filter(isNumberedSection)) {
    const key = `${part.rank} ${part.ordinal?.word}`;
    const run = latest.get(key) ?? runs.slice(-maxRunsBetween).findLast((earlier) => slipsFrom(earlier, part));
    if (run && isReportOn(run, part)) continue;
    const own: Run = run && goesOn(run, part) ? run : [part];
    if (own === run) own.push(part);
    else runs.push(own);
    latest.set(key, own);
  }
  // The title of "Phase 2 of the migration" numbers the plan, not a step of it.
  return runs.filter(
    ([first, second]) => second || !isTitle(first) || (first.rank > 1 && !first.children.some(isSection)),
  );
}

/** Not "Option 2" or "Plan 3 checkpoint", whose word and number count something else. */
function isNumberedSection(part: Part): boolean {
  if (!part.ordinal || !isSection(part)) return false;
  const { word, isSetOff } = part.ordinal;
  const isCheckpoint = part.topic === "testing" && !isNamedStep(part) && (!isSetOff || topicOf(word) === "testing");
  return word === "" || !(isAside(part) || isCheckpoint);
}

/** "## Phase 2" right after "### Phase 1": the writer has changed the level of the headings, not the series. */
function slipsFrom(run: Run, part: Part): boolean {
  const last = run.at(-1);
  const isNext = Number(part.ordinal?.number) === Number(last?.ordinal?.number) + 1;
  const follows = last?.end === part.line || isTask(part);
  return isNext && isNamedStep(part) && last?.ordinal?.word === part.ordinal?.word && follows;
}

/** "Phase 2 results" after "Phase 2". */
function isReportOn(run: Run, { ordinal }: Part): boolean {
  return (
    ordinal?.number === run.at(-1)?.ordinal?.number && /\b(?:results?|findings)\b|结果|結果/i.test(ordinal?.rest ?? "")
  );
}

/** Under one heading the numbers may slip. Under the next, they must rise. */
function goesOn(run: Run, part: Part): boolean {
  const sortable = (member?: Part): string =>
    (member?.ordinal?.number ?? "").replace(/\d+/g, (digits) => digits.padStart(4, "0"));
  const startsAgain = run.length > 1 && sortable(part) === sortable(run[0]);
  return (headingOver(run.at(-1)) === headingOver(part) && !startsAgain) || sortable(part) > sortable(run.at(-1));
}

export function isNamed([first]: Run): boolean {
  return isNamedStep(first);
}

/** Without the chapters that close a document, from a known one such as "5. Files" on. Testing is work. */
export function withoutClosing(run: readonly Part[]): Part[] {
  const isKnown = (part: Part): boolean =>
    isAside(part) || (closingTopics.includes(part.topic) && !isUnder(part, "steps", "changes"));
  const last = run.findLastIndex((part) => hasBoxes(part) || !(isKnown(part) || isBesideWork(part)));
  const end = run.findIndex((part, at) => at > last && isKnown(part));
  return run.filter(({ topic }, at) => end < 0 || at < end || topic === "testing");
}

/** The runs that lie within no other. */
export function outermostRuns(runs: readonly Run[]): Run[] {
  const inner = new Set(runs.flat().flatMap(partsUnder));
  return runs.filter((run) => !run.every((part) => inner.has(part)));
}

/** The steps of runs that stand side by side. */
export function stepsOfRuns(runs: readonly Run[]): Part[] {
  const members = new Set(runs.flatMap(withoutClosing));
  const byParent = new Map<Part | undefined, Run>();
  for (const run of runs) for (const { parent } of run) byParent.set(parent, byParent.get(parent) ?? run);
  return outermostInOrder(
    [...byParent].flatMap(([parent, run]) => stepsAmong(parent?.children ?? [], members, run[0])),
  );
}

/** The members of a run, with the sections beside them that are work too, and without closing chapters. */
function stepsAmong(siblings: readonly Part[], members: ReadonlySet<Part>, first: Part): Part[] {
  const word = first.ordinal?.word ?? "";
  const isUnderWork = isUnder(first, "steps", "changes");
  const lastLine = siblings.findLast((part) => members.has(part))?.line ?? -1;
  // Boxes that stand past another chapter, or beside steps that have none, are some other checklist.
  const areBoxed = siblings.some((part) => members.has(part) && hasBoxes(part));
  const isBreak = (part: Part): boolean => !areBoxed || !hasBoxes(part) || isBesideWork(part);
  const boxesStart = siblings.findLast((part) => part.line < first.line && isBreak(part))?.line ?? -1;
  const boxesEnd = siblings.find((part) => part.line > lastLine && (!areBoxed || !hasBoxes(part)))?.line ?? Infinity;
  const isAmongThem = ({ line, title }: Part): boolean =>
    line > first.line && (line < lastLine || isUnderWork || (startsWithOrder(title) && !mentionsSchedule(title)));
  const holders = holdersOfTasks(siblings, members);
  const isStep = (part: Part): boolean => {
    if (members.has(part)) return true;
    if (part.rank !== first.rank || part.ordinal?.word === word || isAside(part) || isTitle(part)) return false;
    if (holders.has(part)) return true;
    if (hasBoxes(part))
      return isNamedWith(word, part) || (isWorkByTopic(part) && part.line > boxesStart && part.line < boxesEnd);
    if (isBesideWork(part) || isWork(part)) return false;
    return isAmongThem(part) || isNamedWith(word, part) || isNamedStep(part);
  };
  const onlyAnnounces = ({ line, size, title }: Part): boolean => line < first.line && size === title.length;
  return siblings.filter((part) => isStep(part) && !onlyAnnounces(part));
}

/** "Task 1" under "Groundwork" and "Task 2" under "Phase 2" are work alike. So are the "Tasks" of the next section. */
function holdersOfTasks(siblings: readonly Part[], members: ReadonlySet<Part>): Set<Part | undefined> {
  const shared = runsIn(siblings.flatMap(({ children }) => children)).filter(
    (run) => isNamed(run) && run[0].kind === "heading" && run.some(({ parent }) => parent && members.has(parent)),
  );
  const next = siblings[siblings.findLastIndex((part) => members.has(part)) + 1];
  const closing = next?.children.filter((child) => /tasks$/i.test(child.title) && hasBoxes(child)) ?? [];
  return new Set([...shared.flat(), ...closing].map(({ parent }) => parent));
}

/** Where the steps have boxes, boxed tests beside them are work too. A checklist only checks what the steps did. */
function isWorkByTopic({ topic, title }: Part): boolean {
  return !topic || (topic === "testing" && !mentionsChecklist(title));
}

/** As "Final Phase: Polish" is with "phase". */
function isNamedWith(word: string, { title, ordinal }: Part): boolean {
  const [name = ""] = title.split(/[(（]/, 1);
  return word.length > 1 && ordinal?.word !== "" && wordsOf(name).split(" ", 2).includes(word);
}
