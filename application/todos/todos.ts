import type { Knowledge, News } from "../../domain/briefing/briefing.ts";
import type { BuildState } from "../../domain/plans/state.ts";
import { matchSteps, stepsOf } from "../../domain/plans/step-todos.ts";
import { isRefusal, type Refusal, refuse } from "../../domain/refusal.ts";
import type { Signal } from "../../domain/signal.ts";
import { type Choice, type Completion, completeFrom } from "../../domain/text/completion.ts";
import { excerpt, splitCommand } from "../../domain/text/plain-text.ts";
import {
  type Author,
  change,
  create,
  evolveTodos,
  find,
  noTodos,
  type Todo,
  type TodoEvent,
  type TodoList,
  todoEventSchema,
  withStatus,
} from "../../domain/todos/todos.ts";
import { readTodoCall } from "../../domain/todos/tool.ts";
import { describeTodo, listForModel, listForUser, todoNews } from "../../domain/todos/wording.ts";
import type { Clock } from "../../ports/clock.ts";
import type { SessionStore } from "../../ports/session-store.ts";
import type { Ui } from "../../ports/ui.ts";
import type { PlanMode } from "../phase/plan-mode.ts";
import type { Briefing } from "../shared/briefing.ts";
import { type Outcome, tell } from "../shared/outcome.ts";
import { Stream } from "../shared/stream.ts";

export interface TodoToolResult {
  readonly text: string;
  readonly event?: TodoEvent;
}

const pastTense = { created: "Created", noted: "Added progress to", completed: "Completed", cancelled: "Cancelled" };
const subcommands: readonly Choice[] = [
  ["list", "Show the todos"],
  ["add", "Add a todo"],
  ["done", "Mark a todo as done"],
  ["cancel", "Drop a todo"],
];

/** The one todo list, which the model, the user and a build all change. */
export class Todos {
  readonly changed: Signal<TodoEvent | undefined>;
  private readonly stored: Stream<TodoList, TodoEvent>;

  constructor(
    private readonly planMode: PlanMode,
    briefing: Briefing,
    session: SessionStore,
    private readonly clock: Clock,
    private readonly ui: Ui,
  ) {
    this.stored = new Stream(
      { name: "cadence-todo", schema: todoEventSchema, initial: noTodos, fold: evolveTodos },
      session,
      ui,
    );
    this.changed = this.stored.changed;
    briefing.add("todos", (known) => this.news(known));
  }

  get list(): TodoList {
    return this.stored.state;
  }

  get open(): Todo[] {
    return withStatus(this.list.byId.values(), "open");
  }

  /** A call of the `todo` tool. */
  tool(input: unknown): TodoToolResult | Refusal {
    const call = readTodoCall(input);
    if (isRefusal(call)) return call;
    const { action, id, text } = call;
    if (action === "list" && id === "") return { text: listForModel(this.list) };
    if (action === "create") return this.resultOf(this.create(text, "model"));
    const todo =
      id === ""
        ? refuse(`"${action}" needs the "id" of a todo. Use action "list" to see the ids.`)
        : find(this.list, id, "model");
    if (isRefusal(todo)) return todo;
    if (action === "list") return { text: describeTodo(todo) };
    if (action === "add") {
      return this.resultOf(this.record(change(todo, { kind: "noted", id: todo.id, by: "model", text })));
    }
    return this.resultOf(this.close(todo, action === "complete" ? "completed" : "cancelled", "model"));
  }

  /** The /todos command. */
  async command(typed: string): Promise<Outcome> {
    const [word, rest] = splitCommand(typed);
    if (word === "" || word === "list") {
      const text = listForUser(this.list);
      if (!this.ui.terminal || this.list.byId.size === 0) return tell(this.ui, text);
      await this.ui.terminal.showDocument({ format: "text", text });
      return "done";
    }
    const event = this.userChange(word, rest);
    return tell(this.ui, isRefusal(event) ? event : `${pastTense[event.kind]} todo ${event.id}.`);
  }

  completions(typed: string): Completion[] {
    const [lead] = /^\s*(?:done|cancel)\s+/i.exec(typed) ?? [];
    if (!lead) return completeFrom(subcommands, typed);
    return completeFrom(
      this.open.map(({ id, text }) => [id, excerpt(text, 80)]),
      typed,
      lead,
    );
  }

  /** The id of an open todo with this text, which is created if there is none. */
  ensure(text: string): string {
    const open = this.open.find((todo) => todo.text === text);
    const todo = open ?? this.record(create(this.list, { text, by: "plan" }, this.clock.now()));
    if (isRefusal(todo)) throw new Error(todo.reason);
    return todo.id;
  }

  /** A todo that is created during a build is a step of it. */
  create(text: string, by: Author, plan = this.planMode.unfinishedBuild?.key): TodoEvent | Refusal {
    return this.record(create(this.list, { text, by, plan }, this.clock.now()));
  }

  close(todo: Todo, kind: "completed" | "cancelled", by: Author): TodoEvent | Refusal {
    return this.record(change(todo, { kind, id: todo.id, by }));
  }

  /** The plan is put away. */
  dropSteps(build: BuildState | undefined): void {
    if (build) this.drop(withStatus(stepsOf(build, this.list), "open"));
  }

  /** Gives each step a todo, and returns the ids. A step that had one keeps it, closed or not. */
  trackSteps(found: readonly string[], build: BuildState): string[] {
    const { steps, finished, obsolete } = matchSteps(found, build, this.list);
    const todos = steps.map((step) => (typeof step === "string" ? this.create(step, "plan", build.key) : step));
    this.drop(obsolete);
    return [...finished, ...todos].flatMap((todo) => (isRefusal(todo) ? [] : todo.id));
  }

  /** Takes over todos from another session, with their ids. */
  adopt(todos: readonly Todo[]): void {
    for (const { id, text, plan, notes, status, createdBy, closedBy = "plan" } of todos) {
      this.record({ kind: "created", id, text, plan, by: createdBy });
      for (const note of notes) this.record({ kind: "noted", id, text: note, by: "plan" });
      if (status !== "open") this.record({ kind: status, id, by: closedBy });
    }
  }

  private drop(todos: readonly Todo[]): void {
    for (const todo of todos) this.close(todo, "cancelled", "plan");
  }

  private userChange(word: string, rest: string): TodoEvent | Refusal {
    if (word === "add") return this.create(rest, "user");
    if ((word !== "done" && word !== "cancel") || rest === "") {
      return refuse("Use /todos, /todos add <text>, /todos done <id> or /todos cancel <id>.");
    }
    const todo = find(this.list, rest, "user");
    return isRefusal(todo) ? todo : this.close(todo, word === "done" ? "completed" : "cancelled", "user");
  }

  private record(event: TodoEvent | Refusal): TodoEvent | Refusal {
    if (!isRefusal(event)) this.stored.record(event);
    return event;
  }

  private resultOf(event: TodoEvent | Refusal): TodoToolResult | Refusal {
    return isRefusal(event) ? event : { text: `${pastTense[event.kind]} todo ${event.id}.`, event };
  }

  private news({ version = "0 0", compactions }: Knowledge): News | undefined {
    const [knownCompactions = 0, knownEvents = 0] = version.split(" ").map(Number);
    const text = todoNews(
      this.list,
      knownEvents,
      compactions > knownCompactions,
      this.planMode.unfinishedBuild?.driver !== "manual",
    );
    return text === "" ? undefined : { version: `${compactions} ${this.list.eventCount}`, text };
  }
}
