// Draws docs/terminal.svg from the screen of real Pi, in the middle of the demo's build.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createWorld, newPi, packageRoot } from "../support/pi.ts";
import { cleanUp, sleep } from "../support/scratch.ts";
import { never } from "../support/scripted-model.ts";
import { startTerminal } from "../support/terminal.ts";
import { commands, demoScript, project } from "./story.ts";

const [columns, rows, cellWidth, cellHeight] = [92, 26, 8.4, 18];

const script = (request) => (request.prompt.startsWith("Go on") ? never() : sleep(400).then(() => demoScript(request)));
const world = await createWorld(newPi, { script, files: project, settings: { theme: "dark" } });
world.env.COLORTERM = "truecolor";
const terminal = await startTerminal(world, { columns, rows });
for (const [index, shown] of ["was refused", "Plan saved", "Go on with the plan"].entries()) {
  await terminal.submit(commands[index]);
  await terminal.see(shown);
}
await sleep(300);

const hex = (colour: number) => `#${colour.toString(16).padStart(6, "0")}`;
const { active } = terminal.emulator.buffer;
const shapes = Array.from({ length: rows }, (_, row) => {
  const runs = [];
  for (let column = 0; column < columns; column++) {
    const cell = active.getLine(active.baseY + row).getCell(column);
    const style = [
      cell.isFgRGB() ? hex(cell.getFgColor()) : "#d4d4d4",
      cell.isBgRGB() ? hex(cell.getBgColor()) : "",
      cell.isBold() ? "bold" : "normal",
    ];
    if (runs.at(-1)?.style.join() !== style.join()) runs.push({ column, style, cells: [] });
    runs.at(-1).cells.push(cell.getChars() || " ");
  }
  return runs.flatMap(({ column, style: [fill, background, weight], cells }) => {
    const [x, y, width] = [column * cellWidth, row * cellHeight, cells.length * cellWidth].map(
      (value) => +value.toFixed(1),
    );
    const text = cells.join("").trimEnd();
    const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    return [
      background && `<rect x="${x}" y="${y}" width="${width}" height="${cellHeight}" fill="${background}"/>`,
      text &&
        `<text x="${x}" y="${y + 14}" textLength="${(text.length * cellWidth).toFixed(1)}" fill="${fill}" font-weight="${weight}">${escaped}</text>`,
    ].filter(Boolean);
  });
});
const [width, height] = [Math.ceil(columns * cellWidth) + 24, rows * cellHeight + 24];
writeFileSync(
  join(packageRoot, "docs/terminal.svg"),
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" xml:space="preserve">
<title>Pi in the middle of a build, on a scripted model</title>
<rect width="100%" height="100%" rx="8" fill="#18181e"/>
<g transform="translate(12 12)" shape-rendering="crispEdges">
${shapes.flat().join("\n")}
</g>
</svg>
`,
);
await cleanUp();
