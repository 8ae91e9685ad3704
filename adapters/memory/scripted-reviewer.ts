import type { Reviewer, ReviewRequest } from "../../ports/reviewer.ts";

export type ReviewScript = (request: ReviewRequest) => string | Promise<string>;

/** Answers from a script, by default with no findings, and keeps what it was asked. */
export class ScriptedReviewer {
  readonly requests: ReviewRequest[] = [];

  constructor(private readonly script: ReviewScript = () => "```review\nnone\n```") {}

  readonly review: Reviewer = async (request) => {
    this.requests.push(request);
    return this.script(request);
  };
}
