import type { Clock } from "../../ports/clock.ts";
import type { FileSystem } from "../../ports/file-system.ts";
import type { Project } from "../../ports/project.ts";
import { createUnique } from "../shared/new-file.ts";

const maxLogs = 50;
const maxCharacters = 2_000_000;

/** What checks printed. It may hold secrets, so it stays out of the project, in files that only the user can read. */
export class CheckLogs {
  constructor(
    private readonly files: FileSystem,
    private readonly project: Project,
    private readonly clock: Clock,
  ) {}

  /** Returns the log's path. An output that is too long loses its middle, where `failures` then stand. */
  async save(output: string, failures: string): Promise<string> {
    const { files } = this;
    const folder = files.join(this.project.agentDir, "pi-cadence", "check-logs");
    const logs = (await files.list(folder)).filter(({ name }) => name.endsWith(".log"));
    const stamp = this.clock.utcStamp(this.clock.now());
    const path = await createUnique(files, folder, (attempt) => `${stamp}-${attempt}.log`, limited(output, failures));
    const oldest = logs.sort((a, b) => b.modifiedAt - a.modifiedAt).slice(maxLogs - 1);
    await Promise.all(oldest.map(({ name }) => files.remove(files.join(folder, name))));
    return path;
  }
}

function limited(output: string, failures: string): string {
  if (output.length <= maxCharacters) return output;
  const middle = `\n[The middle is left out. From the whole output:]\n${failures}\n[The end of the output:]\n`;
  const half = Math.floor((maxCharacters - middle.length) / 2);
  return output.slice(0, half) + middle + output.slice(-half);
}
