/** A line of a widget. The tone says what it means; the host picks the colour. */
export interface Line {
  readonly text: string;
  readonly tone: "accent" | "success" | "warning" | "error" | "muted";
}
