import { stepIdentity, type WrittenStep, wordsOf } from "./step-titles.ts";

interface EarlierStep {
  readonly title: string;
  readonly isOpen: boolean;
}

/** Where a remark such as "- DONE today" or "(merged)" may begin. */
const remarkStart = /\s[—–-]+\s|\s?[(（[✅✓✔☑]|[:,;.]\s|\s(?=DONE\b)/gu;
const saysDone = /\b(?:done|completed?|finished|merged|shipped|landed)\b|[✅✓✔☑]|完成|完了|완료|erledigt|готово/iu;
const leadingRemark = /^\W{0,3}(?:done|completed?|finished)\b\W+/i;
/** Only the last few are tried, so that a long title costs no more than its length. */
const maxRemarks = 4;

/** For each step of a new version of the plan, the earlier step that it is, if any. None is given twice. */
export function matchSteps<Old extends EarlierStep>(
  written: readonly WrittenStep[],
  earlier: readonly Old[],
): (Old | undefined)[] {
  const matches: (Old | undefined)[] = written.map(() => undefined);
  const taken = new Set<Old>();
  const oldByTitle = groupedBy(earlier, ({ title }) => stepIdentity(title));
  for (const [identity, group] of groupedBy([...written.entries()], ([, { text }]) => stepIdentity(text))) {
    for (const [at, old] of paired(group, oldByTitle.get(identity) ?? [])) {
      matches[at] = old;
      taken.add(old);
    }
  }

  // Reversed, so that the earliest is the one to pop.
  const left = groupedBy(earlier.filter((old) => !taken.has(old)).reverse(), ({ title }) => stepIdentity(title));
  const takeRemarkedOn = (step: WrittenStep): Old | undefined => {
    const identity = titlesBeforeRemark(step).find((title) => left.get(title)?.length);
    return identity === undefined ? undefined : left.get(identity)?.pop();
  };
  return written.map((step, at) => matches[at] ?? takeRemarkedOn(step));
}

/**
 * Pairs steps of one title in order. Where one side has more, it passes over those whose progress differs, so that
 * deleting a finished "Add a test" does not close the open one.
 */
function paired<Old extends EarlierStep>(
  steps: readonly [number, WrittenStep][],
  olds: readonly Old[],
): [number, Old][] {
  const pairs: [number, Old][] = [];
  let nextOld = 0;
  for (const [position, [at, step]] of steps.entries()) {
    const spareOlds = (): number => olds.length - nextOld - (steps.length - position);
    const differs = (): boolean => olds[nextOld]?.isOpen === step.isTicked;
    while (spareOlds() > 0 && differs()) nextOld++;
    const old = olds[nextOld];
    if (!old || (spareOlds() < 0 && step.isTicked && differs())) continue;
    pairs.push([at, old]);
    nextOld++;
  }
  return pairs;
}

/** What the step may have been called before someone wrote on it that it is done, longest first. */
function titlesBeforeRemark({ text, isTicked }: WrittenStep): string[] {
  const cuts = [...text.matchAll(remarkStart)].slice(-maxRemarks).reverse();
  const shortened = cuts.flatMap(({ index }) =>
    isTicked || saysDone.test(text.slice(index)) ? text.slice(0, index) : [],
  );
  return [...shortened, text.replace(leadingRemark, "")].filter((title) => wordsOf(title) !== "").map(stepIdentity);
}

function groupedBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}
