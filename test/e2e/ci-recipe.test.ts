import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { afterEach, describe, expect, test } from "@jest/globals";
import { examples } from "../support/docs.ts";
import { createWorld, hosts } from "../support/pi.ts";
import { cleanUp, onCleanUp, writeFiles } from "../support/scratch.ts";
import { allText } from "../support/scripted-model.ts";

afterEach(cleanUp);

const recipe = examples("sh").find(({ page, file }) => page === "docs/overnight.md" && file === "ci");
const files = { "plans/shop.md": "# Shop\n\n### Step 1: Add a cart\nCheck: `test -f cart.txt`\n" };

async function runRecipe(host, promptTokens: number) {
  const script = (request) => {
    if (allText(request).startsWith("You review")) return "```review\nnone\n```";
    const [, id] = /- (\w{8}): Step 1/.exec(request.prompt);
    const calls = [
      ["write", { path: "cart.txt", content: "Cart\n" }],
      ["todo", { action: "complete", id }],
    ].slice(request.toolResults.length);
    return calls.length > 0 ? { tools: [calls[0]], promptTokens } : "Done.";
  };
  const world = await createWorld(host, { script, files });
  writeFiles(world.home, { "bin/pi": `#!/bin/sh\nexec "${host.node}" "${host.cli}" "$@"\n` });
  chmodSync(join(world.home, "bin/pi"), 0o755);
  const env = { ...world.env, PATH: [join(world.home, "bin"), world.env.PATH].join(delimiter) };
  const shell = spawn("sh", ["-ec", recipe.text], { cwd: world.cwd, env, stdio: ["ignore", "pipe", "ignore"] });
  onCleanUp(() => shell.kill());
  const [stdout, [code]] = await Promise.all([readAll(shell.stdout), once(shell, "close")]);
  return { stdout, code, requests: world.requests.length };
}

describe.each(hosts)("$name, the manual's CI recipe", (host) => {
  test("builds a committed plan", async () => {
    const stdout = expect.stringContaining("done: its check passed ($0.04)");
    expect(await runRecipe(host, 100)).toEqual({ code: 0, requests: 4, stdout });
  });

  test("fails at the cost limit", async () => {
    const stdout = expect.stringMatching(/paused: .*\$5.00 \(maxCost\).*\(\$6.00\)/);
    expect(await runRecipe(host, 60_000)).toEqual({ code: 1, requests: 1, stdout });
  });
});
