import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { projectFolderName } from "../../domain/plans/names.ts";
import { createWorld, hosts, packageRoot } from "../support/pi.ts";
import { planStory } from "../support/plan-story.ts";
import { cleanUp, writeFiles } from "../support/scratch.ts";

afterEach(cleanUp);

const fixtures = join(packageRoot, "test/fixtures");

// Each release's folder was written by that release in real Pi, and is never edited. Its paths are placeholders,
// and Pi's own system prompt is left out.
describe.each(readdirSync(fixtures).filter((name) => name.startsWith("release-")))("what %s stored", (release) => {
  test.each(hosts)("opens whole in $name", async (host) => {
    const world = await createWorld(host, { script: planStory });
    const plans = join(world.agentDir, "plans", projectFolderName(world.cwd));
    cpSync(join(fixtures, release, "plans"), plans, { recursive: true });
    const stored = readFileSync(join(fixtures, release, `session-${host.name.replace("Pi ", "pi-")}.jsonl`), "utf8");
    writeFiles(world.home, { "session.jsonl": stored.replaceAll("$PLANS", plans).replaceAll("$PROJECT", world.cwd) });

    const commands = ["/cadence", "/todos", "/do-always replan", "/planit:build", "/planit:undo", "/planit:review"];
    const { code, stderr } = await world.run("--session", join(world.home, "session.jsonl"), "-p", ...commands);
    const expected = [
      "Chain: stopped at step 2/2, b",
      "Plan: Build paused · 1/2",
      "1 automatic turn",
      "Tell the team",
      "3. Drop the flag",
      "The build is done.\n✓ Step 1: Write one.txt (done earlier)\n✓ Step 2: Write two.txt",
      "Check: cat two.txt\n  passed",
      "# First draft",
    ];
    expect([code, expected.filter((text) => !stderr.includes(text)), stderr.match(/Skipped|cannot be read/)]).toEqual([
      0,
      [],
      null,
    ]);
  });
});
