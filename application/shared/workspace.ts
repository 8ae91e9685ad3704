import { isReport } from "../../domain/chains/report.ts";
import { isMarkdownName } from "../../domain/plans/paths.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { Change, Facts, Need } from "../../domain/workspace/facts.ts";
import type { Clock } from "../../ports/clock.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { GitHistory, GitWorkingTree } from "../../ports/git.ts";
import type { Project } from "../../ports/project.ts";
import type { Ui } from "../../ports/ui.ts";
import { waitForGit } from "./slow-git.ts";

/** Reads facts about the project: fresh each time, and only those that are needed. What git cannot give is unknown. */
export class Workspace {
  /** Whether all that has changed in this Markdown file is a build's progress. */
  isOnlyTicked: (path: string) => Promise<boolean> = async () => false;
  private lastRootProblem: string | undefined;

  constructor(
    private readonly project: Project,
    private readonly tree: GitWorkingTree,
    private readonly history: GitHistory,
    private readonly files: FileSystem,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {}

  read(needs: readonly Need[]): Promise<Facts> {
    return waitForGit(this.gather(needs), this.clock, this.ui);
  }

  private async gather(needs: readonly Need[]): Promise<Facts> {
    const root = needs.length > 0 ? await this.root() : undefined;
    const problems = new Set<string>();
    const fact = async <Value>(need: Need, source: () => Promise<Value>): Promise<Value | undefined> => {
      if (!needs.includes(need) || (root === undefined && need !== "userName")) return undefined;
      return source().catch((error: unknown) => void problems.add(messageOf(error)));
    };

    const [changes, lineCounts = [], userName, branch, commits, remoteUrl, existingPaths] = await Promise.all([
      root === undefined ? [] : fact("changes", () => this.tree.changes()),
      fact("lineCounts", () => this.tree.lineCounts()),
      fact("userName", () => this.tree.userName()),
      fact("branch", () => this.history.branch()),
      fact("lastSubject", () => this.history.commits({ count: 1 })),
      fact("remoteUrl", () => this.history.remoteUrl()),
      this.existing(needs, root),
    ]);
    if (root !== undefined) for (const problem of problems) this.ui.notify(problem, "warning");
    return {
      cwd: this.project.cwd,
      date: this.clock.localTime(this.clock.now()).date,
      root,
      branch,
      lastSubject: commits?.[0]?.subject,
      remoteUrl,
      userName,
      changes: changes && (await this.withoutOurs(changes, root)),
      lineCounts,
      existingPaths,
    };
  }

  private async withoutOurs(changes: readonly Change[], root = this.project.cwd): Promise<Change[]> {
    const ticked = new Set<string>();
    for (const { path } of changes.filter(({ path }) => isMarkdownName(path))) {
      if (await this.isOnlyTicked(this.files.join(root, path))) ticked.add(path);
    }
    return changes.filter(({ path }) => !isReport(path) && !ticked.has(path));
  }

  /** A path counts if it exists from the project folder or from the top of the working tree. */
  private async existing(needs: readonly Need[], root = this.project.cwd): Promise<Set<string>> {
    const paths = new Set(needs.flatMap((need) => (typeof need === "string" ? [] : need.path)));
    const existing = new Set<string>();
    const look = async (folder: string, path: string): Promise<void> => {
      if (await this.files.exists(this.files.join(folder, path))) existing.add(path);
    };
    const folders = [...new Set([this.project.cwd, root])];
    await Promise.all(folders.flatMap((folder) => [...paths].map((path) => look(folder, path))));
    return existing;
  }

  /** Every menu asks for this, so a lasting problem, such as a missing git, is told once. */
  private async root(): Promise<string | undefined> {
    try {
      return await this.tree.root();
    } catch (error) {
      if (messageOf(error) !== this.lastRootProblem) {
        this.ui.notify(`${messageOf(error)} Until it works, tasks treat this folder as no repository.`, "warning");
      }
      this.lastRootProblem = messageOf(error);
      return undefined;
    }
  }
}
