import { toStored } from "../../domain/stored.ts";
import { todoTool } from "../../domain/todos/tool.ts";
import type { PiSession } from "./pi-session.ts";

const ownerOfCommand = new Map([
  ["do-always", "pi-do-always"],
  ["planit", "pi-planit"],
  ["todos", "pi-todo"],
  ["autoprompt", "pi-autoprompt"],
]);
const noticeStream = "cadence-foreign-todos";
const foreignTodos =
  "This session has another extension's todos, which are not carried over. Ask the agent to create the open ones again.";
const damagedLine =
  "A line of this session's file is damaged. The model has lost what came before it, but the plan and todos are recovered.";

/** One notice for all extensions that have our commands or our tool. Call it once every extension has started. */
export function warnOfRivals({ host: { pi }, ui }: PiSession): void {
  const commands = pi.getCommands();
  const ours = commands.find(({ name }) => /^cadence(:\d+)?$/.test(name))?.sourceInfo.path;
  const rivals = new Map<string, string>();
  const note = ({ path, source }: { path: string; source: string }, what: string): void => {
    if (path !== ours && !rivals.has(path)) {
      rivals.set(path, `${/^(npm|git|https?):/.test(source) ? source : path} (${what})`);
    }
  };
  for (const { name, source, sourceInfo } of commands) {
    const command = name.replace(/:\d+$/, "");
    if (source === "extension" && ownerOfCommand.has(command)) {
      note(sourceInfo, `it has /${command}, as ${ownerOfCommand.get(command)} does`);
    }
  }
  for (const { name, sourceInfo } of pi.getAllTools()) {
    if (name === todoTool.name) note(sourceInfo, "it has a todo tool");
  }
  if (rivals.size === 0) return;
  ui.notify(
    `pi-cadence replaces these extensions, and clashes with them. Remove them with "pi remove" or delete them:\n${[...rivals.values()].join("\n")}`,
    "warning",
  );
}

/** Deals with what a crash or an earlier extension left on the branch that has just become active. */
export function takeOverBranch(session: PiSession): void {
  const { store, ui } = session;
  const { streams, hasGap, hasForeignTodos } = store.branch();
  if (streams.has("planit")) giveBackTools(session);
  if (hasGap) ui.notify(damagedLine, "warning");
  if (hasForeignTodos && !streams.has(noticeStream)) {
    store.append(noticeStream, toStored({}));
    ui.notify(foreignTodos, "warning");
  }
}

function giveBackTools({ host: { pi }, features }: PiSession): void {
  const active = pi.getActiveTools();
  const missing = features.planMode.toolsTakenByPlanit().filter((tool) => !active.includes(tool));
  if (missing.length > 0) pi.setActiveTools([...active, ...missing]);
}
