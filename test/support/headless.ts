import { createHeadless, type HeadlessOptions } from "../../composition/testing.ts";

export const userFile = "/agent/do-always.json";
export const projectFile = "/project/.pi/do-always.json";
export const planConfigFile = "/agent/extensions/pi-planit/config.json";
export const settingsFile = "/agent/settings.json";

export const untracked = (path: string) => ({ path, staged: false, unstaged: false });
export const modified = (path: string) => ({ path, staged: false, unstaged: true });

/** Lets every promise that is not waiting for the test run to its end. */
export const drain = () => new Promise((resolve) => setImmediate(resolve));

type Config = string | object;

export function headless({
  user,
  project,
  plan,
  settings,
  ...options
}: HeadlessOptions & Partial<Record<"user" | "project" | "plan" | "settings", Config>> = {}) {
  const files = { ...options.files };
  for (const [path, config] of [
    [userFile, user],
    [projectFile, project],
    [planConfigFile, plan],
    [settingsFile, settings],
  ] as const) {
    if (config !== undefined) files[path] = typeof config === "string" ? config : JSON.stringify(config);
  }
  const cadence = createHeadless({ ...options, files });
  const said = (level?: string) =>
    cadence.ui.notices.flatMap((notice) => (!level || notice.level === level ? notice.message : [])).join("\n");
  return {
    ...cadence,
    said,
    lastSaid: () => cadence.ui.notices.at(-1)?.message,
    run: (typed: string) => cadence.tasks.command(typed),
    planit: (action: string, typed = "") => cadence.plan.action(action, typed),
    planText: () => cadence.files.texts.get(cadence.planMode.state.path),
    openTodos: () => [...cadence.todos.list.byId.values()].filter(({ status }) => status === "open"),
    /** The same files and session in a new process. */
    restart: (changes = {}) =>
      headless({
        ...options,
        files: Object.fromEntries(cadence.files.texts),
        session: cadence.session.copy(),
        checkpoints: cadence.checkpoints,
        stepCommits: cadence.stepCommits,
        ...changes,
      }),
    reports: () => [...cadence.files.texts].filter(([path]) => path.includes("do-always-report")),
  };
}

/** A script whose runs end when the test says so. */
export function manualRuns() {
  const waiting = [];
  return {
    script: () => new Promise<string>((resolve) => waiting.push(resolve)),
    async end(answer: string | object = "Done.") {
      await drain();
      waiting.shift()(answer);
      await drain();
    },
  };
}
