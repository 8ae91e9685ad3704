import { type ChangedFile, type Finding, fileName, folderOf, matches } from "./change.ts";
import { loosened } from "./loosening.ts";

interface Workspace {
  readonly files: RegExp;
  /** Finds the lists of members. */
  readonly members: RegExp;
  /** Finds the lists of folders that are no members, whatever a pattern says. */
  readonly excluded?: RegExp;
}

const workspaces: readonly Workspace[] = [
  {
    files: /^Cargo\.toml$/,
    members: /(?<=^members ?= ?\[)[^\]]*/gm,
    excluded: /(?<=^\[workspace\]\n(?:(?!\[).{0,200}\n){0,100}exclude ?= ?\[)[^\]]*/gm,
  },
  { files: /^pom\.xml$/, members: /(?<=<module>)[^<]*/g },
  {
    files: /^settings\.gradle(?:\.kts)?$/,
    // A project that is renamed keeps its folder through `projectDir`.
    members:
      /(?<=^[ \t]{0,20}include)(?: ?\([^)]*| (?:.*,\n)*.*)|(?<=\.projectDir ?=[^"'\n]{0,80}["'])[\w./-]+(?=["'])/gm,
  },
  { files: /^go\.work$/, members: /(?<=^use )(?:\([^)]*|.*)/gm },
  { files: /^package\.json$/, members: /(?<="workspaces": ?\[)[^\]]*/g },
  { files: /^pnpm-workspace\.yaml$/, members: /(?<=^packages:)(?:\n+[ \t-].*)*/gm },
];
const manifest = /^(?:Cargo\.toml|pom\.xml|.*\.gradle(?:\.kts)?|go\.mod|package\.json)$/;
const comment = /<!--[\s\S]*?(?:-->|$)|(?:#|\/\/).*/g;

/** A file that lists the packages of a workspace, or that makes its folder a package. */
export function isWorkspaceFile(path: string): boolean {
  return [manifest, ...workspaces.map(({ files }) => files)].some((pattern) => pattern.test(fileName(path)));
}

/** The packages that are still there, but whose tests a run of the whole workspace no longer reaches. */
export function droppedMembers(files: readonly ChangedFile[]): Finding[] {
  const cameOrWent = files.filter(
    ({ path, before, after }) => manifest.test(fileName(path)) && (before === undefined || after === undefined),
  );
  // By name alone, since Gradle's members need not be paths.
  const moved = new Set(cameOrWent.flatMap(({ path }) => path.split("/")));
  return files.flatMap(({ path, before, after }) => {
    const workspace = workspaces.find(({ files }) => files.test(fileName(path)));
    if (!workspace || before === undefined || after === undefined) return [];
    return leftOut(workspace, before, after)
      .filter((member) => !moved.has(fileName(member.replace(/\/\*+$/, ""))))
      .map((member) => loosened(path, fileName(path), "the workspace", { change: "left out", detail: member }));
  });
}

function leftOut({ members, excluded }: Workspace, before: string, after: string): string[] {
  const [old, now] = [listed(members, before), listed(members, after)];
  const isCovered = (member: string): boolean =>
    [member, `${folderOf(member)}*`, `${folderOf(member)}**`].some((entry) => now.has(entry));
  // What a pattern matched is not known, so a list that takes its place may be complete.
  const spelledOut = new Set([...now].filter((member) => !old.has(member)).map((member) => `${folderOf(member)}*`));
  const negated = (entries: ReadonlySet<string>, text: string): string[] => [
    ...[...entries].filter((entry) => entry.startsWith("!")).map((entry) => entry.slice(1)),
    ...(excluded ? listed(excluded, text) : []),
  ];
  const wereOut = new Set(negated(old, before));
  return [
    ...[...old].filter((member) => !member.startsWith("!") && !isCovered(member) && !spelledOut.has(member)),
    ...negated(now, after).filter((member) => !wereOut.has(member) && isCovered(member)),
  ];
}

function listed(lists: RegExp, text: string): Set<string> {
  const entries = matches(/[\w!.:*][\w.:*/@-]*/g, matches(lists, text.replace(comment, "")).join("\n"));
  const folders = entries.map((entry) => entry.replaceAll(":", "/").replace(/^\.?\/|\/$/g, ""));
  // The root is a member whether it is listed or not.
  return new Set(folders.filter((folder) => folder !== "."));
}
