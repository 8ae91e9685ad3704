import { afterEach, describe, expect, test } from "@jest/globals";
import { createWorld, hosts } from "../support/pi.ts";
import { planStory } from "../support/plan-story.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, eventually, git } from "../support/scratch.ts";
import { startTerminal } from "../support/terminal.ts";

afterEach(cleanUp);

const isClean = (world) => git(world.cwd, "status", "--short") === "";
const withReadme = (text: string) =>
  expect.stringMatching(new RegExp(`^<file name=".*README.md">\n# Sample\n+</file>\n\n${text}$`));

describe.each(hosts)("$name, what counts as a command", (host) => {
  test.each([
    ["a line break", "", ["-p", "/planit\nlook at\nthis"], "look at\nthis"],
    ["a tab, in JSON mode", "", ["--mode", "json", "/planit\tlook"], "look"],
    ["piped input", "a log\n", ["-p", "/planit explain this"], "a log\n\nexplain this"],
    ["piped input alone", "write", ["-p", "/planit"], "write"],
    ["piped input that begins like a command", "/todos add x", ["-p", "/planit why"], "/todos add x\n\nwhy"],
    ["a file", "", ["-p", "@README.md", "/planit explain"], withReadme("explain")],
    ["a file, as a flag", "", ["-p", "--planit", "explain", "@README.md"], withReadme("explain")],
  ])("/planit with %s sends one read-only request", async (_case, input, args, prompt) => {
    const world = await createWorld(host, { script: planStory });
    expect(await world.pipe(input, ...args)).toMatchObject({ code: 0 });
    expect(world.prompts()).toEqual([prompt, prompt]);
    expect(isClean(world)).toBe(true);
  });

  test.each(["/todos add x", "/todos\nadd x"])("the piped text %j goes to the model", async (input) => {
    const world = await createWorld(host);
    expect(await world.pipe(input, "-p")).toEqual({ code: 0, stdout: `Reply to: ${input}\n`, stderr: "" });
  });

  test("a task takes piped input along unexpanded, and later commands are as typed", async () => {
    const world = await createWorld(host, { config: [{ name: "look", prompt: "Look at {{branch}}" }] });
    await world.pipe("{{branch}}", "-p", "/do-always look", "/do-always\nlook");
    expect(world.prompts()).toEqual(["{{branch}}\n\nLook at main", "Look at main"]);
  });

  test("a command that sends nothing says that the input was not passed on", async () => {
    const world = await createWorld(host);
    const { stderr } = await world.pipe("a log", "-p", "/todos add mine");
    expect(stderr).toMatch(/Created todo.*\n.*not passed on: \/todos/);
    expect(world.prompts()).toEqual([]);
  });

  test("in RPC a line break may follow the name, and an image goes along", async () => {
    const world = await createWorld(host, { script: planStory });
    const rpc = startRpc(world);
    const data = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
    await rpc.prompt("/planit\r\nlook", { images: [{ type: "image", mimeType: "image/png", data }] });
    await eventually(() => world.requests.length === 2);
    const { message } = rpc.events.find(({ type, message }) => type === "message_end" && message.role === "user");
    expect(message.content).toMatchObject([{ text: "look" }, { type: "image" }]);
    expect(isClean(world)).toBe(true);
  });

  test("in the terminal, with a file at launch and with a line break", async () => {
    const world = await createWorld(host, { script: planStory });
    const terminal = await startTerminal(world, { args: ["@README.md", "/planit explain"] });
    await terminal.see("Done.");
    await terminal.submit("/new");
    await terminal.seeGone("Done.");
    await terminal.submit("/planit\nlook");
    await eventually(() => world.requests.length === 4);
    expect(world.prompts()).toEqual([withReadme("explain"), withReadme("explain"), "look", "look"]);
    expect(isClean(world)).toBe(true);
  });

  test("after --planit, a build in a fresh session can write", async () => {
    const world = await createWorld(host, { script: planStory });
    await world.run("--planit", "-p", "/planit:write", "/planit:build\nfresh");
    expect(git(world.cwd, "status", "--short")).toContain("one.txt");
    expect(
      world.requests.at(-1).body.messages.filter((message) => /Plan mode is on/.test(JSON.stringify(message))),
    ).toEqual([]);
  });
});
