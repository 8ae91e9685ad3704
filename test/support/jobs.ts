import { drain, headless } from "./headless.ts";

export const planPath = "/agent/plans/--project/plan.md";
export const [pass, fail] = [
  { code: 0, output: "" },
  { code: 1, output: "1 test failed" },
];

/** A step is a title, or a title and its check. */
export const planOf = (...steps: (string | [string, string])[]) =>
  `# Shop\n\n${steps
    .map((step, index) => {
      const [title, check] = [step].flat();
      return `### Step ${index + 1}: ${title}\n${check ? `Check: \`${check}\`\n` : ""}`;
    })
    .join("\n")}`;

/** What a model can do in a run. Each call is one request of $0.10, as in a host that asks before each. */
function handsOf(app, run, prompt: string) {
  const request = async (tool: string, input: object, act: () => unknown) => {
    if (hands.isStopped) return undefined;
    run.spend({ input: 100, cost: 0.1 });
    const result = (await run.permit(tool, input)) ?? (await act());
    hands.isStopped = !run.proceed([{ tool, input, result: JSON.stringify(result ?? "") }]);
    return result;
  };
  const todo = (input: object) => request("todo", input, () => app.todos.call(input));
  const hands = {
    app,
    run,
    prompt,
    isStopped: false,
    request,
    todo,
    write: (name: string, text = `${name}\n`) =>
      request("write", { name, text }, () => app.files.write(`/project/${name}`, text)),
    remove: (name: string) => request("bash", { command: `rm ${name}` }, () => app.files.remove(`/project/${name}`)),
    complete: (id = app.openTodos()[0]?.id) => todo({ action: "complete", id }),
    /** Does the first open step: it writes a file named after it. */
    async step() {
      const [open] = app.openTodos();
      await hands.write(`${open.text.split(" ").at(-1)}.txt`);
      return hands.complete(open.id);
    },
    async allSteps() {
      while (app.openTodos().length > 0 && !hands.isStopped) await hands.step();
    },
  };
  return hands;
}

/** A headless instance whose model acts out each run in turn, and the last one ever after. A string is a bare reply. */
export function acting(runs: unknown[], options = {}) {
  const build = (make) => {
    const script = async (prompt, run) => {
      const act = runs.length > 1 ? runs.shift() : runs[0];
      const reply = typeof act === "function" ? await act(handsOf(app, run, prompt)) : act;
      return typeof reply === "string" || ["failed", "aborted"].includes(reply?.kind) ? reply : "Done.";
    };
    const app = make(script);
    return {
      ...app,
      cadence: (typed: string) => app.overview.command(typed),
      /** The user sends a message. Resolves when all that follows from it has ended. */
      async say(message: string) {
        await app.agent.userSends(message);
        await drain().then(app.finished);
      },
      restart: (changes = {}) => build((next) => app.restart({ script: next, ...changes })),
    };
  };
  return build((script) => headless({ shell: () => pass, script, ...options }));
}

/** As `acting`, planning on a saved plan. */
export async function planning(plan: string, runs: unknown[], options = {}) {
  const app = acting(runs, { ...options, files: { [planPath]: plan, ...options.files } });
  const terminal = app.ui.terminal;
  await app.planit("resume", "1");
  if (terminal) await drain();
  return app;
}
