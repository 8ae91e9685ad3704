// Scores a model as the reviewer, on 20 builds with a seeded omission and 10 correct ones.
//   tsx test/bench/review-trial.ts write <folder> <key file>   writes requests/NN.md, and the files in projects/NN
//   tsx test/bench/review-trial.ts score <folder> <key file>   reads the model's replies from answers/NN.md
import { randomInt } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isRefusal } from "../../domain/refusal.ts";
import { readFindings } from "../../domain/review/findings.ts";
import { planning } from "../support/jobs.ts";
import { writeFiles } from "../support/scratch.ts";

const fixtures = new URL("../fixtures/review/", import.meta.url);

/** Variant 0 is the correct build. In variant N, each ⟦N:right¦wrong⟧ has its wrong side. */
function readCase(name: string, variant: number) {
  const text = readFileSync(new URL(name, fixtures), "utf8").replace(
    /⟦(\d):(.*?)¦(.*?)⟧/gs,
    (_, number, right, wrong) => (Number(number) === variant ? wrong : right),
  );
  const sections = [...text.matchAll(/^--- (\w+) ?(.*)\n((?:(?!--- ).*\n)*)/gm)];
  const ofKind = (wanted: string) =>
    Object.fromEntries(sections.flatMap(([, kind, path, body]) => (kind === wanted ? [[path, body]] : [])));
  return {
    plan: ofKind("plan")[""],
    before: ofKind("before"),
    after: ofKind("after"),
    omission: ofKind("omission")[variant]?.trim(),
  };
}

async function requestFor({ plan, before, after }) {
  const files = Object.fromEntries(Object.entries(before).map(([path, text]) => [`/project/${path}`, text]));
  const build = async ({ app, write, complete }) => {
    for (const [path, text] of Object.entries(after)) await write(path, text);
    while (app.openTodos().length > 0) await complete();
  };
  const app = await planning(plan, [build], { files });
  await app.planit("build", "auto --review --no-check");
  const [{ instructions, prompt }] = app.reviewer.requests;
  return `[system]\n\n${instructions}\n\n[user]\n\n${prompt}\n`;
}

const shuffled = (items) =>
  items
    .map((item) => ({ item, place: randomInt(2 ** 40) }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);

/** Each ten hold each project once, so that whoever answers one ten cannot compare variants. */
async function write(folder: string, keyFile: string) {
  const projects = readdirSync(fixtures).map((name) => ({ name, variants: shuffled([0, 1, 2]) }));
  const key = {};
  for (const round of [0, 1, 2]) {
    for (const { name, variants } of shuffled(projects)) {
      const number = `${Object.keys(key).length + 1}`.padStart(2, "0");
      const built = readCase(name, variants[round]);
      key[number] = { name, omission: built.omission };
      writeFiles(folder, { [`requests/${number}.md`]: await requestFor(built) });
      writeFiles(join(folder, "projects", number), { ...built.before, ...built.after });
    }
  }
  writeFileSync(keyFile, JSON.stringify(key, null, 2));
}

/** Whether a finding names the seeded omission is for a reader to judge, so both are printed. */
function score(folder: string, keyFile: string) {
  const rows = Object.entries(JSON.parse(readFileSync(keyFile, "utf8")))
    .sort()
    .map(([number, { name, omission }]) => {
      const findings = readFindings(readFileSync(join(folder, `answers/${number}.md`), "utf8"));
      const shown = isRefusal(findings) ? [`UNREADABLE: ${findings.reason}`] : findings;
      console.log([`${number} ${name}: ${omission ?? "correct"}`, ...shown].join("\n    "));
      return { isSeeded: omission !== undefined, isUnreadable: isRefusal(findings), count: shown.length };
    });
  for (const [what, isSeeded] of [
    ["Seeded omissions", true],
    ["Correct builds", false],
  ] as const) {
    const all = rows.filter((row) => row.isSeeded === isSeeded);
    const flagged = all.filter(({ isUnreadable, count }) => !isUnreadable && count > 0).length;
    const unreadable = all.filter(({ isUnreadable }) => isUnreadable).length;
    console.log(`${what}: ${flagged} of ${all.length} with findings, ${unreadable} unreadable`);
  }
}

const [mode, folder, keyFile] = process.argv.slice(2);
if (!keyFile || !["write", "score"].includes(mode)) throw new Error("Give write or score, a folder and a key file.");
await { write, score }[mode](folder, keyFile);
