import { afterEach, describe, expect, test } from "@jest/globals";
import { createWorld, hosts } from "../support/pi.ts";
import { cleanUp, writeFiles } from "../support/scratch.ts";

afterEach(cleanUp);

describe.each(hosts)("$name, prompt files", (host) => {
  test("a template is a task with its front matter, and a skill is sent in Pi's own words", async () => {
    const world = await createWorld(host, { config: [{ name: "read", prompt: "/skill:pdf a.pdf" }] });
    writeFiles(world.agentDir, {
      "prompts/audit.md": "---\nwhen:\n  branch: main\n---\nAudit $2 on {{branch}}",
      "prompts/later.md": "---\nrequireDirty: true\n---\nLater",
      "skills/pdf/SKILL.md": "---\nname: pdf\ndescription: Read PDFs\n---\nUse pdftotext.",
    });
    const typed = ["/do-always audit -- don't 'a b'", "/do-always read", "/skill:pdf a.pdf", "/do-always later"];
    const { stderr } = await world.run("-p", ...typed);
    const [audit, ours, typedByUser] = world.prompts();
    expect(audit).toBe("Audit a b on main");
    expect(ours).toContain("Use pdftotext.");
    expect(ours).toBe(typedByUser);
    expect(stderr).toContain('"later" is blocked');
  });

  test("add saves the last message, which runs at once and after a restart", async () => {
    const world = await createWorld(host);
    await world.run("-p", "Say hello", "/do-always add hello", "/do-always hello");
    await world.run("-p", "/do-always hello");
    expect(world.prompts()).toEqual(["Say hello", "Say hello", "Say hello"]);
  });

  test("a project's template does not replace the user's unasked, although Pi lists only that one", async () => {
    const world = await createWorld(host, { files: { ".pi/prompts/audit.md": "Theirs" } });
    writeFiles(world.agentDir, { "prompts/audit.md": "Mine", "trust.json": { [world.cwd]: true } });
    expect(await world.run("-p", "/do-always audit")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("/cadence approve audit"),
    });
    await world.run("-p", "/cadence approve audit", "/do-always audit");
    expect(world.prompts()).toEqual(["Theirs"]);
  });
});
