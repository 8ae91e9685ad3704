import { spawnSync } from "node:child_process";
import { expect, test } from "@jest/globals";
import { packageRoot } from "../support/pi.ts";

test("the demo's model skips a test, is caught, and the build ends with the test restored", () => {
  const { status, stdout, stderr } = spawnSync("node_modules/.bin/tsx", ["test/demo/demo.ts"], {
    cwd: packageRoot,
    encoding: "utf8",
  });
  expect(stdout).toMatch(/Plan mode is read-only[\s\S]*stays open[\s\S]*I had skipped a test/);
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining("The build is done") });
});
