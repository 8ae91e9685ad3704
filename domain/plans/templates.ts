import { paragraphs } from "../text/joined.ts";

const plan = "The plan, from {planFilePath}:\n\n<plan>\n{planContent}\n</plan>";

const planShape =
  'Start with a "# " title. Give the goal, the decisions with their reasons, and then the steps in order as "### Step N: what to do", each with its files. Wherever a quick command can tell that a step works, end the step with a line that is only Check: `command`. It runs in the project folder and must exit with 0 once that step is done. Someone who has not seen this conversation must be able to follow the plan. Put what is undecided under "## Open questions".';

/** Goes with the planning template, the user's own too, since saving depends on it. */
export const howToPresent = `When the plan is finished, present it as Markdown between <plan> and </plan>, each on a line of its own. It is then saved for you, and the user reviews it. Present a revision the same way, whole. ${planShape}`;

export const bundledTemplates = {
  "planning.md":
    "Plan mode is on, in place of any earlier phase. Explore the project and work out an approach with the user, but change nothing: tools that write are blocked. Do not try to get around that. Read the code before you propose, and ask when a choice is the user's to make. Only the user can start the work.",
  "building.md": `Plan mode is off and every tool works. Carry out the plan below, which replaces any earlier version. Where the code shows that it is wrong, say so and adapt.\n\n${plan}`,
  "building-manual.md": `Plan mode is off and every tool works. The user drives this build: do what they ask, with the plan below as context. It replaces any earlier version. Do not start on further steps unasked.\n\n${plan}`,
  "writing.md": `Write the plan that we have worked out, as a Markdown document. Your reply is saved as the plan file, exactly as it is: send the document alone, with no preamble and no fence around it, and write no file yourself. ${planShape}`,
};
export type TemplateName = keyof typeof bundledTemplates;

export const planModeEnded =
  "Plan mode is off and every tool works. The plan no longer applies: do not go on with it unless asked.";
export const buildingWithoutFile =
  "Plan mode is off and every tool works. No plan file was written: the plan is what you and the user agreed on in this conversation.";

export const buildIsDone = "That build is over. Do not carry out the plan again.";
export const draftNotSaved =
  "The version of the plan that you last wrote was not saved. The plan is what its file holds.";

/** Fills a template in one pass. A value that it has no place for is appended, so that none is lost. */
export function fillTemplate(
  template: string,
  values: { planFilePath: string; planContent: string; manualBuildPause?: string },
): string {
  const { manualBuildPause = "" } = values;
  const complete = paragraphs(
    template,
    !template.includes("{planContent}") && plan,
    !template.includes("{manualBuildPause}") && manualBuildPause && "{manualBuildPause}",
  );
  return complete.replace(
    /\{(planFilePath|planContent|manualBuildPause)\}/g,
    (_, key: keyof typeof values) => values[key] ?? "",
  );
}

export function savedPlanNews(planFilePath: string, planContent: string): string {
  return fillTemplate("The plan file replaces any earlier version that you have seen.", { planFilePath, planContent });
}

export interface WriteRequest {
  readonly title?: string;
  /** Where to save it, if not where it is. */
  readonly path?: string;
  readonly instructions?: string;
}

export function writePrompt(
  template: string,
  { title, instructions }: WriteRequest,
  existing: string | undefined,
): string {
  return paragraphs(
    template,
    existing &&
      `The plan file already holds the text below, which the user may have edited. Merge what is new into it and reply with the whole document. Keep all that still holds, the user's edits above all, and keep the titles of steps that stay.\n\n<plan>\n${existing}\n</plan>`,
    title && `The user calls this plan: ${title}`,
    instructions && `The user adds: ${instructions}`,
  );
}
