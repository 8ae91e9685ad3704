/** A "no" as a value. The reason is for the user: it names the cause and the next step. */
export interface Refusal {
  readonly kind: "refused";
  readonly reason: string;
}

export function refuse(reason: string): Refusal {
  return { kind: "refused", reason };
}

export function isRefusal(value: unknown): value is Refusal {
  return typeof value === "object" && value !== null && "kind" in value && value.kind === "refused";
}

export function messageOf(error: unknown): string {
  return typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);
}
