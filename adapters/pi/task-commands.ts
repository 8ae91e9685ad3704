import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { KeyId } from "@mariozechner/pi-tui";
import type { Tasks } from "../../application/tasks/tasks.ts";
import type { Sessions } from "./sessions.ts";

export function registerTaskCommands(pi: ExtensionAPI, sessions: Sessions<{ readonly tasks: Tasks }>): void {
  const run = (typed: string, context: ExtensionContext): Promise<void> =>
    sessions.command(context, ({ tasks }) => tasks.command(typed));

  pi.registerCommand("do-always", {
    description: "Run a saved task or a chain of tasks",
    handler: run,
    async getArgumentCompletions(typed) {
      const completions = await sessions.current?.features.tasks.completions(typed).catch(() => []);
      return completions?.length ? completions : null;
    },
  });

  // Not at load: whether the project's file counts is known only once the session has started.
  pi.on("session_start", async (_event, context) => {
    const { host, features } = sessions.open(context);
    const shortcut = host.mode === "terminal" && (await features.tasks.shortcut());
    if (!shortcut) return;
    pi.registerShortcut(shortcut as KeyId, {
      description: "Open the do-always selector",
      handler: (shortcutContext) => run("", shortcutContext),
    });
  });
}
