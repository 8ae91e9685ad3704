import * as v from "valibot";
import { isObject } from "../is-object.ts";
import { type Refusal, refuse } from "../refusal.ts";
import { fingerprint } from "../text/fingerprint.ts";

const common = { id: v.string(), by: v.picklist(["model", "user", "plan"]) };

const created = v.object({ kind: v.literal("created"), ...common, text: v.string(), plan: v.optional(v.string()) });
const noted = v.object({ kind: v.literal("noted"), ...common, text: v.string() });
const moved = v.object({
  kind: v.picklist(["completed", "cancelled", "reopened"]),
  ...common,
  /** Why it was cancelled. */
  text: v.optional(v.string()),
});

// Not a variant, which takes twice as long over the thousands of events in a long session.
export const todoEventSchema = v.lazy((event) => {
  const kind = isObject(event) && event.kind;
  if (kind === "created") return created;
  return kind === "noted" ? noted : moved;
});
export type TodoEvent = v.InferOutput<typeof todoEventSchema>;
export type Author = TodoEvent["by"];

export interface Todo {
  readonly id: string;
  readonly text: string;
  readonly status: "open" | "completed" | "cancelled";
  readonly notes: readonly string[];
  /** The build that it is a step of. */
  readonly plan?: string;
  readonly createdBy: Author;
  readonly closedBy?: Author;
  /** The number of its latest event, and of its latest that the model did not cause and so has to be told of. */
  readonly changedAt: number;
  readonly changedByOthersAt: number;
}

export interface TodoList {
  /** In order of creation. */
  readonly byId: ReadonlyMap<string, Todo>;
  readonly eventCount: number;
  /** The number of the latest event that the model did not cause. */
  readonly changedByOthersAt?: number;
}

export const noTodos: TodoList = { byId: new Map(), eventCount: 0 };

export function evolveTodos(list: TodoList, events: readonly TodoEvent[]): TodoList {
  return growTodos({ ...list, byId: new Map(list.byId) }, events);
}

/** As `evolveTodos`, but it reuses the list's map, so that an event costs the same however long the list is. */
export function growTodos(list: TodoList, events: readonly TodoEvent[]): TodoList {
  const byId = list === noTodos ? new Map<string, Todo>() : (list.byId as Map<string, Todo>);
  let { eventCount, changedByOthersAt } = list;
  for (const event of events) {
    const todo = evolve(byId.get(event.id), event, ++eventCount);
    if (todo) byId.set(todo.id, todo);
    if (event.by !== "model") changedByOthersAt = eventCount;
  }
  return { byId, eventCount, changedByOthersAt };
}

function evolve(todo: Todo | undefined, event: TodoEvent, changedAt: number): Todo | undefined {
  const changedByOthersAt = event.by === "model" ? (todo?.changedByOthersAt ?? 0) : changedAt;
  if (event.kind === "created") {
    return (
      todo ?? {
        id: event.id,
        text: event.text,
        plan: event.plan,
        createdBy: event.by,
        status: "open",
        notes: [],
        changedAt,
        changedByOthersAt,
      }
    );
  }
  if (todo && event.kind === "reopened") {
    return { ...todo, changedAt, changedByOthersAt, status: "open", closedBy: undefined };
  }
  if (todo?.status !== "open" || event.kind === "reopened") return todo;
  if (event.kind === "noted") return { ...todo, changedAt, changedByOthersAt, notes: [...todo.notes, event.text] };
  return { ...todo, changedAt, changedByOthersAt, status: event.kind, closedBy: event.by };
}

export function withStatus(todos: Iterable<Todo>, status: Todo["status"]): Todo[] {
  return [...todos].filter((todo) => todo.status === status);
}

export function create(
  list: TodoList,
  draft: { text: string; by: Author; plan?: string },
  now: number,
): TodoEvent | Refusal {
  if (draft.text.trim() === "") return refuse("A todo needs text that says what is to be done.");
  let id = fingerprint(`${now} ${list.eventCount} ${draft.text}`);
  while (list.byId.has(id)) id = fingerprint(id);
  return { kind: "created", id, ...draft };
}

export function find(list: TodoList, id: string, by: Author): Todo | Refusal {
  const look = by === "model" ? 'Use action "list"' : "Use /todos";
  return list.byId.get(id.trim().toLowerCase()) ?? refuse(`There is no todo "${id}". ${look} to see the ids.`);
}

export function change(todo: Todo, event: Exclude<TodoEvent, { kind: "created" }>): TodoEvent | Refusal {
  if (todo.status !== "open") {
    const how =
      todo.closedBy === "user" && event.by === "model" ? `was ${todo.status} by the user` : `is already ${todo.status}`;
    return refuse(`Todo ${todo.id} ${how}, and cannot change. If there is new work to do, create a new todo.`);
  }
  if (event.kind === "noted" && event.text.trim() === "") {
    return refuse('Progress needs "text" that says what happened.');
  }
  return event;
}
