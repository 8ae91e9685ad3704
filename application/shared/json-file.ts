import { isObject } from "../../domain/is-object.ts";
import { messageOf } from "../../domain/refusal.ts";
import type { FileSystem } from "../../ports/file-system.ts";

type Json = Record<string, unknown>;

/** A JSON object on disk that other processes write too. One that cannot be parsed is never overwritten. */
export class JsonFile {
  constructor(
    readonly path: string,
    private readonly files: FileSystem,
  ) {}

  read(): Promise<Json> {
    return this.naming("read", this.files.read(this.path).then(parse));
  }

  /** Sets the keys that `changes` returns and keeps all others. A key set to undefined is removed. */
  update(changes: (current: Json) => Json): Promise<void> {
    const edit = (text: string | undefined): string | undefined => {
      const current = parse(text);
      const changed = { ...current, ...changes(current) };
      return JSON.stringify(changed) === JSON.stringify(current) ? text : JSON.stringify(changed, null, 2);
    };
    return this.naming("changed", this.files.update(this.path, edit));
  }

  private naming<Value>(verb: string, work: Promise<Value>): Promise<Value> {
    return work.catch((error: unknown) =>
      Promise.reject(new Error(`${this.path} could not be ${verb}: ${messageOf(error)}`)),
    );
  }
}

/** As strict as Pi is with its settings. */
function parse(text: string | undefined): Json {
  const value: unknown = JSON.parse(text?.trim() || "{}");
  if (!isObject(value)) throw new Error("it does not hold an object");
  return value;
}

export function piSettings(agentDir: string, files: FileSystem): JsonFile {
  return new JsonFile(files.join(agentDir, "settings.json"), files);
}
