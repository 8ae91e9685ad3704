// Stands in for the package when its build cannot be loaded. It runs unbuilt, so it can import only types.
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";

const ourCommand = /^\s*\/(planit|do-always|todos|autoprompt|cadence)(?::\w+)?(?:\s|$)/;
const readingTools = new Set(["read", "grep", "find", "ls"]);
/** Lets Pi draw itself first, which would wipe a notice. */
const launchMs = 150;

/** Says what is wrong, keeps our commands from the model, and lets a session that is planning only read. */
export function registerOutOfOrder(pi: ExtensionAPI, problem: string): void {
  let wantsToPlan = process.argv.some((argument) => /^--planit(=|$)/.test(argument));
  // Pi exits on a flag that nobody has registered.
  if (wantsToPlan) pi.registerFlag("planit", { description: "Start in plan mode", type: "boolean" });
  warnAtStart(pi, problem);

  pi.on("input", ({ text }, context) => {
    const command = ourCommand.exec(text)?.[1];
    if (!command) return { action: "continue" };
    if (command === "planit") wantsToPlan = true;
    tell(context, problem, "error");
    // A program that embeds Pi keeps its own exit code.
    if (!context.hasUI && process.title === "pi") process.exitCode = 1;
    return { action: "handled" };
  });

  pi.on("tool_call", ({ toolName }, context) => {
    if (readingTools.has(toolName) || !(wantsToPlan || wasPlanning(context))) return undefined;
    return { block: true, reason: `This session is in plan mode, where for now files can only be read. ${problem}` };
  });
}

export function warnAtStart(pi: ExtensionAPI, message: string): void {
  let timer: NodeJS.Timeout | undefined;
  pi.on("session_start", (_event, context) => {
    clearTimeout(timer);
    if (context.hasUI) timer = setTimeout(() => tell(context, message, "warning"), launchMs);
    else tell(context, message, "warning");
  });
  pi.on("session_shutdown", () => clearTimeout(timer));
}

function tell(context: ExtensionContext, message: string, level: "warning" | "error"): void {
  try {
    if (context.hasUI) context.ui.notify(message, level);
    else console.error(message);
  } catch {
    // Pi's SDK can dispose of a session without a shutdown, and its context then throws.
  }
}

/** As in plan mode itself, a last record that cannot be read counts as planning. */
function wasPlanning({ sessionManager }: ExtensionContext): boolean {
  const branch = sessionManager.getBranch();
  const last = branch.findLast((entry) => entry.type === "custom" && entry.customType === "planit");
  // A branch that begins with a parent has lost a line, which may have switched plan mode on.
  if (last?.type !== "custom") return Boolean(branch[0]?.parentId);
  const phase = (last.data as { phase?: unknown } | null | undefined)?.phase;
  return phase !== "idle" && phase !== "building";
}
