import { refuse } from "../refusal.ts";
import type { BuildRequest } from "./build-request.ts";

export const noEditor = refuse("External editor not set. Set $VISUAL or $EDITOR to edit.");

export interface BuildOptions {
  readonly commit: boolean;
  readonly review: boolean;
  readonly freshSteps: boolean;
  readonly waitsForLimits: boolean;
}

export interface ReviewStep {
  readonly text: string;
  readonly isTicked: boolean;
  readonly check?: string;
  /** Where the step starts in the plan's text, from 1. */
  readonly line: number;
}

export interface PlanComment {
  /** In the plan's text, from 1. */
  readonly line: number;
  /** What that line said when the comment was made. */
  readonly quote: string;
  readonly text: string;
}

/** All that the user can set in a review. Every choice carries it, so that a review can reopen as it was left. */
export interface ReviewInput {
  /** The check of the whole build. Undefined for none. */
  readonly check?: string;
  readonly options: BuildOptions;
  /** For the agent, with the approval. */
  readonly note?: string;
  /** Not yet sent. */
  readonly comments: readonly PlanComment[];
}

export interface PlanReview extends ReviewInput {
  readonly title: string;
  /** Markdown. */
  readonly text: string;
  readonly steps: readonly ReviewStep[];
  readonly openQuestions: readonly string[];
  /** A unified diff from the last version, if there was one. */
  readonly diff?: string;
  readonly canBuildFresh: boolean;
  /** True once the user has gone on without an answer. The review may then close as if they had chosen to keep planning. */
  isOutdated?(): boolean;
}

/** The first three approve the plan. "revise" asks for the comments to be sent, and has at least one. */
export type ReviewAction = "build" | "build-fresh" | "drive" | "revise" | "edit" | "keep-planning";

export interface ReviewChoice extends ReviewInput {
  readonly kind: ReviewAction;
}

export function optionsOf({ commit, review, freshSteps, waitsForLimits }: Partial<BuildOptions> = {}): BuildOptions {
  return {
    commit: commit === true,
    review: review === true,
    freshSteps: freshSteps === true,
    waitsForLimits: waitsForLimits !== false,
  };
}

/** Only what the user changed, so that the rest still follows the plan and the config. */
export function changedIn(shown: ReviewInput, chosen: ReviewInput): BuildRequest {
  const options = Object.entries(chosen.options).filter(
    ([name, isOn]) => shown.options[name as keyof BuildOptions] !== isOn,
  );
  const check = chosen.check === shown.check ? {} : { check: chosen.check ?? (false as const) };
  return { ...Object.fromEntries(options), ...check, note: chosen.note };
}
