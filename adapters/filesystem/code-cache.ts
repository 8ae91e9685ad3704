import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

const checksumBytes = 4;
/** A process that lasts this long has probably run more of the code, and nobody is timing its exit. */
const longRunSeconds = 30;

/**
 * Keeps V8's compiled code between launches. Node's own cache is filled before a script runs, so it lacks the
 * functions that V8 compiles on their first call. This one is filled at exit, which halves the time of loading.
 */
export class CodeCache {
  private readonly scripts = new Map<string, { script: Script; cachedBytes: number }>();

  /** `hash` must change with the sources, of which V8 compares only the length. */
  constructor(
    private readonly folder: URL,
    private readonly hash: string,
  ) {
    process.once("exit", () => this.save());
  }

  compile(name: string, source: string): Script {
    const known = this.scripts.get(name);
    if (known) return known.script;
    const cachedData = readIntact(this.fileOf(name));
    const script = new Script(source, { filename: fileURLToPath(new URL(name, this.folder)), cachedData });
    this.scripts.set(name, { script, cachedBytes: cachedData && !script.cachedDataRejected ? cachedData.length : 0 });
    return script;
  }

  private save(): void {
    try {
      for (const [name, { script, cachedBytes }] of this.scripts) {
        if (cachedBytes > 0 && process.uptime() < longRunSeconds) continue;
        const code = script.createCachedData();
        if (code.length > cachedBytes) writeWithChecksum(this.fileOf(name), code);
      }
    } catch {
      // The folder is read-only, or an update has removed it. The next launch compiles again.
    }
  }

  private fileOf(name: string): string {
    return fileURLToPath(new URL(`${name}.${this.hash}.${process.version}-${process.arch}.cache`, this.folder));
  }
}

/** V8 does not check the code itself, and would crash on a damaged file. */
function readIntact(file: string): Buffer | undefined {
  try {
    const stored = readFileSync(file);
    const code = stored.subarray(0, -checksumBytes);
    return stored.readUInt32LE(code.length) === crc32(code) ? code : undefined;
  } catch {
    return undefined;
  }
}

function writeWithChecksum(file: string, code: Buffer): void {
  const checksum = Buffer.alloc(checksumBytes);
  checksum.writeUInt32LE(crc32(code));
  writeFileSync(`${file}.${process.pid}.cache`, Buffer.concat([code, checksum]));
  renameSync(`${file}.${process.pid}.cache`, file);
}
