// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Pi's placeholders look like that
import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { ApprovalFile } from "../../application/catalog/approval-file.ts";
import { Approvals } from "../../application/catalog/approvals.ts";
import { Library } from "../../application/catalog/library.ts";
import { Messages } from "../../application/catalog/messages.ts";
import { PromptLibrary } from "../../application/catalog/prompt-library.ts";
import { TaskConfig } from "../../application/catalog/task-config.ts";
import { resolveSteps, savedChain } from "../../domain/chains/steps.ts";
import { buildMenu } from "../../domain/tasks/menu.ts";
import { renderPrompt } from "../../domain/tasks/placeholders.ts";
import { parsePromptFile } from "../../domain/tasks/prompt-file.ts";
import { parseRequest } from "../../domain/tasks/request.ts";
import { headless } from "../support/headless.ts";

const newerPi = "../hosts/pi-1.11/node_modules/@earendil-works/pi-coding-agent/dist";
const { expandPromptTemplate } = await import(`${newerPi}/core/prompt-templates.js`);
const { parseFrontmatter } = await import(`${newerPi}/utils/frontmatter.js`);

const facts = { branch: "main", existingPaths: new Set() };
const parseYaml = (yaml: string) => parseFrontmatter(`---\n${yaml}\n---`).frontmatter;

/** As Pi would list these files: `name` is the user's template, `project/name` the project's, `skill:name` a skill. */
function withPrompts(texts: Record<string, string>, options = {}) {
  const app = headless(options);
  app.prompts.parseYaml = parseYaml;
  app.prompts.sources.push({ name: "deploy", kind: "command", origin: "user", path: "/agent/extensions/deploy.ts" });
  for (const [key, text] of Object.entries(texts)) {
    const name = key.replace("project/", "");
    const [origin, folder] = name === key ? ["user", "/agent"] : ["project", "/project/.pi"];
    const kind = name.startsWith("skill:") ? "skill" : "template";
    const path = kind === "skill" ? `${folder}/skills/${name.slice(6)}/SKILL.md` : `${folder}/prompts/${name}.md`;
    app.files.texts.set(path, text);
    if (!texts[`project/${key}`]) app.prompts.sources.push({ name, kind, origin, path });
  }
  const project = { cwd: "/project", agentDir: "/agent", isTrusted: () => true };
  const { files, ui } = app;
  const library = new Library(
    new TaskConfig(project, files, ui),
    new PromptLibrary(app.prompts, project, files, app.clock, ui),
  );
  const approvals = new Approvals(new ApprovalFile(project, files), library, ui);
  return {
    ...app,
    messages: new Messages(library, approvals, { read: async () => facts }),
    menu: async () => buildMenu((await library.load()).catalog, facts),
  };
}

describe("a prompt template", () => {
  test("is listed beside the built-in tasks, with its hint and description or else its first line", async () => {
    const app = withPrompts({
      audit: "---\ndescription: Audit it\nargument-hint: [path]\n---\nGo",
      bare: "\nFirst\nMore",
    });
    await app.run("list");
    expect(app.said()).toMatch(/12\. Commit .*\nOther\n 13\. audit - \[path\] - Audit it\n 14\. bare - First$/);
  });

  test("gives way to do-always.json, whose tasks may still name it", async () => {
    const app = withPrompts({ audit: "Audit $1" }, { user: [{ name: "Audit", prompt: "/audit src" }] });
    await app.run("audit");
    expect(app.agent.prompts).toEqual(["Audit src"]);
  });

  test("takes task fields from its front matter, saved in any way", async () => {
    const text =
      "\uFEFF---\r\nname: Shipping\r\nRead-Only: true\r\nguards:\r\n  - type: requireBranch\r\n    value: dev\r\n---\r\nGo";
    const app = withPrompts({ ship: text });
    expect((await app.menu()).listed.at(-1)).toMatchObject({ name: "ship", readOnly: true });
    await app.run("shipping");
    expect(app.said()).toBe('"ship" is blocked: it needs the branch "dev", and you are on "main".');
  });

  test.each([
    "mode: agent",
    "model: sonnet",
    "model: GPT-5 (copilot)",
    "model: [a, b]",
    "allowed-tools: Bash",
    "models: 2",
  ])("runs without a warning with another tool's %s", async (line) => {
    const app = withPrompts({ a: `---\n${line}\n---\nGo` });
    expect(await app.run("a")).toBe("done");
    expect(app.said("warning")).toBe("");
  });

  test.each([
    ["---\nreadOnly: yes please\n---\nGo", 'Fix "readOnly" in /agent/prompts/a.md'],
    ["---\nreadOnly: [\n---\nGo", "/agent/prompts/a.md cannot be read: its front matter is not valid"],
    ["---\ndescription: Nothing\n---\n", "/agent/prompts/a.md has no prompt"],
  ])("is refused when it is %j", async (text, reason) => {
    const app = withPrompts({ a: text });
    expect(await app.run("a")).toBe("failed");
    expect(app.lastSaid()).toContain(reason);
  });

  test.each([
    ["readOnyl: true", "readOnly"],
    ["checks: npm test", "check"],
  ])("is warned about for the slip %j in a restriction", async (line, meant) => {
    const app = withPrompts({ a: `---\n${line}\n---\nGo` });
    await app.run("list");
    expect(app.said("warning")).toContain(`Did you mean "${meant}"?`);
  });

  test("is run from the selector as the file is now", async () => {
    const app = withPrompts({ a: "---\nmode: run\n---\nOld" }, { mode: "terminal" });
    await app.run("");
    await app.files.write("/agent/prompts/a.md", "---\nmode: run\n---\nNew");
    app.ui.terminal.pickTasks = async (menu) => ({ kind: "task", task: menu.listed.at(-1) });
    await app.run("");
    expect(app.agent.prompts).toEqual(["New"]);
  });

  test("can be picked for commits", async () => {
    const commit = { hash: "abc1234", subject: "Fix it", author: "A", at: 0, parents: [] };
    const app = withPrompts({ audit: "Audit." }, { mode: "terminal", git: { commits: [commit] } });
    app.ui.terminal.pickCommits = async () => [commit];
    app.ui.dialogs.chooses = (options) => options.findIndex((option) => option.startsWith("audit"));
    await app.run("browse commits");
    expect(app.agent.prompts).toEqual([expect.stringMatching(/^Audit\.\n\nSelected commits:\n.*Fix it/)]);
  });

  test("of a project needs approval to replace the user's, also where a task names it", async () => {
    const app = withPrompts({ audit: "Mine", "project/audit": "Theirs" }, { user: [{ name: "a", prompt: "/audit" }] });
    for (const typed of ["audit", "a", "chain /audit"]) expect(await app.run(typed)).toBe("failed");
    expect((await app.messages.expand("/audit")).reason).toContain("/cadence approve audit");
    await app.overview.command("approve audit");
    await app.run("a");
    expect(app.agent.prompts).toEqual(["Theirs"]);
  });

  test("of a project needs approval for its check", async () => {
    const app = withPrompts({ "project/lint": "---\ncheck: make lint\n---\nGo" });
    for (const typed of ["lint", "chain /lint"]) {
      await app.run(typed);
      expect(app.lastSaid()).toContain("/cadence approve make lint");
    }
  });
});

describe("arguments", () => {
  const render = (text: string, args: string) =>
    renderPrompt(
      parsePromptFile(text, { name: "t", origin: "user", path: "t.md" }, parseYaml, () => {}).prompt,
      facts,
      { args },
    );

  test("are filled as Pi 1.11 fills them", () => {
    const textOf = (...parts: string[]) =>
      fc.array(fc.constantFrom(...parts), { maxLength: 14 }).map((all) => all.join(""));
    const bodies = textOf(
      "$",
      "${",
      "}",
      "{{",
      "@",
      ":",
      ":-",
      "0",
      "1",
      "2",
      "ARGUMENTS",
      "${@:",
      "${2:-",
      " ",
      "\n",
      "x",
    );
    const typed = textOf('"', "'", "\\", " ", " ", "\n", "a", "b", "$1", "$&", "{{branch}}", "{{args}}");
    fc.assert(
      fc.property(bodies, typed, (body, args) => {
        const content = `$3|${body}`;
        expect(render(content, args)).toBe(expandPromptTemplate(`/t ${args}`, [{ name: "t", content }]));
      }),
      { seed: 1, numRuns: 3000 },
    );
  });

  test.each([
    ["$1 on {{branch}}: {{args}}", "'{{branch}} $2' x", "{{branch}} $2 on main: '{{branch}} $2' x"],
    ["{{$1}}", "branch", "{{branch}}"],
    ["No place.", "kept", "No place.\n\nkept"],
  ])("in %j, %j gives %j", (text, args, prompt) => {
    expect(render(text, args)).toBe(prompt);
  });

  test("leave a dollar sign in a JSON task alone", () => {
    expect(renderPrompt("awk '{print $1}'", facts, { args: "x" })).toBe("awk '{print $1}'\n\nx");
  });
});

describe("naming a template or a skill", () => {
  const texts = {
    audit: "---\nreadOnly: true\n---\nAudit $1 for ${2:-bugs}",
    "skill:pdf": "---\nname: pdf\n---\nUse $1 {{date}}",
  };
  const skill =
    '<skill name="pdf" location="/agent/skills/pdf/SKILL.md">\nReferences are relative to /agent/skills/pdf.\n\nUse $1 {{date}}\n</skill>';

  test.each([
    ["/audit src", "", "Audit src for bugs"],
    ["/Audit src", "leaks", "Audit src for leaks"],
    ["/audit {{args}} {{ branch }}", '"a b"', "Audit a b for main"],
    ["/skill:pdf read {{branch}}", "now", `${skill}\n\nread main\n\nnow`],
    ["/etc/hosts is wrong", "", "/etc/hosts is wrong"],
  ])("in the prompt %j with the arguments %j", async (prompt, args, sent) => {
    const app = withPrompts(texts, { user: [{ name: "a", prompt }] });
    await app.run(`a -- ${args}`);
    expect(app.agent.prompts).toEqual([sent]);
  });

  test("keeps a read-only template read-only", async () => {
    const app = withPrompts(texts, { user: [{ name: "a", prompt: "/audit src" }] });
    expect(resolveSteps(await app.menu(), "a, /audit x")).toMatchObject([{ readOnly: true }, { readOnly: true }]);
  });

  test.each([
    ["/audi src", 'There is no prompt template or skill "/audi". Did you mean "/audit"?'],
    ["/skill:none", 'There is no prompt template or skill "/skill:none"'],
    ["/deploy now", '"/deploy" is a command'],
  ])("%s is refused before anything is sent", async (prompt, reason) => {
    const app = withPrompts(texts, { user: [{ name: "a", prompt }] });
    for (const typed of ["a", "chain audit, a", `chain audit, ${prompt}`]) {
      expect(await app.run(typed)).toBe("failed");
      expect(app.lastSaid()).toContain(reason);
    }
    expect((await app.messages.expand(prompt)).reason).toContain(reason);
    expect(app.agent.prompts).toEqual([]);
  });

  test.each([
    ["/audit\n{{branch}}", "Audit {{branch}} for bugs"],
    ["/skill:pdf a.pdf", `${skill}\n\na.pdf`],
    ["Plain {{branch}}", "Plain {{branch}}"],
  ])("in the message %j", async (message, sent) => {
    expect(await withPrompts(texts).messages.expand(message)).toBe(sent);
  });
});

describe("chains", () => {
  const tasks = [{ name: "fix", prompt: "Fix." }];

  test("steps may repeat, and carry their own arguments", async () => {
    const app = withPrompts(
      { audit: "Audit $1" },
      { user: { tasks, chains: { c: ["fix -- a, b", "/audit src", "fix"] } } },
    );
    const menu = await app.menu();
    const prompts = (typed) =>
      resolveSteps(menu, typed).map((step) => renderPrompt(step.prompt, facts, { args: step.args ?? "all" }));
    expect(prompts("c")).toEqual(["Fix.\n\na, b", "Audit src", "Fix.\n\nall"]);
    expect(prompts(parseRequest('chain "fix -- x", audit -- all').steps)).toEqual(["Fix.\n\nx", "Audit all"]);
  });

  test("until gets three rounds by default, and a project's needs approval", async () => {
    const app = withPrompts({}, { project: { tasks, chains: { c: { Steps: ["fix"], until: "make test" } } } });
    expect(savedChain(await app.menu(), "c").loop).toEqual({ until: "make test", maxRounds: 3 });
    expect(await app.run("chain c")).toBe("failed");
    expect(app.lastSaid()).toContain("/cadence approve make test");
  });

  test.each([{ until: 7 }, { untill: "make" }, { until: "make", maxRounds: 0 }, { maxRounds: 2 }])(
    "one with %j does not run unchecked",
    async (fields) => {
      const app = headless({ user: { tasks, chains: { loop: { steps: ["fix"], ...fields } } } });
      expect(await app.run("chain loop")).toBe("failed");
      expect(app.said("warning")).toContain('chain "loop" is ignored');
    },
  );
});

describe("/do-always add", () => {
  test.each([
    ["add a -- Greet $1", "Greet you"],
    ["add a", "---\nreadOnly: maybe\n---\nThe last message\n\nyou"],
  ])("%s saves a task that works at once", async (typed, sent) => {
    const app = withPrompts({});
    app.prompts.lastMessage = () => "---\nreadOnly: maybe\n---\nThe last message";
    await app.run(typed);
    expect(app.lastSaid()).toBe("Saved /agent/prompts/a.md. Run it with /do-always a.");
    await app.run("a -- you");
    expect(app.agent.prompts).toEqual([sent]);
  });

  test("says so if the last message holds what a prompt file takes for a placeholder", async () => {
    const app = withPrompts({});
    app.prompts.lastMessage = () => "Explain awk '{print $2}'";
    await app.run("add a");
    expect(app.lastSaid()).toContain('Its "$2" will be replaced by arguments');
  });

  test.each([
    ["add", "Use /do-always add <name>"],
    ["add a", "There is nothing to save"],
    ["add ../a -- x", "cannot be a prompt file's name"],
    ["add 7 -- x", "cannot be a prompt file's name"],
    ["add OLD -- x", "taken already, in /agent/prompts/old.md"],
    ["add unlisted -- x", "exists already"],
  ])("%s is refused", async (typed, reason) => {
    const app = withPrompts({ old: "Old" }, { files: { "/agent/prompts/unlisted.md": "Kept" } });
    expect(await app.run(typed)).toBe("failed");
    expect(app.lastSaid()).toContain(reason);
    expect([...app.files.texts.values()]).toEqual(["Kept", "Old"]);
  });

  test('leaves a task called "add tests" its name', async () => {
    const app = headless({ user: [{ name: "Add tests", prompt: "Write them." }] });
    await app.run("add tests");
    expect(app.agent.prompts).toEqual(["Write them."]);
  });
});

test("a saved chain that is asked for as a task says how to run it", async () => {
  const app = headless({ user: { chains: { ship: ["tests", "commit"] } } });
  expect(await app.run("ship")).toBe("failed");
  expect(app.lastSaid()).toBe('"ship" is a chain, not a task. Run it with /do-always chain ship.');
});
