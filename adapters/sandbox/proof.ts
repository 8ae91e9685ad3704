import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shellQuoted } from "../../domain/checks/shell-quoted.ts";
import { excerpt } from "../../domain/text/plain-text.ts";
import { startTree } from "../process/process-tree.ts";
import type { Site } from "./confinement.ts";
import type { Round } from "./round.ts";

const timeoutMs = 10_000;

export interface Flaw {
  readonly kind: "leaks" | "does not run";
  readonly detail: string;
}

/** Tries to write from the sandbox into the project, the home folder and the temporary one. Undefined if it held. */
export async function flawOf(round: Round, { cwd, homeDir }: Site): Promise<Flaw | undefined> {
  const name = `.pi-cadence-trial-${randomUUID()}`;
  const targets = [cwd, homeDir, tmpdir()].map((folder) => join(folder, name));
  const trial = await round.wrap(`touch ${targets.map(shellQuoted).join(" ")} 2>/dev/null; echo "ran-$((1 + 1))"`);
  let output = "";
  const onOutput = (text: string): void => {
    output += text;
  };
  await startTree({ program: "/bin/sh", args: ["-c", trial.command] }, { cwd, timeoutMs, onOutput }).ended;
  await trial.finish();
  await round.scratch.emptyTemporary();
  const escaped = targets.filter(existsSync);
  for (const path of escaped) rmSync(path, { force: true });
  if (escaped.length > 0) return { kind: "leaks", detail: "a trial write got out" };
  return output.includes("ran-2") ? undefined : { kind: "does not run", detail: excerpt(output, 160) || "no answer" };
}
