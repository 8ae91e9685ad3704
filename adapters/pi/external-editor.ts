import { spawn } from "node:child_process";
import type { TUI } from "@mariozechner/pi-tui";
import { noEditor } from "../../domain/plans/review.ts";
import { type Refusal, refuse } from "../../domain/refusal.ts";
import { isWindows } from "../process/process-tree.ts";
import type { Host } from "./host.ts";

/** Hands the terminal to the user's editor until it exits. */
export async function editExternally(path: string, host: Host, tui: TUI | undefined): Promise<Refusal | undefined> {
  const editor = process.env.VISUAL || process.env.EDITOR || host.externalEditor();
  if (!editor) return noEditor;
  // Ctrl+C reaches Pi too while an editor such as `code --wait` leaves the terminal in its normal mode.
  const ignore = (): void => undefined;
  process.on("SIGINT", ignore).on("SIGQUIT", ignore);
  tui?.stop();
  try {
    // The variable is the user's own shell text, as in `code --wait`. The path is passed beside it, never inside it.
    const child = isWindows
      ? spawn(`${editor} "%PLAN_FILE%"`, { shell: true, stdio: "inherit", env: { ...process.env, PLAN_FILE: path } })
      : spawn("sh", ["-c", `${editor} "$1"`, "sh", path], { stdio: "inherit" });
    const ending = await new Promise((resolve) =>
      child.on("error", resolve).on("close", (code, signal) => resolve(code ?? signal)),
    );
    return ending === 0 ? undefined : refuse(`The editor "${editor}" ended with ${ending}. Check $VISUAL and $EDITOR.`);
  } finally {
    process.off("SIGINT", ignore).off("SIGQUIT", ignore);
    tui?.start();
    tui?.requestRender(true);
  }
}
