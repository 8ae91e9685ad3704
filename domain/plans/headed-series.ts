import { isChapters, mayBeChapters } from "./chapters.ts";
import { type Part, partsUnder, pathTo, sizeOf } from "./outline.ts";
import { isNamed, outermostRuns, type Run, runsIn, stepsOfRuns } from "./section-runs.ts";
import { mentionsSchedule, mentionsWork } from "./title-words.ts";
import {
  areMostly,
  hasBoxes,
  isAction,
  isAside,
  isBesideWork,
  isBoxed,
  isInReference,
  isNamedStep,
  isTask,
  isTitle,
  isUnder,
  isWork,
  looksLikeWork,
  sectionsOver,
  shareOf,
} from "./work-parts.ts";
import { declaresSteps, isNumbered, isShare, stepsUnderWork } from "./work-sections.ts";

/** Runs that stand side by side, such as the steps of "Web" and those of "App". */
type Series = [Run, ...Run[]];

/** Doubtful steps, such as those under "Architecture", count if they make up this much of the plan. */
const minShare = 0.25;

/** The numbered sections that hold the work. None if the plan has no such series, and undefined if it is doubtful. */
export function headedSeries(parts: readonly Part[]): readonly Part[] | undefined {
  const runs = outermostRuns(runsIn(parts).filter(mayHoldWork));
  const inner = new Set(runs.flat().flatMap(partsUnder));
  const work = parts.filter((part) => isWork(part) && !isTitle(part) && !isInReference(part) && !inner.has(part));
  const claims = new Set(work.filter(({ title }) => !mentionsSchedule(title)));
  const eligible = seriesOf(runs).filter((series) => isEligible(series, claims));
  if (eligible.length === 0) return [];
  const long = eligible.filter((series) => series.flat().length > 1);
  const best = bestOf(long.length > 0 ? long : eligible);
  if (!best) return undefined;

  if (isOnePartOfWork(best, work)) return stepsUnderWork(parts);
  const steps = stepsOfRuns(best);
  const hasStray = steps.some((step) => !step.ordinal && !looksLikeWork(step) && !step.children.some(isNamedStep));
  return steps.length === 0 || hasStray || mayBeChapters(steps) ? undefined : withinLoneStep(steps);
}

function mayHoldWork(run: Run): boolean {
  const [first] = run;
  if (isChapters(run)) return false;
  if (isNamed(run)) return true;
  if (isInReference(first)) return false;
  // Bold numbers under one of the work's own headings are that heading's details.
  if (first.kind !== "heading") return run.length > 1 && sectionsOver(first).slice(0, 1).every(isCalledWork);
  return run.some(hasBoxes) || (run.length > 1 && (isPlaced(first) || areMostly(run, isAction)));
}

function isCalledWork(section: Part): boolean {
  return isWork(section) || mentionsWork(section.title);
}

/** At the top of the plan, or under a heading that names the work. */
function isPlaced(part: Part): boolean {
  const sections = sectionsOver(part);
  return !isInReference(part) && (sections.length === 0 || sections.some(isCalledWork));
}

function seriesOf(runs: readonly Run[]): Series[] {
  const byHome = new Map<string, Series>();
  const tellings = new Map<string, number>();
  for (const run of runs) {
    const [{ parent, rank, ordinal }] = run;
    const form = `${rank} ${ordinal?.word}`;
    // Numbers that start again under one heading tell the series a second time.
    const telling = (tellings.get(`${parent?.line} ${form}`) ?? 0) + 1;
    tellings.set(`${parent?.line} ${form}`, telling);
    const isInGroup = parent && !isTitle(parent) && !isBesideWork(parent) && (!isWork(parent) || isShare(parent));
    const home = isInGroup ? `groups of ${parent.parent?.line} ${form}` : `${parent?.line} ${ordinal?.word === ""}`;
    const series = byHome.get(`${home} ${telling}`);
    if (series) series.push(run);
    else byHome.set(`${home} ${telling}`, [run]);
  }
  return [...byHome.values()];
}

/** A series with little to show for itself gives way to any other section that claims to be the work. */
function isEligible(series: Series, claims: ReadonlySet<Part>): boolean {
  const [run] = series;
  const [first] = run;
  const members = series.flat();
  const isUnopposed = pathTo(first).filter((part) => claims.has(part)).length === claims.size;
  const isLarge = shareOf(members) > minShare;
  // "Phase 1: Load" numbers a step, where "Phase 1 totals" only mentions one.
  const isSetOff = first.ordinal?.isSetOff === true;
  if (members.length === 1) return isNamed(run) && isUnopposed && (isLarge || isSetOff);
  if (!isLarge && isOutlisted(members, claims)) return false;
  if (!isInReference(first)) return isNamed(run) || isPlaced(first) || members.some(hasBoxes) || isUnopposed;
  // Steps often follow "File structure" or "Prerequisites" with no heading of their own.
  if (isUnder(first, "testing") && !isTask(first)) return false;
  return members.some(hasBoxes) || (isUnopposed && (isLarge || !isUnder(first, "context")));
}

/** Two short "Stage" sections describe a design, if a longer numbered list stands under "Tasks". */
function isOutlisted(members: readonly Part[], claims: ReadonlySet<Part>): boolean {
  if (members.some((member) => hasBoxes(member) || sectionsOver(member).some(isCalledWork))) return false;
  return [...claims].filter(declaresSteps).some(({ children }) => children.filter(isNumbered).length > members.length);
}

/** The series with the most signs of being the work. Undefined if two tie, unless one tells the other again. */
function bestOf(rivals: readonly Series[]): Series | undefined {
  const [, secondSize = 0] = rivals.map((series) => sizeOf(series.flat())).sort((one, other) => other - one);
  const standingOf = (series: Series): number => {
    const [run] = series;
    const [first] = run;
    const signs = [
      isNamed(run),
      first.kind === "heading",
      isPlaced(first) && !sectionsOver(first).some(({ title }) => mentionsSchedule(title)),
      series.flat().some(hasBoxes) && !isInReference(first),
      sizeOf(series.flat()) > 2 * secondSize,
    ];
    // With as many signs, "Phase 1" goes before a bare "1.".
    return signs.filter(Boolean).length + (isNamed(run) ? 0.5 : 0);
  };
  const [best, next] = rivals
    .map((series) => ({ series, standing: standingOf(series) }))
    .sort((one, other) => other.standing - one.standing);
  const isTie = best && next && best.standing === next.standing && !isRetold(best.series.flat(), next.series.flat());
  return isTie ? undefined : best?.series;
}

/** The second telling may shorten the titles. */
function isRetold(first: readonly Part[], second: readonly Part[]): boolean {
  return first.length === second.length && second.every(({ title }, at) => first[at]?.title.startsWith(title));
}

/** Whether the work is divided above the series, as into "UI changes" and "API changes", or "Web" and "Tests". */
function isOnePartOfWork(series: Series, work: readonly Part[]): boolean {
  const [run] = series;
  const shares = work.filter((part) => isShare(part) && !isUnder(part, "steps", "changes"));
  if (!isNamed(run) && isUnder(run[0], "changes") && !isUnder(run[0], "steps") && shares.length > 1) return true;
  const [group, section] = sectionsOver(run[0]);
  if (!group || !section || group.topic || isCalledWork(group) || !isWork(section)) return false;
  const numbered = new Set(series.flat().map(({ parent }) => parent));
  const isExplanation = (part: Part): boolean => part.topic === "context" || isAside(part);
  return section.children.some((part) => part.rank === group.rank && !numbered.has(part) && !isExplanation(part));
}

/** A plan's only chunk or phase is no series, but the tasks in it are. */
function withinLoneStep(steps: readonly Part[]): readonly Part[] {
  const [lone, second] = steps;
  if (!lone || second) return steps;
  const boxes = partsUnder(lone).filter((part) => isBoxed(part) && isNamedStep(part));
  const [run, rival] = runsIn(lone.children);
  if (!run && boxes.length > 1) return boxes;
  return run && !rival && run.length > 1 && run[0].kind === "heading" ? stepsOfRuns([run]) : steps;
}
