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

const anchorsOf = (page: string) =>
  [...readPage(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(pages)("the links in %s lead to files and their sections", (page) => {
  const broken = [...readPage(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
    const target = file === "" ? page : join(dirname(page), file);
    return !existsSync(join(packageRoot, target)) || (anchor !== "" && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
