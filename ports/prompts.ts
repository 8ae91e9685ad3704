/** Something that the user can type after a slash. */
export interface PromptSource {
  /** Without the slash. A skill's begins with `skill:`. */
  readonly name: string;
  readonly kind: "template" | "skill" | "command";
  readonly origin: "user" | "project";
  readonly path: string;
}

/** The prompt templates, skills and commands that the host has loaded. */
export interface Prompts {
  list(): readonly PromptSource[];
  /** Reads a template's front matter, and throws if it is not valid. Without it, front matter must be JSON. */
  parseYaml?(yaml: string): unknown;
  /** The user's last message on this branch, for /do-always add. */
  lastMessage?(): string | undefined;
}
