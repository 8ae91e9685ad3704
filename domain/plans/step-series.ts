import { type Part, partsUnder, pathTo } from "./outline.ts";
import { introducesChoices, isQuestion, otherWord, stepWord } from "./topics.ts";

/** The outermost series of parts that covers the work. Undefined where that is unclear. */
export function stepSeries(root: Part): Part[] | undefined {
  const parts = partsUnder(root).filter((part) => !pathTo(part.parent).some(isAside));
  const outermost = (wanted: (part: Part) => boolean): Part[] =>
    parts.filter((part) => wanted(part) && !pathTo(part.parent).some(wanted));
  const named = outermost(
    ({ kind, ordinal }) => kind !== "item" && kind !== "row" && stepWord.test(ordinal?.word ?? ""),
  );
  if (named.length > 0)
    return named.some((part) => pathTo(part.parent).some(({ ordinal }) => ordinal)) ? undefined : named;
  const main = (part: Part): boolean => !pathTo(part).some(({ topic }) => topic === "testing");
  const numbered = outermost((part) => part.listNumber !== undefined && main(part) && !isQuestion(part.title));
  const boxes = outermost((part) => part.box !== undefined);
  if (boxes.some(main) || (boxes.length > 0 && numbered.length === 0)) return boxes;
  const isWork = ({ topic }: Part): boolean => topic === "steps" || topic === "changes";
  const labelled = numbered.filter((part) => pathTo(part).some(isWork));
  const list = labelled.length > 0 ? labelled : numbered.filter(({ parent }) => (parent?.rank ?? 0) <= 1);
  return list.length > 0 && list.every(({ parent }) => parent === list[0]?.parent) ? list : undefined;
}

export function isAside({ topic, kind, title, ordinal }: Part): boolean {
  const isChoice =
    kind === "lead-in" ? introducesChoices(title) : kind !== "item" && otherWord.test(ordinal?.word ?? "");
  return topic === "aside" || topic === "questions" || isChoice;
}
