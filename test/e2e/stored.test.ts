import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { projectFolderName } from "../../domain/plans/names.ts";
import { createWorld, hosts, type PiHost, packageRoot } from "../support/pi.ts";
import { planStory } from "../support/plan-story.ts";
import { cleanUp, writeFiles } from "../support/scratch.ts";

afterEach(cleanUp);

const fixtures = join(packageRoot, "test/fixtures");

const releases = readdirSync(fixtures).filter((name) => name.startsWith("release-"));

// Each release's folder was written by that release in real Pi, and is never edited. Its paths are placeholders,
// and Pi's own system prompt is left out.
async function open(release: string, host: PiHost) {
  const world = await createWorld(host, { script: planStory });
  const plans = join(world.agentDir, "plans", projectFolderName(world.cwd));
  cpSync(join(fixtures, release, "plans"), plans, { recursive: true });
  const stored = readFileSync(join(fixtures, release, `session-${host.name.replace("Pi ", "pi-")}.jsonl`), "utf8");
  writeFiles(world.home, { "session.jsonl": stored.replaceAll("$PLANS", plans).replaceAll("$PROJECT", world.cwd) });
  writeFiles(world.cwd, { "one.txt": "text\n" });
  if (hasCheckpoints(release)) {
    const shelf = createHash("sha256").update(world.cwd).digest("hex").slice(0, 24);
    cpSync(join(fixtures, release, "checkpoints"), join(world.agentDir, "cadence-checkpoints", shelf), {
      recursive: true,
    });
  }
  const run = (...commands: string[]) => world.run("--session", join(world.home, "session.jsonl"), "-p", ...commands);
  return { world, run };
}

const hasCheckpoints = (release: string) => existsSync(join(fixtures, release, "checkpoints"));

describe.each(releases.filter(hasCheckpoints))("the checkpoints of %s", (release) => {
  test.each(hosts)("are shown and rewound in $name", async (host) => {
    const { world, run } = await open(release, host);
    expect((await run("/cadence diff 1", "/cadence rewind --yes")).stderr).toMatch(
      /one\.txt \+1[\s\S]*1 file put back/,
    );
    expect(existsSync(join(world.cwd, "one.txt"))).toBe(false);
  });
});

describe.each(releases)("what %s stored", (release) => {
  test.each(hosts)("opens whole in $name", async (host) => {
    const { run } = await open(release, host);
    const { code, stderr } = await run(
      "/cadence",
      "/todos",
      "/do-always replan",
      "/planit:build",
      "/planit:undo",
      "/planit:review",
    );
    const expected = [
      "Chain: stopped at step 2/2, b",
      "Plan: Build paused · 1/2",
      // From 0.3.0 on, a build's turns are counted with the job.
      ...(release < "release-0.3" ? ["1 automatic turn"] : []),
      "Tell the team",
      "3. Drop the flag",
      "The build is done.\n✓ Step 1: Write one.txt",
      "✓ Step 2: Write two.txt",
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
