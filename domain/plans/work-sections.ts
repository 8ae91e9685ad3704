import { headingOver, isListed, isSection, type Part } from "./outline.ts";
import { isAside, isBesideWork, isInReference, isTitle, isUnder, isWork } from "./work-parts.ts";

interface WorkSection {
  readonly section: Part;
  readonly steps: readonly Part[];
}

/** How surely a section holds the plan's steps. */
const weights = { looseBullets: 0, looseList: 1, bullets: 2, changes: 3, steps: 4 };

/** What stands under a heading such as "Steps" or "Changes". Undefined if two of them claim to be the steps. */
export function stepsUnderWork(parts: readonly Part[]): Part[] | undefined {
  const sections = parts
    .filter((part) => isWork(part) && !isTitle(part) && !isInReference(part) && !isUnder(part, "steps", "changes"))
    .map((section) => ({ section, steps: seriesIn(section) }))
    .filter(({ steps }) => steps.length > 0);
  const heaviest = sections.reduce((most, section) => Math.max(most, weightOf(section)), 0);
  const best = sections.filter(
    (one) => weightOf(one) === heaviest || (heaviest < weights.steps && isShare(one.section)),
  );
  return best.length > 1 && heaviest === weights.steps ? ownersOf(best) : best.flatMap(({ steps }) => steps);
}

/** Headings that stand side by side, each with its own "Tasks", are the steps. */
function ownersOf(sections: readonly WorkSection[]): Part[] | undefined {
  const owners = [...new Set(sections.flatMap(({ section }) => headingOver(section) ?? []))];
  const areSiblings = owners.every((owner) => !isTitle(owner) && owner.parent === owners[0]?.parent);
  return areSiblings && owners.length === sections.length ? owners : undefined;
}

/** "Backend changes" and "API changes" share the work between them, however each is written. */
export function isShare({ topic, title, kind }: Part): boolean {
  return topic === "changes" && kind === "heading" && /changes\W*$/i.test(title.slice(-20));
}

export function isNumbered({ listNumber }: Part): boolean {
  return listNumber !== undefined;
}

/** Such a section may hold the steps, but as often holds ideas. */
export function isLoose({ title }: Part): boolean {
  return /^\P{L}*(?:(?:immediate|proposed|recommended) )?(?:next|prochaines|pr[oó]ximos|следующие|下一步|次の|다음|approach|solution|deliverables)(?![a-z])|(?:notes|details)\W{0,9}$/iu.test(
    title,
  );
}

/** "Tasks" or "Build order", but not "Next steps". */
export function declaresSteps(section: Part): boolean {
  return section.kind === "heading" && section.topic === "steps" && !isLoose(section);
}

function weightOf({ section, steps }: WorkSection): number {
  const isStructured = steps.some((step) => isNumbered(step) || isSection(step));
  if (isLoose(section)) return isStructured ? weights.looseList : weights.looseBullets;
  if (!isStructured) return weights.bullets;
  return section.topic === "steps" ? weights.steps : weights.changes;
}

function seriesIn(section: Part): Part[] {
  const children = section.children.filter((part) => !isAside(part));
  const inner = children.filter(isSection);
  const [named, ...rivals] = inner.filter(({ topic, children }) => topic === "steps" && children.length > 0);
  if (named && rivals.length === 0) return seriesIn(named);
  const files = inner.find(({ topic, children }) => topic === "files" && children.some(isSection));
  if (files && inner.every(isBesideWork) && !children.some(isListed)) return seriesIn(files);

  const introduced = (part: Part): Part[] =>
    part.kind === "lead-in" && part.topic !== "context" && part.topic !== "files" ? part.children : [];
  const listed = children.flatMap((part) => (isListed(part) ? part : introduced(part)));
  const numbered = listed.filter(isNumbered);
  const headings = inner.filter(({ kind }) => kind === "heading");
  if (numbered.length > 1 && headings.every(isBesideWork)) return numbered;
  const groups = (headings.length > 0 ? headings : inner).filter(({ topic }) => topic !== "context");
  // The parts of "Implementation details" describe the result more often than they divide the work.
  if (/details$/i.test(section.title)) return [];
  if (groups.length === 0) return numbered.length > 0 ? numbered : listed;
  if (isLoose(section) && headings.length === 0) return [];
  return [...numbered, ...groupsOrTheirLists(groups, section)];
}

/** A lone group stays whole in one share of the changes, since the other shares have their groups too. */
function groupsOrTheirLists(groups: readonly Part[], section: Part): readonly Part[] {
  const areLists = groups.every(({ children }) => children.length > 0 && children.every(isNumbered));
  return areLists && (groups.length > 1 || !isShare(section)) ? groups.flatMap(({ children }) => children) : groups;
}
