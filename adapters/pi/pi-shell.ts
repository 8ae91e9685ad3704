import { delimiter, join } from "node:path";
import { getShellConfig } from "@mariozechner/pi-coding-agent";
import { lines } from "../../domain/text/joined.ts";
import type { Launch } from "../process/process-tree.ts";
import { systemShell } from "../process/shell-script.ts";
import type { Host } from "./host.ts";

/** On Windows, Pi 1 keeps the script out of the arguments, which bash may cut short there. */
type ShellConfig = ReturnType<typeof getShellConfig> & { readonly commandTransport?: "argv" | "stdin" | "env" };

/** Starts a script as Pi's bash tool would, so that a check finds what the agent found when it ran the same command. */
export function launchAsPi(host: Host, command: string): Launch {
  const settings = host.settings();
  const config = findShell(settings.getShellPath());
  if (!config) return systemShell(command);
  const script = lines(settings.getShellCommandPrefix(), command);
  const { shell: program, args, commandTransport } = config;
  // Where Pi keeps the rg and fd that it downloads.
  const env = { PATH: [join(host.agentDir, "bin"), process.env.PATH].join(delimiter) };
  if (commandTransport === "stdin") return { program, args, env, input: script };
  if (commandTransport === "env") return { program, args, env: { ...env, PI_BASH_COMMAND: script } };
  return { program, args: [...args, script], env };
}

/** Undefined on a Windows with no bash. A `shellPath` that leads nowhere is an error. */
function findShell(shellPath: string | undefined): ShellConfig | undefined {
  try {
    return getShellConfig(shellPath);
  } catch (error) {
    if (shellPath) throw error;
    return undefined;
  }
}
