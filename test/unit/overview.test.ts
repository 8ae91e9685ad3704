import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { acting } from "../support/jobs.ts";

test("/cadence begins with the version in package.json", async () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  const app = acting([]);
  await app.cadence("");
  expect(app.lastSaid().split("\n")[0]).toBe(`pi-cadence ${version}`);
});
