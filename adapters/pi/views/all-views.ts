// One bundle, which Pi's launch does not wait for.
export { ChangesView } from "./changes-view.ts";
export { CommitBrowser } from "./commit-browser.ts";
export { DocumentView } from "./document-view.ts";
export { Picker } from "./picker.ts";
export { PlanReviewView } from "./plan-review.ts";
export { Questionnaire } from "./questionnaire.ts";
export { QuestionsView } from "./questions-view.ts";
export { ResultReview } from "./result-review.ts";
export { TaskSelector } from "./task-selector.ts";
