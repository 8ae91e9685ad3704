import { counted, oneLine } from "../text/plain-text.ts";
import type { Catalog } from "./catalog.ts";
import type { Menu } from "./menu.ts";
import { categoryOf, runsAtOnce, type Task } from "./task.ts";

const noTasksHere = 'No task applies here. Check "when" and "hidden" in do-always.json.';

/** The numbered tasks under their categories, each followed by its prompt if `promptOf` is given. */
export function listTasks({ listed, catalog }: Menu, promptOf?: (task: Task) => string): string {
  const lines = listed.flatMap((task, index) => {
    const previous = listed[index - 1];
    const heading = previous && categoryOf(previous) === categoryOf(task) ? [] : [categoryOf(task)];
    const title = [
      `${index + 1}.`.padStart(4),
      task.name,
      runsAtOnce(task) && catalog.markers.autoRun,
      task.origin === "project" && "(project)",
      task.description && `- ${task.description}`,
    ];
    const prompt = promptOf?.(task);
    return [...heading, oneLine(title.filter(Boolean).join(" ")), ...(prompt ? [indent(prompt), ""] : [])];
  });
  return lines.join("\n").trimEnd() || noTasksHere;
}

export function listChains({ chains, markers }: Catalog): string {
  const saved = [...chains.values()].map(({ name, steps, loop }) => {
    const repeats = loop ? `, until ${loop.until} passes (at most ${counted(loop.maxRounds, "round")})` : "";
    return `  ${name}: ${steps.join(` ${markers.arrow} `)}${repeats}`;
  });
  return [
    saved.length > 0 ? "Saved chains:" : 'No chains are saved. Add them under "chains" in do-always.json.',
    ...saved,
    "Run one with /do-always chain <name>, or name the steps: /do-always chain build, tests",
  ].join("\n");
}

/** Undefined when the project takes nothing over. */
export function listPending({ pending }: Catalog): string | undefined {
  const names = pending.map(({ name }) => `"${name}"`).join(", ");
  const remedy = "Your own and the built-in ones apply, until you allow each with /cadence approve <name>.";
  return pending.length > 0 ? `This project redefines ${names}. ${remedy}` : undefined;
}

function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "       ");
}
