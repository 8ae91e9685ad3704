import type { Weakening } from "../jobs/weakenings.ts";
import { oneLine } from "../text/plain-text.ts";
import { approvedBy, namesToKeep } from "./approval.ts";
import type { ChangedFile, Finding } from "./change.ts";
import { isTestFile, languageOf } from "./languages.ts";
import { isCode, lostTestFiles } from "./plain-tests.ts";
import { isRunnerConfig, loosenedConfigs } from "./runner-config.ts";
import { holdsScripts, loosenedScripts } from "./scripts.ts";
import { compact } from "./source.ts";
import { readSuite, type Suite } from "./suite.ts";
import { weakenedTests } from "./test-changes.ts";
import { droppedMembers, isWorkspaceFile } from "./workspaces.ts";

export type { ChangedFile };

const maxCharacters = 1_000_000;
const foreign = /(?:^|\/)(?:node_modules|vendor|\.venv|site-packages)\//;
const prose = /\.(?:md|rst|adoc)$/i;

/** Whether the rule needs the text of a changed file. Source files show whether a test went with what it tested. */
export function mayMatter(path: string, checks: readonly string[]): boolean {
  if (foreign.test(path)) return false;
  if (languageOf(path) !== undefined || isCode(path)) return true;
  return isRunnerConfig(path) || isWorkspaceFile(path) || holdsScripts(path, checks);
}

/** What a change did to the tests and to the checks' own definitions, except what the approved text asks for. */
export function findWeakenings(
  files: readonly ChangedFile[],
  { checks, approvedText }: { checks: readonly string[]; approvedText: string },
): Weakening[] {
  const changed = files.filter(({ path, before, after }) => before !== after && mayMatter(path, checks));
  const readable = changed.filter((file) => !isTooLarge(file)).map(normalized);
  const suites = (side: "before" | "after"): Suite[] =>
    readable.flatMap((file) => (file[side] === undefined ? [] : (readSuite(file.path, file[side]) ?? [])));
  const wanted = namesToKeep(approvedText);
  const findings = [
    ...changed.filter(isTooLarge).flatMap(unread),
    ...weakenedTests(suites("before"), suites("after"), wanted),
    ...lostTestFiles(readable, wanted),
    ...loosenedConfigs(readable),
    ...droppedMembers(readable),
    ...readable.filter(({ path }) => holdsScripts(path, checks)).flatMap((file) => loosenedScripts(file, checks)),
  ];
  const isApproved = approvedBy(approvedText);
  const unapproved = findings.filter((finding) => !isApproved(finding));
  const distinct = new Map(
    unapproved.map(({ path, subject, what }) => [`${path}\n${what}`, { path, subject, what: oneLine(what) }]),
  );
  return [...distinct.values()];
}

/**
 * Whether a repair changed tests that were there when the job began, and nothing but tests and prose. Given the
 * files' texts at that time, it also tells an old test from one that the job added to an old file.
 */
export function editsOnlyOldTests(
  repair: readonly ChangedFile[],
  existedAtStart: (path: string) => boolean,
  textAtStart: (path: string) => string | undefined = () => undefined,
): boolean {
  const code = repair.filter(({ path }) => isTestFile(path) || !prose.test(path));
  return (
    code.every(changesOnlyTests) &&
    code.some((file) => existedAtStart(file.path) && !changesOnlyNewTests(file, textAtStart(file.path)))
  );
}

function changesOnlyNewTests(file: ChangedFile, atStart: string | undefined): boolean {
  const [original, before, after] = [atStart, file.before, file.after].map((text) =>
    text === undefined || text.length > maxCharacters ? undefined : readSuite(file.path, cleaned(text)),
  );
  if (!original || !before || !after) return false;
  const oldNames = new Set(original.tests.map(({ name }) => name));
  const oldPart = ({ tests, support }: Suite): string =>
    [support, ...tests.filter(({ name }) => oldNames.has(name))].flatMap(({ lines }) => lines).join("\n");
  return oldPart(before) === oldPart(after);
}

function changesOnlyTests(file: ChangedFile): boolean {
  if (isTestFile(file.path)) return true;
  if (!languageOf(file.path)?.inlineTests || isTooLarge(file)) return false;
  const { path, before, after } = normalized(file);
  if (before === undefined || after === undefined) return false;
  const [old, now] = [readSuite(path, before), readSuite(path, after)];
  const same = (part: "productCode" | "testCode"): boolean =>
    compact(old?.[part].code ?? "") === compact(now?.[part].code ?? "");
  return same("productCode") && !same("testCode");
}

function isTooLarge({ before = "", after = "" }: ChangedFile): boolean {
  return Math.max(before.length, after.length) > maxCharacters;
}

function unread({ path, before }: ChangedFile): Finding[] {
  if (before === undefined || ((languageOf(path) || isCode(path)) && !isTestFile(path) && !isRunnerConfig(path)))
    return [];
  return [
    {
      path,
      kind: "removed",
      subject: "",
      what: "the file had over a million characters, so its change was not examined",
    },
  ];
}

function cleaned(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

function normalized({ path, before, after }: ChangedFile): ChangedFile {
  return { path, before: before && cleaned(before), after: after && cleaned(after) };
}
