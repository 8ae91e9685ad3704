import { matchesKey } from "@mariozechner/pi-tui";
import type { FileDiff } from "../../../domain/checkpoints/changes.ts";
import { counted, oneLine } from "../../../domain/text/plain-text.ts";
import { isKey } from "./keys.ts";
import { Picker } from "./picker.ts";
import { SectionPane } from "./section-pane.ts";
import { cut, framed, hintLines, type Meaning, type Screen, type View } from "./view.ts";

/** A diff by file, which scrolls as one text. A list of the files jumps to any of them. */
export class ChangesView implements View {
  private readonly pane: SectionPane;
  private readonly summary: string;
  private fileList: Picker | undefined;

  constructor(
    private readonly screen: Screen<never>,
    private readonly title: string,
    private readonly files: readonly FileDiff[],
  ) {
    const sections = files.map((file) => ({
      heading: describe(file),
      document: { format: "diff", text: file.patch.replace(/\n$/, "") } as const,
    }));
    const total = (key: "added" | "removed"): number => files.reduce((sum, file) => sum + file[key], 0);
    this.pane = new SectionPane(sections, screen.theme);
    this.summary = `${counted(files.length, "file")} +${total("added")} -${total("removed")}`;
  }

  render(width: number, height: number): readonly string[] {
    if (this.fileList) return this.fileList.render(width, height);
    const { theme, markers } = this.screen;
    return framed(this.screen, width, height, (room) => {
      const title = ` ${theme.bold(theme.fg("accent", oneLine(this.title)))} ${theme.fg("dim", this.summary)}`;
      const hintRows = width < 60 && room > 10 ? 2 : 1;
      const lines = this.files.length > 0 ? this.pane.render(width, room - 2 - hintRows) : [" Nothing changed."];
      return [title, ...lines, ...this.position(), ...hintLines(this.screen, this.hints(), width, hintRows)].map(
        (line) => cut(line, width, markers),
      );
    });
  }

  onKey(key: string): void {
    if (this.fileList) this.fileList.onKey(key);
    else if (isKey(key, "escape")) this.screen.close();
    else if (this.canJump && matchesKey(key, "right")) this.pane.jumpTo(this.pane.index + 1);
    else if (this.canJump && matchesKey(key, "left")) this.pane.jumpTo(this.pane.index - 1);
    else if (this.canJump && matchesKey(key, "tab")) this.openFileList();
    else this.pane.onKey(key);
  }

  meaningOf(): Meaning {
    return this.fileList ? "text" : "nothing";
  }

  onWheel(distance: number): void {
    if (this.fileList) this.fileList.onWheel(distance);
    else this.pane.scroll(distance);
  }

  private get canJump(): boolean {
    return this.files.length > 1 && this.pane.overflows;
  }

  /** Names the file at the top, whose heading may have scrolled away. */
  private position(): string[] {
    const file = this.files[this.pane.index];
    if (!file || !this.pane.overflows) return [];
    return [this.screen.theme.fg("muted", ` ${this.pane.index + 1}/${this.files.length} ${oneLine(file.path)}`)];
  }

  private hints(): string[] {
    const { left, right, upDown } = this.screen.markers;
    return [
      "esc close",
      ...(this.canJump ? ["tab files", `${left}${right} file`] : []),
      ...(this.pane.overflows ? [`${upDown} PgUp PgDn scroll`] : []),
    ];
  }

  private openFileList(): void {
    const close = (index?: number): void => {
      this.fileList = undefined;
      if (index !== undefined) this.pane.jumpTo(index);
    };
    this.fileList = new Picker({ ...this.screen, close }, "Files", this.files.map(describe));
    this.fileList.moveTo(this.pane.index);
  }
}

function describe({ path, status, added, removed }: FileDiff): string {
  return `${path} (${status === "modified" ? "" : `${status}, `}+${added} -${removed})`;
}
