const programs =
  /^(?:npm|npx|pnpm|yarn|bunx?|deno|node|tsc|tsx|jest|vitest|eslint|biome|prettier|playwright|python3?|pytest|uvx?|poetry|tox|ruff|mypy|pyright|cargo|go|gofmt|make|just|cmake|ctest|bazel|mvn|gradle|sbt|dotnet|swift|xcodebuild|flutter|dart|bundle|rake|rails|rspec|ruby|php|composer|phpunit|mix|zig|nix|docker|terraform|helm|kubectl|git|curl|grep|rg|diff|cmp|ls|cat|jq|test|cd|sh|bash|shellcheck)$/;
const fileName = /^(?!\.{0,2}\/)\S+(?:\.(?!sh$|bat$|cmd$|ps1$|exe$)[a-z]{1,6}(?::[\d-]+)?|\/)$/i;
const expression = /^(?:[\w.$:]+\(|https?:|(?:GET|POST|PUT|PATCH|DELETE) \/|[\w.]+ (?:[=!]=*) )/;

const succeeds =
  /^(?:(?:all|both|still|now|should|must|it|is|are|be|stays?|expect(?:ed|s)?:?|\d+|(?:new |existing )?tests?) ){0,5}(?:pass(?:es|ing|ed)?|succeeds?|green|clean|ok|compiles?|builds?|prints?|outputs?|(?:runs?|completes?) (?:clean|success|without)\w*|(?:exits?|exit code|returns?)(?: with)?(?: code)? (?:0|zero|cleanly)|(?:(?:reports?|shows?|has|with) )?(?:no|0|zero) (?:\w+ )?(?:errors|failures|warnings))\b|^(?:全部|全て|すべて|が|应)*(?:通过|通る|成功|パス|통과|проходит|pasa|passa|passe)/i;
const noFaults = /\b(?:no|0|zero|without(?: any)?) (?:\w+ )?(?:errors?|failures?|failed|warnings?)\b/gi;
const fails =
  /\b(?:fail\w*|errors?|red|non-?zero|exits?(?: with)?(?: code)? [1-9]|nothing|empty|(?:no|0|zero) (?:match|hit|result|output)\w*|usage|except|once|after|only)\b/i;

/** A file, a call or an address, which people put in backticks too. */
export function namesSomething(code: string): boolean {
  return fileName.test(code) || expression.test(code);
}

/** Whether it starts as commands do. So does a variable called `total`. */
export function couldBeCommand(code: string): boolean {
  return /^(?:[a-z][a-z\d-]*|\.\/\S+|(?:\S+\/)?bin\/\S+|\S+\.sh)$/.test(programOf(code)) && !namesSomething(code);
}

/** Whether it can be nothing else: it runs a well-known program or a script, or it has options. */
export function isPlainlyCommand(code: string): boolean {
  const program = programOf(code);
  const isKnown = programs.test(program) && (program !== code || !/^(?:test|diff|bundle|node)$/.test(code));
  return couldBeCommand(code) && (isKnown || /[/.]/.test(program) || / (?:--?[a-z]|&& )/i.test(code));
}

const proseWord =
  /\b(?:the|that|sure|to|is|are|should|and|or|with|in|on|all|no|pass\w*|fails?|works?|shows?|green|succeeds?)(?: |$)/i;
const alsoAWord = /^(?:test|diff|cat|bundle|mix|just|go|make|swift|node|rails|git|docker|curl|grep|helm|python)$/;

/** Whether text without backticks is a command, and not a sentence that starts like one, as "make sure it loads" does. */
export function isBareCommand(text: string): boolean {
  const program = programOf(text);
  const words = text.replace(/"[^"]*"|'[^']*'|\S*[-/._=]\S*/g, "");
  const looksTyped = / --?\w|\/|^\w+ (?:test|check|build|lint|vet)$/.test(text);
  const isKnown = programs.test(program) || program.startsWith("./");
  const isShort = words.trim().split(/\s+/).length <= 4;
  return (
    isKnown && isShort && !/[`(,]/.test(words) && !proseWord.test(words) && (looksTyped || !alsoAWord.test(program))
  );
}

/** A server never ends, and a command with a blank to fill in cannot run. */
export function runsByItself(command: string): boolean {
  return !/(?:run|npm|pnpm|yarn|bun|make|next|artisan) (?:dev|start|serve|preview)\b|runserver|--watch(?:All)?(?: |$)|compose up$|<[\w -]{1,30}>| \.\.\.|…/.test(
    command,
  );
}

/** Whether the words after a command, such as "passes" or "should print ok", mean that it exits with 0. */
export function expectsSuccess(remark: string): boolean {
  return succeeds.test(remark) && !expectsFailure(remark);
}

/** As a new test does before the fix, and a search that should find nothing. */
export function expectsFailure(remark: string): boolean {
  return fails.test(remark.replace(noFaults, ""));
}

function programOf(code: string): string {
  return code.split(" ").find((word) => !/^[A-Z_][A-Z\d_]*=/.test(word)) ?? "";
}
