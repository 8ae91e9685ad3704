import type { EndedCall } from "../domain/turns/run.ts";
import type { Usage } from "../domain/turns/usage.ts";

export interface ReviewTool {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly parameters: object;
  run(input: unknown): string;
}

export interface ReviewRequest {
  /** The system prompt. */
  readonly instructions: string;
  readonly prompt: string;
  /** As `provider/id`. By default it is the model in use. */
  readonly model?: string;
  /** The paths in the prompt are relative to this folder. The model needs to read nothing outside it. */
  readonly folder: string;
  /** Whether git ignores this absolute path. Such a file may hold secrets, so the model must not read it. */
  isIgnored(path: string): Promise<boolean>;
  /** To offer to the model, beside the host's own tools that read. It gives the changes that the prompt leaves out. */
  readonly diffTool: ReviewTool;
  /** Aborts when the user stops the review, or a bound does. */
  readonly signal: AbortSignal;
  /** To report what each request to the model used. */
  spend(usage: Partial<Usage>): void;
  /** To ask before each further request, with the last reply's calls and their results. On false the review must end. */
  proceed(calls?: readonly EndedCall[]): boolean;
}

/** Holds a new conversation, with nothing of the builder's in it and no tool that writes, and gives its final reply. */
export type Reviewer = (request: ReviewRequest) => Promise<string>;
