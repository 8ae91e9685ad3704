import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { inBackground } from "../../application/shared/outcome.ts";
import { todoTool } from "../../domain/todos/tool.ts";
import { registerCommands, registerShortcut } from "./commands.ts";
import { gateCall, hookConversation } from "./conversation-hooks.ts";
import { drawAsDisplayed } from "./display.ts";
import { drawUnregisteredTool } from "./host.ts";
import { registerResultFlag } from "./job-events.ts";
import { type Build, PiSession, type SessionOf } from "./pi-session.ts";
import { applyPlanitFlag, registerPlanitFlag } from "./planit-flag.ts";
import { takeOverBranch, warnOfRivals } from "./predecessors.ts";
import { succeed } from "./succession.ts";
import { defineTodoTool, todoRenderers } from "./todo-tool.ts";

/** Everything that the package registers with Pi. */
export function registerExtension(pi: ExtensionAPI, build: Build): void {
  let current: PiSession | undefined;
  let isNew = false;
  const sessionOf: SessionOf = (context) => {
    current ??= new PiSession(pi, context, build);
    return current;
  };
  registerCommands(pi, sessionOf, () => current);
  registerPlanitFlag(pi);
  registerResultFlag(pi);
  drawAsDisplayed(pi, () => current?.display);
  drawUnregisteredTool(
    pi,
    todoTool.name,
    todoRenderers(() => current),
  );

  // Registered at load, and a throw blocks the call: no failure in starting the session can leave planning writable.
  pi.on("tool_call", (call, context) => gateCall(sessionOf(context), call));

  pi.on(
    "session_start",
    once(async ({ reason }, context) => {
      isNew = reason === "new";
      const session = sessionOf(context);
      succeed(session);
      hookConversation(session);
      // Not at load, where a second tool of this name would stop Pi from starting.
      if (!pi.getAllTools().some(({ name }) => name === todoTool.name)) pi.registerTool(defineTodoTool(session));
      followBranch(session);
      await registerShortcut(session);
    }),
  );

  // The first event after every extension has had its `session_start`.
  pi.on(
    "resources_discover",
    once(async (_event, context) => {
      const session = sessionOf(context);
      session.afterLaunch(() => warnOfRivals(session));
      await applyPlanitFlag(session, isNew);
    }),
  );
}

/** Reads the branch just after launch, or for a prompt that comes sooner, and again after each move. */
function followBranch(session: PiSession): void {
  const { host, store, ui } = session;
  let isRead = false;
  const read = (): undefined => {
    if (isRead) return;
    isRead = true;
    takeOverBranch(session);
    if (ui.dialogs && store.branch().hasState) inBackground(ui, session.features.conversation.opened());
  };
  session.afterLaunch(read);
  host.pi.on("input", read);
  store.onBranchChange(() => {
    isRead = false;
    // After the features have dropped what they knew of the old branch.
    inBackground(ui, Promise.resolve().then(read));
  });
}

/** Pi 0.73 starts an RPC session twice. */
function once<Arguments extends unknown[]>(
  handler: (...given: Arguments) => Promise<void>,
): (...given: Arguments) => Promise<undefined> {
  let first: Promise<void> | undefined;
  return async (...given) => {
    first ??= handler(...given);
    await first;
    return undefined;
  };
}
