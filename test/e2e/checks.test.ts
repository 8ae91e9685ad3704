import { afterEach, describe, expect, test } from "@jest/globals";
import { createWorld, hosts } from "../support/pi.ts";
import { cleanUp } from "../support/scratch.ts";

afterEach(cleanUp);

describe.each(hosts)("$name, a check with a pipeline", (host) => {
  test.each([
    ["(exit 3) | tail", 1],
    ["yes | head -1 && true", 0],
  ])("%s makes print mode exit with %i", async (check, code) => {
    const world = await createWorld(host, {
      config: [{ name: "job", prompt: "Work.", autoRun: true, check, retries: 0 }],
    });
    expect(await world.run("-p", "/do-always job")).toMatchObject({
      code,
      stderr: expect.stringContaining(code === 0 ? "passed" : "exit code 3"),
    });
  });
});
