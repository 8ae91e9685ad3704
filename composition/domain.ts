export { type CommandVerdict, type JudgeOptions, judgeCommand } from "../domain/bash/judge-command.ts";
export { type Candidate, splitFollowUps } from "../domain/follow-ups/candidates.ts";
export { findSteps } from "../domain/plans/steps.ts";
export { type ParsedProposal, parseProposal } from "../domain/proposals/parse-proposal.ts";
export type { Item, Proposal, Tier } from "../domain/proposals/proposal.ts";
export { renderPrompt } from "../domain/tasks/placeholders.ts";
export { parseTaskFile } from "../domain/tasks/task-file.ts";
export { evolveTodos, noTodos, type Todo, type TodoEvent, type TodoList } from "../domain/todos/todos.ts";
export type { Facts } from "../domain/workspace/facts.ts";
