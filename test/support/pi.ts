import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { commit, initRepository, onCleanUp, scratchFolder, writeFiles } from "./scratch.ts";
import { type Script, startScriptedModel } from "./scripted-model.ts";
import type { Api } from "./wire-formats.ts";

export const packageRoot = fileURLToPath(new URL("../..", import.meta.url));
const newer = join(packageRoot, "test/hosts/pi-1.11/node_modules");

export const oldPi = {
  name: "Pi 0.73",
  node: process.execPath,
  cli: join(packageRoot, "node_modules/@mariozechner/pi-coding-agent/dist/cli.js"),
};
export const newPi = {
  name: "Pi 1.11",
  node: join(newer, "node/bin/node"),
  cli: join(newer, "@earendil-works/pi-coding-agent/dist/bundle/cli.js"),
};
export const hosts = [oldPi, newPi];
/** Versions that have some of Pi 1's behaviour and some of Pi 0.73's. */
export const hostsInBetween = ["0.79", "0.83"].map((version) => ({
  name: `Pi ${version}`,
  node: newPi.node,
  cli: join(packageRoot, `test/hosts/pi-${version}/node_modules/@earendil-works/pi-coding-agent/dist/cli.js`),
}));
export type PiHost = typeof oldPi;

export interface WorldOptions {
  script?: Script;
  /** The API through which Pi reaches the scripted model. Chat Completions by default. */
  api?: Api;
  /** The user's do-always.json. */
  config?: string | object;
  /** Committed in the project. */
  files?: Record<string, string | object>;
  /** Plan mode's config.json. */
  planConfig?: string | object;
  settings?: object;
  /** An existing project, in place of a new repository. */
  cwd?: string;
}

/** A scratch home and repository, with the package installed by path and a scripted model as the only one. */
export async function createWorld(host: PiHost, options: WorldOptions = {}) {
  const { api = "openai-completions" } = options;
  const home = scratchFolder();
  const agentDir = join(home, "agent");
  const cwd = options.cwd ?? initRepository(join(home, "project"));
  if (!options.cwd) commit(cwd, "First commit", { "README.md": "# Sample\n", ...options.files });
  const model = await startScriptedModel(options.script ?? (({ prompt }) => `Reply to: ${prompt}`), api);
  writeFiles(agentDir, {
    "models.json": {
      providers: {
        scripted: {
          baseUrl: model.url,
          api,
          apiKey: "not-a-key",
          models: ["scripted-model", "strong", "cheap"].map((id) => ({
            id,
            contextWindow: 100_000,
            reasoning: id === "strong",
            cost: { input: 100, output: 100, cacheRead: 0, cacheWrite: 0 },
          })),
        },
      },
    },
    "settings.json": {
      defaultProvider: "scripted",
      defaultModel: "scripted-model",
      packages: [packageRoot],
      quietStartup: true,
      retry: { baseDelayMs: 400, maxRetries: 2, provider: { maxRetries: 0 } },
      ...options.settings,
    },
    ...(options.planConfig === undefined ? {} : { "extensions/pi-planit/config.json": options.planConfig }),
    ...(options.config === undefined ? {} : { "do-always.json": options.config }),
  });
  // No API key of the developer's may reach Pi, so the environment starts empty.
  const env: Record<string, string> = {
    PATH: [dirname(host.node), process.env.PATH].join(delimiter),
    HOME: home,
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
    PI_OFFLINE: "1",
    PI_CODING_AGENT_DIR: agentDir,
  };

  const start = (...args: string[]) => {
    const child = spawn(host.node, [host.cli, ...args], { cwd, env });
    const exited = once(child, "close");
    onCleanUp(() => child.kill("SIGKILL") && exited);
    return { child, exited };
  };
  /** Runs Pi to its end, with this text piped in. */
  const pipe = async (input: string, ...args: string[]) => {
    const { child, exited } = start(...args);
    child.stdin.end(input);
    const [stdout, stderr, [code]] = await Promise.all([readAll(child.stdout), readAll(child.stderr), exited]);
    return { stdout, stderr, code };
  };
  return {
    host,
    home,
    agentDir,
    cwd,
    env,
    start,
    requests: model.requests,
    prompts: () => model.requests.filter((request) => !request.isCompaction).map(({ prompt }) => prompt),
    reports: () =>
      readdirSync(cwd)
        .filter((name) => name.startsWith("do-always-report"))
        .map((name) => readFileSync(join(cwd, name), "utf8")),
    plans: () =>
      readdirSync(agentDir, { recursive: true, encoding: "utf8" })
        .filter((name) => /^plans.*\.md$/.test(name))
        .map((name) => join(agentDir, name)),
    /** Runs Pi to its end. */
    run: (...args: string[]) => pipe("", ...args),
    pipe,
  };
}

export type World = Awaited<ReturnType<typeof createWorld>>;
