import { isRefusal, type Refusal } from "../../domain/refusal.ts";
import type { Signal } from "../../domain/signal.ts";
import {
  type Author,
  change,
  create,
  growTodos,
  noTodos,
  type Todo,
  type TodoEvent,
  type TodoList,
  todoEventSchema,
  withStatus,
} from "../../domain/todos/todos.ts";
import type { Clock } from "../../ports/clock.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import { Stream } from "../shared/stream.ts";

/** The one todo list, which the model, the user and jobs all change. */
export class Todos {
  readonly changed: Signal<TodoEvent | undefined>;
  private readonly stored: Stream<TodoList, TodoEvent>;

  constructor(
    session: SessionStore,
    private readonly clock: Clock,
    ui: Ui,
  ) {
    this.stored = new Stream(
      { name: "cadence-todo", schema: todoEventSchema, initial: noTodos, fold: growTodos },
      session,
      ui,
    );
    this.changed = this.stored.changed;
  }

  get list(): TodoList {
    return this.stored.state;
  }

  get open(): Todo[] {
    return withStatus(this.list.byId.values(), "open");
  }

  /** `plan` is the id of the job that it is a step of. */
  create(text: string, by: Author, plan?: string): TodoEvent | Refusal {
    return this.record(create(this.list, { text, by, plan }, this.clock.now()));
  }

  /** Returns the new todo's id. */
  createStep(title: string, jobId: string): string {
    const todo = this.create(title, "plan", jobId);
    if (isRefusal(todo)) throw new Error(todo.reason);
    return todo.id;
  }

  note(todo: Todo, text: string): TodoEvent | Refusal {
    return this.record(change(todo, { kind: "noted", id: todo.id, by: "model", text }));
  }

  close(todo: Todo, kind: "completed" | "cancelled", by: Author, reason?: string): TodoEvent | Refusal {
    return this.record(change(todo, { kind, id: todo.id, by, text: reason }));
  }

  /** Does nothing to a todo that is closed already, or is not there. */
  closeIfOpen(id: string, kind: "completed" | "cancelled", by: Author): void {
    const todo = this.list.byId.get(id);
    if (todo) this.close(todo, kind, by);
  }

  /** For a step that is rewound. One that was done before its job began has no todo yet. */
  reopen(id: string, title: string, jobId: string): void {
    const todo = this.list.byId.get(id);
    if (!todo) this.record({ kind: "created", id, text: title, plan: jobId, by: "plan" });
    else if (todo.status !== "open") this.record({ kind: "reopened", id, by: "plan" });
  }

  /** Takes over todos from another session, with their ids. */
  adopt(todos: readonly Todo[]): void {
    for (const { id, text, plan, notes, status, createdBy, closedBy = "plan" } of todos) {
      if (this.list.byId.has(id)) continue;
      this.record({ kind: "created", id, text, plan, by: createdBy });
      for (const note of notes) this.record({ kind: "noted", id, text: note, by: "plan" });
      if (status !== "open") this.record({ kind: status, id, by: closedBy });
    }
  }

  private record(event: TodoEvent | Refusal): TodoEvent | Refusal {
    if (!isRefusal(event)) this.stored.record(event);
    return event;
  }
}
