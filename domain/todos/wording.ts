import { lines, paragraphs } from "../text/joined.ts";
import type { Line } from "../text/line.ts";
import { counted, excerpt } from "../text/plain-text.ts";
import { type Todo, type TodoList, withStatus } from "./todos.ts";

export const recoveryHint = 'There are unfinished tasks in todo. Use todo with action "list" to view them.';

const maxBriefCharacters = 3000;
/** As much as Pi's own tools return. */
const maxListCharacters = 50_000;
const maxWidgetTodos = 3;

/** The entries that fit, the first in any case, and how many are left. */
function within(maxCharacters: number, entries: readonly string[]): { shown: string[]; left: number } {
  let size = 0;
  const shown = entries.filter((entry, index) => {
    size += entry.length + 1;
    return index === 0 || size <= maxCharacters;
  });
  return { shown, left: entries.length - shown.length };
}

/** One short line for each, with its note below, until the list reaches its size limit. The rest is never read. */
export function briefList(
  todos: Iterable<{ readonly id: string; readonly text: string; readonly note?: string }>,
  maxCharacters = maxBriefCharacters,
): string {
  let list = "";
  let count = 0;
  for (const { id, text, note } of todos) {
    const entry = lines(`- ${id}: ${excerpt(text, 200)}`, note && `  ${note}`);
    if (list !== "" && list.length + entry.length >= maxCharacters) {
      return lines(list, Array.isArray(todos) ? `- and ${todos.length - count} more` : "- and more");
    }
    count++;
    list = lines(list, entry);
  }
  return list;
}

/** What the model has missed: changes by others after event number `knownUpTo`, and all open todos if it forgot. */
export function todoNews(
  { byId }: TodoList,
  knownUpTo: number,
  hasForgotten: boolean,
  promptNamesSteps: boolean,
): string {
  const isNews = ({ status, createdBy, closedBy }: Todo): boolean =>
    status === "open" ? !(promptNamesSteps && createdBy === "plan") : closedBy !== "model";
  const changed = [...byId.values()].filter((todo) => todo.changedByOthersAt > knownUpTo && isNews(todo));
  const open = withStatus(byId.values(), "open");
  const section = (heading: string, todos: readonly Todo[]): string[] =>
    todos.length > 0 ? [`${heading}\n${briefList(todos)}`] : [];
  return [
    ...section(
      "These todos were cancelled for you. Do not work on them or create them again:",
      withStatus(changed, "cancelled"),
    ),
    ...section("These todos were marked as done for you:", withStatus(changed, "completed")),
    ...(hasForgotten
      ? section(recoveryHint, open)
      : section("These todos were added for you:", withStatus(changed, "open"))),
  ].join("\n");
}

export function describeTodo({ id, status, text, notes }: Todo): string {
  return [`${id} (${status}): ${text}`, ...notes.map((note, index) => `Progress ${index + 1}: ${note}`)].join("\n");
}

/** The open todos with their latest progress, and one line on the completed ones. */
export function listForModel({ byId }: TodoList): string {
  const open = withStatus(byId.values(), "open").map(
    ({ id, text, notes }) => `${id}: ${text}${notes.length > 0 ? `\nLatest progress: ${notes.at(-1)}` : ""}`,
  );
  const { shown, left } = within(maxListCharacters, open);
  const rest = left > 0 && `${counted(left, "more open todo")} will be listed as these are closed.`;
  return paragraphs(
    paragraphs(...shown) || "No open todos.",
    rest,
    completedSummary(withStatus(byId.values(), "completed")),
  );
}

function completedSummary(completed: readonly Todo[]): string {
  if (completed.length === 0) return "Completed: 0";
  const latest = completed.slice(-5).map(({ id, text }) => `${id} ${excerpt(text, 40)}`);
  return `Completed: ${completed.length} (${completed.length > latest.length ? "latest: " : ""}${latest.join("; ")})`;
}

export function listForUser({ byId }: TodoList): string {
  const groups = (["open", "completed", "cancelled"] as const).flatMap((status) => {
    const todos = withStatus(byId.values(), status).map(({ id, text, notes }) =>
      [`${id}  ${text}`, ...notes.map((note) => `> ${note}`)].join("\n").replaceAll("\n", `\n${" ".repeat(10)}`),
    );
    return todos.length > 0 ? [[`${counted(todos.length, `${status} todo`)}`, ...todos].join("\n")] : [];
  });
  return groups.join("\n\n") || "There are no todos. Add one with /todos add <text>.";
}

export function todoWidget(open: readonly Todo[]): Line[] | undefined {
  if (open.length === 0) return undefined;
  const recent = open.toSorted((a, b) => b.changedAt - a.changedAt).slice(0, maxWidgetTodos);
  return [
    { text: `Todos: ${open.length} open (/todos)`, tone: "accent" },
    ...recent.map(({ id, text, notes }): Line => {
      const progress = notes.length > 0 ? ` › ${excerpt(notes.at(-1) ?? "", 120)}` : "";
      return { text: `○ ${id} ${excerpt(text, progress ? 40 : 160)}${progress}`, tone: "muted" };
    }),
  ];
}
