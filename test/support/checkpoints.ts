import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { GitCheckpoints } from "../../adapters/checkpoints/git-checkpoints.ts";
import { MemoryCheckpoints } from "../../adapters/memory/memory-checkpoints.ts";
import { MemoryFileSystem } from "../../adapters/memory/memory-file-system.ts";
import { ProcessRunner } from "../../adapters/process/process-runner.ts";
import { commit, initRepository, onCleanUp, scratchFolder, writeFiles } from "./scratch.ts";

/** Null deletes the file. */
type Edits = Record<string, string | Buffer | null>;

const processes = new ProcessRunner();

/** Real processes, in a scratch home, so that the developer's own git settings play no part. */
function runnerIn(home: string) {
  const env = { HOME: home, XDG_CONFIG_HOME: join(home, ".config"), GIT_CONFIG_NOSYSTEM: "1" };
  return { run: (command) => processes.run({ ...command, env: { ...env, ...command.env } }) };
}

export function setEnvironment(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) {
    const before = process.env[name];
    process.env[name] = value;
    onCleanUp(() => (before === undefined ? delete process.env[name] : Object.assign(process.env, { [name]: before })));
  }
}

export function repositoryWith(files: Record<string, string>, ...options: string[]) {
  const folder = initRepository(scratchFolder(), ...options);
  commit(folder, "First", files);
  return folder;
}

export function onDisk(cwd: string, { retention = undefined, ...folders } = {}) {
  const homeDir = scratchFolder();
  const project = { cwd, homeDir, agentDir: join(homeDir, "agent"), isTrusted: () => true, ...folders };
  const runner = runnerIn(project.homeDir);
  const restart = () => new GitCheckpoints(project, runner, retention);
  const store = join(project.agentDir, "cadence-checkpoints");
  return withSteps({
    ...project,
    project,
    runner,
    store,
    restart,
    checkpoints: restart(),
    text: (path: string) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), "utf8") : undefined),
    pruneAll: () => rmSync(store, { recursive: true }),
    edit(edits: Edits) {
      for (const [path, content] of Object.entries(edits)) {
        if (content === null) rmSync(join(cwd, path), { recursive: true });
        else writeFiles(cwd, { [path]: content });
      }
    },
  });
}

export function inMemory(texts: Record<string, string>) {
  const files = new MemoryFileSystem();
  const checkpoints = new MemoryCheckpoints(files, "/project");
  const world = withSteps({
    cwd: "/project",
    checkpoints,
    restart: () => new MemoryCheckpoints(files, "/project", checkpoints.store),
    text: (path: string) => files.texts.get(`/project/${path}`),
    pruneAll: () => checkpoints.store.clear(),
    edit(edits: Edits) {
      for (const [path, content] of Object.entries(edits)) {
        if (content === null) files.texts.delete(`/project/${path}`);
        else files.texts.set(`/project/${path}`, String(content));
      }
    },
  });
  world.edit(texts);
  return world;
}

function withSteps<World extends { checkpoints; edit }>(world: World) {
  const take = async () => (await world.checkpoints.take()).id;
  return {
    ...world,
    take,
    /** Checkpoints around some edits or an action. `changed` has each path's status. */
    async step(work: Edits | (() => unknown), start?: string) {
      const from = start ?? (await take());
      await (typeof work === "function" ? work() : world.edit(work));
      const to = await take();
      const changes = await world.checkpoints.changes(from, to);
      const changed = Object.fromEntries(changes.map(({ path, status }) => [path, status]));
      return { from, to, changed, undo: () => world.checkpoints.restore(from, Object.keys(changed)) };
    },
  };
}
