import { resolvePath, shellPath } from "../../bash/paths.ts";
import { lookUp, type Table } from "../../bash/program.ts";
import { ShellScript } from "../../bash/shell-script.ts";
import type { Command, Shell } from "../../bash/tracing/command.ts";
import { subshell, Tracer } from "../../bash/tracing/tracer.ts";
import { anyText, isKnown, quoted, someName, someNumber } from "../../bash/unknowns.ts";
import { databaseRules } from "./databases.ts";
import { editsOf } from "./editors.ts";
import { fileRules } from "./files.ts";
import type { Finding, Hazard, Places, Rule } from "./finding.ts";
import { git } from "./git.ts";
import { runnerRules } from "./runners.ts";
import { serviceRules } from "./services.ts";
import { scriptFile, wrapperRules } from "./wrappers.ts";

/** Where a call runs. Which files matter, such as a package.json, shows only as its command is followed. */
export interface Surroundings {
  readonly cwd: string;
  readonly homeDir: string;
  read(path: string): Promise<string | undefined>;
  exists(path: string): Promise<boolean>;
}

export interface Found {
  readonly hazard: Hazard;
  /** The command at fault, quoted, which may lie deep inside the call. */
  readonly culprit?: string;
}

interface Lead {
  readonly finding: Finding;
  readonly from?: Command;
  /** The project's own scripts are full of words that are only known at run time, and are given the benefit of the doubt. */
  readonly isInFile?: boolean;
}

const rules: Table<Rule> = {
  git,
  ...wrapperRules,
  ...fileRules,

  ...runnerRules,
  ...serviceRules,
  ...databaseRules,
};

const costOfLead = 100;

function findingsOf(command: Command, places: Places): Finding[] {
  const { name, path, args } = command;
  if (!isKnown(name)) return [/^(push|publish|deploy)$/.test(args[0] ?? "") ? "publishes" : "isUnknown"];
  const rule = lookUp(rules, name) ?? lookUp(rules, name.replace(/(?<=^python\d)\.\d+$|-(cli|tools)$/, ""));
  if (rule) return rule(command, places);
  return path.includes("/") ? scriptFile(path, args, command, false) : [];
}

function foundIn(command: Command | undefined, hazard: Hazard): Found {
  return { hazard, culprit: command && quoted(command.path, ...command.args.slice(0, 40)) };
}

export function placesOf({ cwd, homeDir }: Surroundings): Places {
  return { project: resolvePath("/", cwd), home: shellPath(homeDir) };
}

/** One search for the first of the hazards that count. It throws if there is too much to follow. */
export class HazardSearch {
  private readonly tracer = new Tracer();
  private readonly places: Places;
  private readonly shell: Shell;
  /** Scripts may call each other in a circle. */
  private readonly seen = new Set<string>();

  constructor(
    private readonly counts: (hazard: Hazard) => boolean,
    private readonly surroundings: Surroundings,
  ) {
    this.places = placesOf(surroundings);
    const usual = { HOME: this.places.home, TMPDIR: "/tmp", USER: someName, $: someNumber, RANDOM: someNumber };
    const tools = { CC: "cc", CXX: "c++", PYTHON: "python", MAKE: "make", SHELL: "sh" };
    this.shell = {
      cwd: this.places.project,
      variables: new Map(Object.entries({ ...usual, ...tools })),
      functions: new Map(),
    };
  }

  inScript({ tree }: ShellScript): Promise<Found | undefined> {
    return this.among(this.tracer.trace(tree, this.shell).map((command) => ({ kind: "command", command })));
  }

  async among(findings: readonly Finding[]): Promise<Found | undefined> {
    const leads: Lead[] = findings.map((finding) => ({ finding }));
    for (const { finding, from, isInFile } of leads) {
      if (typeof finding === "string") {
        if (this.holds(finding, isInFile)) return foundIn(from, finding);
        continue;
      }
      const origin = {
        from: finding.kind === "command" ? finding.command : from,
        isInFile: isInFile || finding.kind === "file",
      };
      const further = await this.follow(finding, from?.shell ?? this.shell);
      this.tracer.spend(further.length * costOfLead);
      for (const next of further) leads.push({ finding: next, ...origin });
    }
    return undefined;
  }

  private holds(hazard: Hazard, isInFile = false): boolean {
    return this.counts(hazard) && !(isInFile && hazard === "isUnknown");
  }

  private async follow(finding: Exclude<Finding, Hazard>, shell: Shell): Promise<Finding[]> {
    switch (finding.kind) {
      case "command":
        this.tracer.spend(finding.command.args.length);
        return [...findingsOf(finding.command, this.places), ...editsOf(finding.command, this.places)];
      case "script": {
        const { source, cwd, args, file } = finding;
        const key = JSON.stringify([source, cwd, args]);
        this.tracer.spend(key.length);
        if (this.seen.has(key)) return [];
        this.seen.add(key);
        const inner = subshell({ ...shell, cwd }, args);
        if (file) inner.variables.set("0", file).set("BASH_SOURCE", file);
        const commands = this.tracer.trace(new ShellScript(source).tree, inner);
        return commands.map((command) => ({ kind: "command", command }));
      }
      case "file":
        return finding.follow(
          finding.path.includes(anyText) ? undefined : await this.surroundings.read(this.onHost(finding.path)),
        );
      case "if-present":
        return (await this.surroundings.exists(this.onHost(finding.path))) ? [finding.hazard] : [];
    }
  }

  private onHost(path: string): string {
    return this.surroundings.cwd.startsWith("/") ? path : path.replace(/^\/([a-z])\//, "$1:/");
  }
}
