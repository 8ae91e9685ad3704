import { existsSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { shellQuoted } from "../../domain/checks/shell-quoted.ts";
import { type Refusal, refuse } from "../../domain/refusal.ts";
import type { DiscardedChange, SandboxKind } from "../../domain/sandbox/sandbox.ts";
import type { Confinement, Folders, Site } from "./confinement.ts";
import { changesIn } from "./discarded.ts";
import { hostSockets } from "./host-sockets.ts";
import { isOurs, type Layout, layersOver, layoutOf, outermost } from "./layout.ts";
import { foldersOnPath, isWithin, isWithinAny } from "./paths.ts";

/** Root keeps its capabilities unless they are dropped, and could make a mount writable again. */
const isolation = "--unshare-all --unshare-user --cap-drop ALL --new-session --die-with-parent".split(" ");
const system = "--ro-bind / / --dev /dev --proc /proc".split(" ");

/** The ways to use bubblewrap here, the best first. */
export function bubblewraps(site: Site): Confinement[] | Refusal {
  const program = foldersOnPath(site.env)
    .map((folder) => join(folder, "bwrap"))
    .find(existsSync);
  if (!program) return refuse('Install bubblewrap to get one, as with "sudo apt install bubblewrap".');
  const layout = layoutOf(site);
  const everywhere = layersOver([...layout.project, ...layout.surroundings.filter(isOurs)], layout);
  // The home folder may be on a file system that takes no overlay. A container's /tmp cannot hold one's writes.
  const overlays = [everywhere, layersOver(layout.project, layout)].flatMap((layers) =>
    [tmpdir(), "/dev/shm"].map((scratchBase) => new Bubblewrap(program, site, layout, layers, scratchBase)),
  );
  return [...overlays, new Bubblewrap(program, site, layout, [], tmpdir())];
}

class Bubblewrap implements Confinement {
  readonly kind: SandboxKind;
  readonly ownNames: readonly string[];
  private readonly hidden: readonly string[];
  /** What lies in a hidden folder, and is mounted there again. */
  private readonly shown: readonly string[];

  constructor(
    private readonly program: string,
    private readonly site: Site,
    private readonly layout: Layout,
    /** The folders that get an overlay. */
    private readonly layers: readonly string[],
    readonly scratchBase: string,
  ) {
    const { project, surroundings, programs, temporary, emptied } = layout;
    this.kind = layers.length > 0 ? "overlay" : "read-only";
    this.hidden = [...temporary, ...emptied];
    const needed = [...project, ...surroundings, ...programs].filter((path) => isWithinAny(path, this.hidden));
    this.shown = outermost(needed).filter((path) => !isWithinAny(path, layers));
    this.ownNames = needed.flatMap((path) =>
      temporary.flatMap((folder) => (isWithin(path, folder) ? relative(folder, path).split("/", 1) : [])),
    );
  }

  async commandLine(command: string, folders: Folders): Promise<string> {
    const { cwd, temporary, emptied, mounts } = this.layout;
    const mountings = [
      ...temporary.map((path) => ["--bind", folders.temporary, path]),
      ...emptied.map((path) => ["--tmpfs", path]),
      ...this.shown.map((path) => ["--ro-bind", path, path]),
      ...this.layers.map((path, index) => overlay(path, folders, index)),
      ...hostSockets(mounts, (path) => this.isExposed(path)).map((path) => ["--ro-bind", "/dev/null", path]),
    ];
    const outerFirst = mountings.sort((a, b) => (a.at(-1)?.length ?? 0) - (b.at(-1)?.length ?? 0));
    // These are in memory, where the limit on scratch space would not see what is written.
    const sealed = ["/dev", ...emptied].flatMap((path) => ["--remount-ro", path]);
    const variables = ["TMPDIR", "TMP", "TEMP", "XDG_RUNTIME_DIR"]
      .filter((name) => name === "TMPDIR" || name in this.site.env)
      .flatMap((name) => ["--setenv", name, "/tmp"]);
    const shell = this.site.shell(command);
    const options = [...isolation, ...system, ...outerFirst.flat(), ...sealed, ...variables, "--chdir", cwd];
    return [this.program, ...options, "--", shell.program, ...shell.args].map(shellQuoted).join(" ");
  }

  async discarded(folders: Folders): Promise<DiscardedChange[]> {
    const { root, cwd } = this.layout;
    const changes = this.layers.map((layer, index) => {
      if (isWithin(layer, root)) return changesIn(upperOf(folders, index), layer, cwd);
      return isWithin(root, layer) ? changesIn(join(upperOf(folders, index), relative(layer, root)), root, cwd) : [];
    });
    return (await Promise.all(changes)).flat();
  }

  /** No connection passes through an overlay. */
  private isExposed(path: string): boolean {
    return !isWithinAny(path, this.layers) && (!isWithinAny(path, this.hidden) || isWithinAny(path, this.shown));
  }
}

function overlay(path: string, folders: Folders, index: number): string[] {
  const [upper, work] = [upperOf(folders, index), join(folders.own, `work-${index}`)];
  for (const folder of [upper, work]) mkdirSync(folder);
  return ["--overlay-src", path, "--overlay", upper, work, path];
}

function upperOf({ own }: Folders, index: number): string {
  return join(own, `upper-${index}`);
}
