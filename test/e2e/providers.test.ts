import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "@jest/globals";
import { createWorld, hosts, hostsInBetween, newPi } from "../support/pi.ts";
import { check, planStory } from "../support/plan-story.ts";
import { startRpc } from "../support/rpc.ts";
import { cleanUp, git, writeFiles } from "../support/scratch.ts";
import { brokenPrefixes } from "../support/scripted-model.ts";
import { wireFormats } from "../support/wire-formats.ts";

afterEach(cleanUp);

const wholeCycle = ["-p", "/planit look", "/planit:write", `/planit:build auto --check "${check}"`];
const builtFiles = "?? fixed.txt\n?? one.txt\n?? two.txt";
const readJson = (world, name: string) => JSON.parse(readFileSync(join(world.agentDir, name), "utf8"));

describe.each(hosts)("$name", (host) => {
  test.each(Object.keys(wireFormats))(
    "carries a plan to a passing check through %s, with the prefix whole",
    async (api) => {
      const world = await createWorld(host, { api, script: planStory });
      expect(await world.run(...wholeCycle)).toMatchObject({ code: 0 });
      expect(git(world.cwd, "status", "--short")).toBe(builtFiles);
      expect(world.requests[0].briefing).toContain("Plan mode is on");
      expect(brokenPrefixes(world.requests)).toBe(0);
    },
  );

  test("never sends two user messages in a row through Chat Completions", async () => {
    const world = await createWorld(host, { script: planStory });
    await world.run(...wholeCycle, "/planit:exit", "thanks");
    const { body, briefing } = world.requests.at(-1);
    expect(briefing).toContain("no longer applies");
    expect(body.messages.map(({ role }) => role).join(" ")).not.toMatch(/user user|tool user/);
  });
});

test.each(hostsInBetween)(
  "$name carries a plan through on borrowed models, and keeps the saved default",
  async (host) => {
    const world = await createWorld(host, {
      script: planStory,
      planConfig: { planModel: "strong", buildModel: "cheap" },
    });
    expect(await world.run(...wholeCycle)).toMatchObject({ code: 0 });
    expect(git(world.cwd, "status", "--short")).toBe(builtFiles);
    expect([...new Set(world.requests.map(({ body }) => body.model))]).toEqual(["strong", "cheap"]);
    await world.run("-p", "/planit");
    expect(readJson(world, "settings.json")).toMatchObject({ defaultModel: "scripted-model" });
  },
);

test("a key that is added to auth.json while Pi 1.11 runs is used for a task", async () => {
  const world = await createWorld(newPi, { config: [{ name: "job", prompt: "Work.", model: "late/model" }] });
  const { providers } = readJson(world, "models.json");
  const late = { baseUrl: providers.scripted.baseUrl, api: "openai-completions", models: [{ id: "model" }] };
  writeFiles(world.agentDir, { "models.json": { providers: { ...providers, late } } });
  const rpc = startRpc(world);
  await rpc.prompt("/do-always job");
  await rpc.notice(/no API key/);
  writeFiles(world.agentDir, { "auth.json": { late: { type: "api_key", key: "not-a-key" } } });
  await rpc.prompt("/do-always job");
  await rpc.notice(/job completed/);
  expect(world.requests.map(({ body }) => body.model)).toEqual(["model"]);
});
