import type { Terminal } from "../support/terminal.ts";

const [cellWidth, cellHeight] = [8.4, 18];
const hex = (colour: number) => `#${colour.toString(16).padStart(6, "0")}`;

/** The terminal's screen as a picture. */
export function svgOf({ emulator }: Terminal, title: string) {
  const { cols: columns, rows } = emulator;
  const { active } = emulator.buffer;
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
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" xml:space="preserve">
<title>${title}</title>
<rect width="100%" height="100%" rx="8" fill="#18181e"/>
<g transform="translate(12 12)" shape-rendering="crispEdges">
${shapes.flat().join("\n")}
</g>
</svg>
`;
}
