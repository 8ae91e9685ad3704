import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "./pi.ts";

export const pages = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(join(packageRoot, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

export const readPage = (page: string) => readFileSync(join(packageRoot, page), "utf8");

/** The manual's fenced examples in one language. A config example has its file's name after the language. */
export function examples(language: string) {
  return pages.flatMap((page) =>
    [...readPage(page).matchAll(new RegExp(`^\`\`\`${language}(?: (.*))?\\n([\\s\\S]*?)^\`\`\`$`, "gm"))].map(
      ([, file, text]) => ({ page, file, text }),
    ),
  );
}
