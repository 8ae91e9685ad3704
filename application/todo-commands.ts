import type { Knowledge, News } from "../domain/briefing/briefing.ts";
import { isRefusal, type Refusal, refuse } from "../domain/refusal.ts";
import { type Choice, type Completion, completeFrom } from "../domain/text/completion.ts";
import { excerpt, splitCommand } from "../domain/text/plain-text.ts";
import { readTodoCall } from "../domain/todos/call.ts";
import { find, type Todo, type TodoEvent, type TodoList } from "../domain/todos/todos.ts";
import { describeTodo, listForModel, listForUser, todoNews } from "../domain/todos/wording.ts";
import type { Ui } from "../ports/ui.ts";
import type { JobStore } from "./jobs/job-store.ts";
import type { StepTodos } from "./jobs/step-todos.ts";
import type { Briefing } from "./shared/briefing.ts";
import { type Outcome, tell } from "./shared/outcome.ts";
import type { Todos } from "./todos/todos.ts";

export interface TodoToolResult {
  readonly text: string;
  readonly event?: TodoEvent;
}

const pastTense = {
  created: "Created",
  noted: "Added progress to",
  completed: "Completed",
  cancelled: "Cancelled",
  reopened: "Reopened",
};
const subcommands: readonly Choice[] = [
  ["list", "Show the todos"],
  ["add", "Add a todo"],
  ["done", "Mark a todo as done"],
  ["cancel", "Drop a todo"],
];

/** The `todo` tool and the /todos command. */
export class TodoCommands {
  /** When the model last had nothing to be told, so that a long list is not searched before every run. */
  private noNews: { readonly byId: TodoList["byId"]; readonly situation: string } | undefined;

  constructor(
    private readonly todos: Todos,
    private readonly steps: StepTodos,
    private readonly jobs: JobStore,
    briefing: Briefing,
    private readonly ui: Ui,
  ) {
    briefing.add("todos", (known) => this.news(known));
  }

  get list(): TodoList {
    return this.todos.list;
  }

  /** A call of the `todo` tool. Completing a job's step waits for its check and its checkpoint. `signal` stops the check. */
  async call(input: unknown, signal?: AbortSignal): Promise<TodoToolResult | Refusal> {
    const result = this.tool(input);
    const call = readTodoCall(input);
    if (isRefusal(result) || isRefusal(call) || (call.action !== "complete" && call.action !== "cancel")) return result;
    const ending = await this.steps.ending(call.id.trim().toLowerCase(), signal);
    return typeof ending === "string" ? { ...result, text: ending } : (ending ?? result);
  }

  /** As `call`, for a host that cannot wait. The model then hears of a failed check with its next prompt. */
  tool(input: unknown): TodoToolResult | Refusal {
    const call = readTodoCall(input);
    if (isRefusal(call)) return call;
    const { action, id, text } = call;
    if (action === "list" && id === "") return { text: listForModel(this.list) };
    if (action === "create") return resultOf(this.todos.create(text, "model", this.steps.jobForNewTodos()));
    if (action === "block" && id === "") return resultOf(this.steps.block(undefined, text));
    const todo =
      id === ""
        ? refuse(`"${action}" needs the "id" of a todo. Use action "list" to see the ids.`)
        : find(this.list, id, "model");
    return isRefusal(todo) ? todo : resultOf(this.change(todo, action, text));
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
    return tell(this.ui, isRefusal(event) ? event : describeEvent(event));
  }

  completions(typed: string): Completion[] {
    const [lead] = /^\s*(?:done|cancel)\s+/i.exec(typed) ?? [];
    if (!lead) return completeFrom(subcommands, typed);
    return completeFrom(
      this.todos.open.map(({ id, text }) => [id, excerpt(text, 80)]),
      typed,
      lead,
    );
  }

  private change(todo: Todo, action: string, text: string): TodoEvent | Refusal | string {
    if (action === "list") return describeTodo(todo);
    if (action === "add") return this.todos.note(todo, text);
    if (action === "block") return this.steps.block(todo.id, text);
    return action === "complete" ? this.steps.complete(todo) : this.steps.cancel(todo, text);
  }

  private userChange(word: string, rest: string): TodoEvent | Refusal {
    if (word === "add") return this.todos.create(rest, "user", this.steps.jobForNewTodos());
    if ((word !== "done" && word !== "cancel") || rest === "") {
      return refuse("Use /todos, /todos add <text>, /todos done <id> or /todos cancel <id>.");
    }
    const todo = find(this.list, rest, "user");
    return isRefusal(todo) ? todo : this.todos.close(todo, word === "done" ? "completed" : "cancelled", "user");
  }

  private news({ version = "0 0", compactions }: Knowledge): News | undefined {
    const [knownCompactions = 0, knownEvents = 0] = version.split(" ").map(Number);
    const hasForgotten = compactions > knownCompactions;
    const { byId, changedByOthersAt } = this.list;
    const promptNamesSteps = !this.jobs.activeBuild?.isManual;
    const situation = `${version} ${compactions} ${changedByOthersAt} ${promptNamesSteps}`;
    if (this.noNews?.byId === byId && this.noNews.situation === situation) return undefined;
    const text = todoNews(this.list, knownEvents, hasForgotten, promptNamesSteps);
    this.noNews = text === "" ? { byId, situation } : undefined;
    return text === "" ? undefined : { version: `${compactions} ${this.list.eventCount}`, text };
  }
}

function describeEvent({ kind, id }: TodoEvent): string {
  return `${pastTense[kind]} todo ${id}.`;
}

function resultOf(outcome: TodoEvent | Refusal | string): TodoToolResult | Refusal {
  if (typeof outcome === "string") return { text: outcome };
  return isRefusal(outcome) ? outcome : { text: describeEvent(outcome), event: outcome };
}
