import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MemorySessionStore } from "../../adapters/memory/memory-session-store.ts";
import { createCadence, FunctionAgent } from "../../composition/index.ts";
import { keys } from "../support/keys.ts";
import { createWorld, newPi, type World } from "../support/pi.ts";
import { startRpc } from "../support/rpc.ts";
import { eventually, writeFiles } from "../support/scratch.ts";
import { startTerminal } from "../support/terminal.ts";
import { median, timed, timeToPaint } from "./measure.ts";
import { historyOf, promptFiles, repositoryOf } from "./repositories.ts";
import { sessionOf } from "./sessions.ts";

const question = "Shall I go on?";
const open = (options = {}) => createWorld(newPi, { script: () => question, ...options });

/** Its task `t` changes this many files each time, in a project that has 70 times as many. */
async function changing(count: number) {
  const check = `for n in $(seq ${count}); do echo more >> changed-$n.js; done`;
  const config = [{ name: "t", prompt: "p", autoRun: true, check }];
  return open({ config, cwd: await repositoryOf(70 * count), script: () => "Done." });
}

interface Scenario {
  world: World;
  command: string;
  /** What the command ends by showing. Without it, the command is timed until the model has its request. */
  shows?: RegExp;
  /** A command that prepares it, and what that ends by showing. */
  before?: [command: string, shows: RegExp];
  session?: () => string;
}

/** Each with its usual size. It is also run at ten times that. */
const scenarios: [string, number, (size: number) => Promise<Scenario>][] = [
  [
    "Listing # tasks",
    15,
    async (size) => {
      const config = Array.from({ length: size }, (_, n) => ({ name: `Task ${n + 1}`, prompt: "p", when: "git" }));
      return { world: await open({ config }), command: "/do-always list", shows: new RegExp(`${size}\\. Task`) };
    },
  ],
  [
    "Sending a task with # changed files",
    50,
    async (size) => {
      const config = [{ name: "t", prompt: "{{files_changed}} {{diff_stat}}", autoRun: true, requireDirty: true }];
      return { world: await open({ config, cwd: await repositoryOf(14 * size, size) }), command: "/do-always t" };
    },
  ],
  [
    "Running a task on the last of # commits",
    3000,
    async (size) => {
      const config = [{ name: "t", prompt: "{{last_commit}} {{branch}}", autoRun: true }];
      return { world: await open({ config, cwd: historyOf(size) }), command: "/do-always t" };
    },
  ],
  [
    "Starting the build of a plan with # steps",
    20,
    async (size) => {
      const world = await open();
      const steps = Array.from(
        { length: size },
        (_, n) => `### Step ${n}: Do part ${n}\n\n${"Some detail. ".repeat(40)}\n`,
      );
      writeFiles(join(world.cwd, ".pi/plans"), { "plan.md": `# Plan\n\n${steps.join("\n")}` });
      return { world, before: ["/planit:resume 1", /Plan/], command: "/planit:build auto" };
    },
  ],
  [
    "Sending one of # prompt files",
    50,
    async (size) => {
      const world = await open();
      writeFiles(world.agentDir, {
        ...promptFiles(size),
        "prompts/go.md": '---\n{ "autoRun": true }\n---\nLook at $1.',
      });
      return { world, command: "/do-always go -- src" };
    },
  ],
  [
    "A checked task that changes # files, to its receipt",
    10,
    async (size) => ({ world: await changing(size), command: "/do-always t", shows: /Spent: / }),
  ],
  [
    "Showing a diff of # files",
    10,
    async (size) => ({
      world: await changing(size),
      before: ["/do-always t", /Spent: /],
      command: "/cadence diff",
      shows: /\+ ?more/,
    }),
  ],
  [
    "Rewinding # files",
    10,
    async (size) => ({
      world: await changing(size),
      before: ["/do-always t", /Spent: /],
      command: "/cadence rewind --yes",
      shows: /rewind undo/,
    }),
  ],
  [
    "Showing # todos",
    100,
    async (size) => {
      const world = await open();
      return { world, session: sessionOf(world, 10 * size, size), command: "/todos", shows: /\d+ open todos/ };
    },
  ],
  [
    "Sending a message in a session of # entries",
    1000,
    async (size) => {
      const world = await open();
      return { world, session: sessionOf(world, size, size / 10), command: "/planit look" };
    },
  ],
];

async function untilRequest({ requests }: World, send: () => unknown) {
  const [count, start] = [requests.length, performance.now()];
  send();
  return (await eventually(() => requests[count])).receivedAt - start;
}

const sessionArguments = ({ session }: Scenario) => (session ? ["--session", session()] : []);

const templatesIn = (folder: string) =>
  (existsSync(folder) ? readdirSync(folder) : []).map((file) => ({
    name: file.replace(/\.md$/, ""),
    kind: "template",
    origin: "user",
    path: join(folder, file),
  }));

/** Each times the command's first use in a new process or instance. */
const interfaces = {
  async terminal(scenario: Scenario) {
    const { world, before, command, shows } = scenario;
    const terminal = await startTerminal(world, { args: sessionArguments(scenario) });
    if (before) await terminal.submit(before[0]).then(() => terminal.see(before[1]));
    await terminal.press(`\x1b[200~${command}\x1b[201~`);
    return (
      shows ? timeToPaint(terminal, keys.enter, shows) : untilRequest(world, () => terminal.write(keys.enter))
    ).finally(terminal.kill);
  },
  async RPC(scenario: Scenario) {
    const { world, before, command, shows } = scenario;
    const rpc = startRpc(world, ...sessionArguments(scenario));
    await rpc.send({ type: "get_state" });
    if (before) await Promise.all([rpc.next(({ message }) => before[1].test(message)), rpc.prompt(before[0])]);
    const send = () => rpc.prompt(command).catch(() => {});
    return (
      shows
        ? timed(() => Promise.all([rpc.next(({ message }) => shows.test(message)), send()]))
        : untilRequest(world, send)
    ).finally(rpc.kill);
  },
  "print (whole process)": (scenario: Scenario) =>
    timed(() =>
      scenario.world.run(...sessionArguments(scenario), "-p", ...[scenario.before?.[0] ?? [], scenario.command].flat()),
    ),
  async library({ world: { cwd, agentDir, home }, before, command, session: file }: Scenario) {
    const session = new MemorySessionStore();
    const entries = file
      ? readFileSync(file(), "utf8")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];
    for (const { customType = "message", data = {} } of entries) session.append(customType, data);
    const { tasks, plan, todos, overview } = createCadence({
      session,
      agent: new FunctionAgent(({ prompt }) => (prompt === "p" ? "Done." : question)),
      prompts: { list: () => templatesIn(join(agentDir, "prompts")) },
      project: { cwd, agentDir, homeDir: home, isTrusted: () => true },
      ui: { notify() {}, setWidget() {}, setStatus() {} },
    });
    const run = (typed: string) => {
      const [, name, action, rest] = /^\/([\w-]+):?(\w*) ?(.*)/.exec(typed);
      return action
        ? plan.action(action, rest)
        : { "do-always": tasks, planit: plan, todos, cadence: overview }[name].command(rest);
    };
    if (before) await run(before[0]);
    return timed(() => run(command));
  },
};

/** The baseline of each row is the same command at the usual size. */
export async function features() {
  const rows = [];
  for (const [title, usual, build] of scenarios) {
    const [small, large] = [await build(usual), await build(10 * usual)];
    for (const { world } of [small, large]) await world.run("-p", "hello");
    for (const [name, time] of Object.entries(interfaces)) {
      const thrice = async (scenario: Scenario) =>
        median([await time(scenario), await time(scenario), await time(scenario)]);
      rows.push({
        what: `${title.replace("#", `${10 * usual} against ${usual}`)}, ${name}`,
        baseline: await thrice(small),
        ours: await thrice(large),
        unit: "ms",
      });
    }
  }
  return rows;
}
