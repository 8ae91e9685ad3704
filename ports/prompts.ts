/** Something that the user can type after a slash. */
export interface PromptSource {
  readonly name: string;
  readonly kind: "template" | "skill" | "command";
  readonly origin: "user" | "project";
  readonly path: string;
}

/** The prompt templates, skills and commands that the host has loaded. */
export interface Prompts {
  list(): readonly PromptSource[];
}
