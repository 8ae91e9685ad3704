import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import type { KeyId } from "@mariozechner/pi-tui";
import type { Features } from "../../application/features.ts";
import { type PlanAction, planActions } from "../../domain/plans/actions.ts";
import type { Completion } from "../../domain/text/completion.ts";
import { CommandRouter, type Run } from "./command-router.ts";
import type { PiSession, SessionOf } from "./pi-session.ts";

type Complete = (features: Features, typed: string) => Completion[] | Promise<Completion[]>;

export function registerCommands(pi: ExtensionAPI, sessionOf: SessionOf, current: () => PiSession | undefined): void {
  const router = new CommandRouter();
  // Registered at load, so that it comes before our hook that takes a message for the start of a run.
  pi.on("input", async (input, context) => ({
    action: (await router.onInput(sessionOf(context), input)) ? "handled" : "continue",
  }));
  const register = (name: string, description: string, run: Run, complete?: Complete): void => {
    router.add(name, run);
    pi.registerCommand(name, {
      description,
      handler: (typed, context) =>
        router.onCommand(sessionOf(context), typed ? `/${name} ${typed}` : `/${name}`, context),
      async getArgumentCompletions(typed) {
        const features = current()?.features;
        const completions = await Promise.resolve(features && complete?.(features, typed)).catch(() => []);
        return completions?.length ? completions : null;
      },
    });
  };
  const registerService = (
    name: string,
    description: string,
    service: "tasks" | "todos" | "autoprompt" | "overview",
  ): void =>
    register(
      name,
      description,
      (features, typed) => features[service].command(typed),
      (features, typed) => features[service].completions(typed),
    );

  registerService("do-always", "Run a saved task or a chain of tasks", "tasks");
  registerService("todos", "Show the todos, or add, finish or cancel one", "todos");
  registerService("autoprompt", "Automatic follow-ups", "autoprompt");
  registerService("cadence", "What is running, and which config is in use", "overview");
  register("planit", "Plan, read-only, with an optional first message", ({ plan }, typed, startFresh) =>
    plan.command(typed, startFresh),
  );
  for (const [action, description] of Object.entries(planActions) as [PlanAction, string][]) {
    register(`planit:${action}`, description, ({ plan }, typed, startFresh) => plan.action(action, typed, startFresh));
  }
}

/** Not at load: whether the project's file counts is known only once the session has started. */
export async function registerShortcut(session: PiSession): Promise<void> {
  const { host, files } = session;
  if (host.mode !== "terminal") return;
  session.afterLaunch(() => session.features.tasks.checkConfig());
  session.afterLaunch(() => session.isFreshBuild || session.features.plan.mentionUnfinished());
  const { shortcutKeys } = await import("../../application/shortcut-keys.ts");
  const keys = await shortcutKeys(host, files);
  const register = (
    key: string | null | undefined,
    description: string,
    run: Parameters<PiSession["command"]>[0],
  ): void => {
    if (key) host.pi.registerShortcut(key as KeyId, { description, handler: () => session.command(run) });
  };
  register(keys.plan, "Turn plan mode on or off", ({ plan }) => plan.toggle());
  register(keys.tasks, "Open the do-always selector", ({ tasks }) => tasks.command(""));
}
