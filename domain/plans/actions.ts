/** The /planit:<action> commands. */
export const planActions = {
  write: "Have the plan written down now: [name, path or instructions]",
  review: "Open the plan in your editor, or else in the review",
  build: 'Carry out the plan: [path] [auto|manual|fresh] [--check "<command>"]',
  replan: "Go back from building to planning",
  undo: "Bring back the plan's previous version. The code stays",
  resume: "Open a saved plan, or any Markdown file",
  export: "Move the plan into the repository: <path>",
  exit: "Leave plan mode, and keep the plan",
  discard: "Leave plan mode, and offer to delete the plan",
  finish: "End the build, and keep the plan",
  delete: "Delete a saved plan",
};

export type PlanAction = keyof typeof planActions;

export function isPlanAction(word: string): word is PlanAction {
  return Object.hasOwn(planActions, word);
}
