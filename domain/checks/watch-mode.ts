export type Scripts = Readonly<Record<string, string>>;

/** How deep scripts that call scripts are followed. */
const maxDepth = 3;

const watchers = /(?:^|\s)(?:nodemon|watchexec|chokidar|onchange|tsc-watch|npm-watch|entr|cypress open)(?=\s|$)/;
const callsScript = /^(\s*)(?:npm|pnpm|yarn|bun(?= run))(?: run(?:-script)?)? ([\w:.-]+)(?: --(?= ))?(.*)$/s;

/** Each makes a command run once. What CI=true already stops, such as a bare `vitest`, needs none. */
const edits: readonly (readonly [pattern: RegExp, replacement: string])[] = [
  [/\s--watch(?:All|-all)?(?:[= ]true)?(?=\s|$)(?! false)/g, ""],
  [/\s--watch-path[= ]\S+/g, ""],
  // To others, such as jest and npm, -w means something else.
  [/(\b(?:mocha|ava|vitest|tsc|rollup|webpack|tap|vite|babel)\b.{0,200}?)\s-w(?=\s|$)/, "$1"],
  [/\bvitest (?:watch|dev)\b/, "vitest run"],
  [/\b(tsx|webpack) watch\b/, "$1"],
  [/\bng test\b(?!.{0,200}--(?:no-watch|watch[= ]false))/, "ng test --watch=false"],
  [/\bkarma start\b(?!.{0,200}--single-?[rR]un)(.{0,200}\S|)/, "karma start$1 --single-run"],
];

/** A package script as it would run once: itself if it does not watch, and undefined if it can only watch. */
export function withoutWatching(script: string, scripts: Scripts, depth = 0): string | undefined {
  const commands = script.split(/(&&|\|\||;)/).map((command) => commandOnce(command, scripts, depth));
  return commands.includes(undefined) ? undefined : commands.join("");
}

function commandOnce(command: string, scripts: Scripts, depth: number): string | undefined {
  if (watchers.test(command)) return undefined;
  const once = edits.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), command);
  const [, indent, name = "", rest] = callsScript.exec(once) ?? [];
  const called = Object.hasOwn(scripts, name) ? scripts[name] : undefined;
  if (called === undefined || depth >= maxDepth) return once;
  const calledOnce = withoutWatching(called, scripts, depth + 1);
  return calledOnce === called ? once : calledOnce && `${indent}${calledOnce}${rest}`;
}
