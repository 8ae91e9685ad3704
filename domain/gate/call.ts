export interface ToolCall {
  readonly tool: string;
  readonly input: unknown;
  /** The tools that the model has now. A refusal names those that it may use instead. */
  readonly activeTools?: readonly string[];
  /** What the host knows of the tool. The hints are the tool's own claims. */
  readonly traits?: {
    readonly readOnlyHint?: boolean;
    readonly destructiveHint?: boolean;
    /** False where another extension supplies the tool, as one that runs `bash` over SSH does. */
    readonly isBuiltIn?: boolean;
  };
}

/** What a run is held to, besides the phase. A run with no terms is an ordinary one. */
export interface Terms {
  readonly readOnly?: boolean;
  /** A countdown started the run, so nobody has approved anything in it. */
  readonly byTimer?: boolean;
  /** The run is a task that promises not to push or publish. */
  readonly neverPushes?: boolean;
}

/** A reason is written for the model. */
export type Verdict =
  | { readonly kind: "allow" }
  | { readonly kind: "sandbox"; readonly command: string }
  | ({ readonly kind: "ask"; readonly reason: string } & RunRequest)
  | { readonly kind: "refuse"; readonly reason: string };

/** A command that only reads, but for the tests, builds or scripts that it runs. */
export interface RunRequest {
  readonly command: string;
  /** What each is called, such as `npm test`. Undefined if one has no name by which to allow it again, as inline code has not. */
  readonly names: readonly string[] | undefined;
}
