import { tmpdir } from "node:os";
import { shellQuoted } from "../../domain/checks/shell-quoted.ts";
import { type Refusal, refuse } from "../../domain/refusal.ts";
import type { Confinement, Folders, Site } from "./confinement.ts";

/** The part of the library that we use. It is optional, so its own types may be missing. */
interface SandboxRuntime {
  readonly SandboxManager: {
    wrapWithSandbox(command: string, shell: string, config: object): Promise<string>;
  };
}

const library = "@anthropic-ai/sandbox-runtime";
/** The library would let every command write here. */
const sharedByDefault = ["/tmp/claude", "/private/tmp/claude"];

/** The sandbox of macOS. The library is never initialized, so it starts no proxy, and the network stays closed. */
export async function seatbelts(site: Site): Promise<Confinement[] | Refusal> {
  const runtime: SandboxRuntime | undefined = await import(library).catch(() => undefined);
  if (!runtime) return refuse(`It needs ${library}. Install pi-cadence again, with Node 22.12 or later.`);
  const literal = (path: string): object => ({ path, literal: true });
  const commandLine = async (command: string, { temporary }: Folders): Promise<string> => {
    const { program, args } = site.shell(command);
    const inner = ["env", `TMPDIR=${temporary}`, program, ...args].map(shellQuoted).join(" ");
    return runtime.SandboxManager.wrapWithSandbox(inner, "/bin/sh", {
      network: { allowedDomains: [], deniedDomains: [] },
      filesystem: {
        denyRead: [],
        allowWrite: [literal(temporary)],
        denyWrite: [site.cwd, site.homeDir, ...sharedByDefault].map(literal),
      },
    });
  };
  return [{ kind: "seatbelt", scratchBase: tmpdir(), ownNames: [], commandLine, discarded: async () => [] }];
}
