import type { Question } from "./questions.ts";

export function optionText({ label, description }: Question["options"][number]): string {
  return description ? `${label}: ${description}` : label;
}
