import { isRefusal, messageOf, type Refusal, refuse } from "../../domain/refusal.ts";
import type { SandboxKind } from "../../domain/sandbox/sandbox.ts";
import { withoutFullStop } from "../../domain/text/plain-text.ts";
import type { Sandbox, SandboxedCommand } from "../../ports/sandbox.ts";
import { systemShell } from "../process/shell-script.ts";
import { bubblewraps } from "./bubblewrap.ts";
import type { Confinement, Site } from "./confinement.ts";
import { type Flaw, flawOf } from "./proof.ts";
import { Round } from "./round.ts";
import { seatbelts } from "./seatbelt.ts";

export interface SandboxOptions extends Pick<Site, "cwd" | "homeDir">, Partial<Pick<Site, "env" | "shell">> {
  readonly platform?: NodeJS.Platform;
  /** A round gets this, or half of the free space if that is less. */
  readonly maxScratchBytes?: number;
}

/** The best sandbox that this machine has, among those that pass the proof. */
export class SystemSandbox implements Sandbox {
  private readonly site: Site;
  private round: Promise<Round | Refusal> | undefined;
  /** What passed the last trial. So a later round begins, with a trial of its own, only if a command needs it. */
  private provenKind: SandboxKind | undefined;

  constructor(private readonly options: SandboxOptions) {
    const { cwd, homeDir, env = process.env, shell = systemShell } = options;
    this.site = { cwd, homeDir, env, shell };
  }

  async open(): Promise<SandboxKind | Refusal> {
    if (this.provenKind) return this.provenKind;
    const round = await this.currentRound();
    return isRefusal(round) ? round : round.confinement.kind;
  }

  async wrap(command: string): Promise<SandboxedCommand> {
    const round = await this.currentRound();
    if (isRefusal(round)) throw new Error(round.reason);
    return round.wrap(command);
  }

  async scratchNames(): Promise<readonly string[]> {
    const round = await this.round;
    return round instanceof Round ? round.scratchNames() : [];
  }

  async close(): Promise<void> {
    const closing = this.round;
    this.round = undefined;
    const round = await closing;
    if (round instanceof Round) await round.end();
  }

  private currentRound(): Promise<Round | Refusal> {
    this.round ??= this.begin()
      .catch((error: unknown) => refuse(`It could not be set up: ${messageOf(error)}`))
      .then((round) => {
        this.provenKind = isRefusal(round) ? undefined : round.confinement.kind;
        return round;
      });
    return this.round;
  }

  private async begin(): Promise<Round | Refusal> {
    const candidates = await this.candidates();
    if (isRefusal(candidates)) return candidates;
    let reason = "";
    for (const confinement of candidates) {
      const tried = await this.prove(confinement).catch(
        (error: unknown): Flaw => ({ kind: "does not run", detail: messageOf(error) }),
      );
      if (tried instanceof Round) return tried;
      reason = explained(tried, confinement.kind);
      if (tried.kind === "leaks") break;
    }
    return refuse(reason);
  }

  private async prove(confinement: Confinement): Promise<Round | Flaw> {
    const round = new Round(confinement, this.options.maxScratchBytes ?? 8 * 2 ** 30);
    let isProven = false;
    try {
      const flaw = await flawOf(round, this.site);
      isProven = flaw === undefined;
      return flaw ?? round;
    } finally {
      if (!isProven) await round.end();
    }
  }

  private async candidates(): Promise<Confinement[] | Refusal> {
    const { platform = process.platform } = this.options;
    if (platform === "linux") return bubblewraps(this.site);
    if (platform === "darwin") return seatbelts(this.site);
    return refuse("There is one only for Linux and macOS. On Windows, run Pi in WSL 2 to get one.");
  }
}

function explained(flaw: Flaw, kind: SandboxKind): string {
  const failure = `${kind === "seatbelt" ? "Seatbelt" : "bubblewrap"} failed its trial (${withoutFullStop(flaw.detail)}).`;
  if (kind === "seatbelt") return `${failure} It cannot start inside another sandbox.`;
  if (flaw.kind === "leaks") return `${failure} Check that the bwrap on your PATH is the real one.`;
  return `${failure} It needs user namespaces, which most containers forbid, and Ubuntu allows only with an AppArmor profile for bwrap.`;
}
