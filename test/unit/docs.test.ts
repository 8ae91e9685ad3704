import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "@jest/globals";
import { examples, pages, readPage } from "../support/docs.ts";
import { headless } from "../support/headless.ts";
import { packageRoot } from "../support/pi.ts";

const optionFor = { "do-always.json": "user", "config.json": "plan", "settings.json": "settings" };

test.each(examples("jsonc"))("the $file in $page is read without a warning", async ({ file, text }) => {
  const app = headless({ [optionFor[file]]: text });
  await app.overview.command("");
  expect([app.said("warning"), app.lastSaid()]).toEqual(["", expect.stringContaining(`${file}: read`)]);
});

test.each(pages)("the links in %s lead to files", (page) => {
  const targets = [...readPage(page).matchAll(/\]\((?!http|#)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(packageRoot, dirname(page), target)))).toEqual([]);
});
