/** The /planit:<action> commands. */
export const planActions = {
  write: "Save the conversation as a plan, or merge it into the saved one",
  review: "Open the plan in your editor",
  build: 'Carry out the plan: [auto|manual|fresh] [--check "<command>"]',
  replan: "Go back from building to planning",
  undo: "Bring back the plan's previous version",
  resume: "Open a saved plan",
  exit: "Leave plan mode, and keep the plan",
  discard: "Leave plan mode, and offer to delete the plan",
  finish: "End the build, and offer to delete the plan",
  delete: "Delete a saved plan",
};

export type PlanAction = keyof typeof planActions;

export function isPlanAction(word: string): word is PlanAction {
  return Object.hasOwn(planActions, word);
}
