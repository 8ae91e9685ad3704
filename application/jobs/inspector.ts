import { approvedText, checksOf } from "../../domain/jobs/definition.ts";
import type { JobEvent } from "../../domain/jobs/events.ts";
import { repairsOf } from "../../domain/jobs/repairs.ts";
import { hasEdits, type JobState, type Span } from "../../domain/jobs/state.ts";
import type { ChangedFile } from "../../domain/weakening/weakening.ts";
import type { Checkpoints } from "../../ports/checkpoints.ts";
import type { JobFiles } from "./job-files.ts";

const onlyTestsEdited = "a repair made the check pass only by editing tests";

/** Looks at all that a job has changed, for signs that its checks pass for the wrong reason. */
export class Inspector {
  constructor(
    private readonly files: JobFiles,
    private readonly checkpoints: Checkpoints,
  ) {}

  /** Never rejects: without its checkpoints, nothing is known of a job's changes. */
  inspect(job: JobState): Promise<JobEvent<"inspected">> {
    const unknown: JobEvent<"inspected"> = { kind: "inspected", findings: [], lateFiles: [] };
    const { origin: from, mark: to } = job;
    return from && to ? this.look(job, { from, to }).catch(() => unknown) : Promise.resolve(unknown);
  }

  private async look(job: JobState, whole: Span): Promise<JobEvent<"inspected">> {
    const checks = checksOf(job);
    const lateFiles = await this.files.changes(job, job.work.spans);
    const needsWhole = checks.length > 0 || job.kind === "build";
    const changed = needsWhole ? await this.files.changes(job, [whole]) : [];
    const hasChanges = hasEdits(job) && (changed.length > 0 || !needsWhole);
    if (checks.length === 0 || changed.length === 0) return { kind: "inspected", findings: [], hasChanges, lateFiles };

    const { findWeakenings } = await import("../../domain/weakening/weakening.ts");
    const texts = await this.textsOf(job, whole);
    const findings = findWeakenings(texts, { checks, approvedText: approvedText(job) });
    const named = new Set(findings.map(({ path }) => path));
    for (const repair of repairsOf(job)) {
      const paths = (await this.testsRewrittenBy(job, repair, texts)).filter((path) => !named.has(path));
      findings.push(...paths.map((path) => ({ path, subject: "", what: onlyTestsEdited })));
    }
    return { kind: "inspected", findings, hasChanges, lateFiles };
  }

  /** A test that has been put back since, or that the job itself wrote, does not count. */
  private async testsRewrittenBy(job: JobState, repair: Span, whole: readonly ChangedFile[]): Promise<string[]> {
    const { editsOnlyOldTests } = await import("../../domain/weakening/weakening.ts");
    const sinceStart = new Map(whole.map((file) => [file.path, file]));
    const edited = await this.textsOf(job, repair);
    const atStart = (path: string): string | undefined => sinceStart.get(path)?.before;
    const onlyOldTests = (files: readonly ChangedFile[]): boolean =>
      editsOnlyOldTests(files, (path) => atStart(path) !== undefined, atStart);
    const isStillEdited = ({ path, before }: ChangedFile): boolean => {
      const after = sinceStart.get(path)?.after;
      return after !== before && onlyOldTests([{ path, before, after }]);
    };
    return onlyOldTests(edited) ? edited.filter(isStillEdited).map(({ path }) => path) : [];
  }

  private async textsOf(job: JobState, span: Span): Promise<ChangedFile[]> {
    const { mayMatter } = await import("../../domain/weakening/weakening.ts");
    const checks = checksOf(job);
    const paths = (await this.files.changes(job, [span])).map(({ path }) => path);
    const wanted = paths.filter((path) => mayMatter(path, checks));
    const [before, after] = await Promise.all([span.from, span.to].map((id) => this.checkpoints.read(id, wanted)));
    return paths.map((path) => ({ path, before: before?.get(path), after: after?.get(path) }));
  }
}
