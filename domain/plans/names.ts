import { type Refusal, refuse } from "../refusal.ts";
import { fingerprint } from "../text/fingerprint.ts";
import { didYouMean } from "../text/nearest.ts";
import { fold } from "../text/plain-text.ts";

const maxNameBytes = 255;
export const maxBackups = 10;

/** The project's folder among the plans, named as pi-planit names it wherever that name can exist. */
export function projectFolderName(cwd: string): string {
  const isWindows = /^(?:[a-z]:|\\\\)/i.test(cwd);
  const name = cwd.replace(isWindows ? /[\\/:]/g : /\//g, "--");
  const bytes = encodeURIComponent(name).replace(/%../g, "x").length;
  return bytes <= maxNameBytes ? name : `${[...name].slice(-50).join("")}-${fingerprint(cwd)}`;
}

export function planFileName(title: string | undefined, utcStamp: string, attempt: number): string {
  const letters =
    (title ?? "")
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}-]/gu) ?? [];
  const slug = letters.slice(0, 50).join("").replace(/^-+/, "") || "plan";
  return `${slug}${attempt > 1 ? `-${attempt}` : ""}-${utcStamp}.md`;
}

/** The first `# ` heading, or else the file's name without its time. */
export function titleOf(text: string, fileName: string): string {
  const outsideCode = text.slice(0, 20_000).replace(/^(```|~~~)(?!markdown|md).*\n[\s\S]*?^\1/gm, "");
  return /^# +(.+)/m.exec(outsideCode)?.[1]?.trim() || bareName(fileName);
}

export function bareName(fileName: string): string {
  return fileName.replace(/(-\d{4}-\d\d-\d\dT[\d-]+)?\.md$/i, "");
}

export interface Backup {
  readonly name: string;
  readonly seconds: number;
  readonly serial: number;
}

/** A plan's backups among the names in its folder, newest first. */
export function backupsOf(fileName: string, names: readonly string[]): Backup[] {
  const prefix = `${fileName}.bak-`;
  return names
    .flatMap((name) => {
      const [, seconds, serial = 0] =
        (name.startsWith(prefix) && /^(\d+)(?:-(\d+))?$/.exec(name.slice(prefix.length))) || [];
      return seconds ? [{ name, seconds: Number(seconds), serial: Number(serial) }] : [];
    })
    .sort((a, b) => b.seconds - a.seconds || b.serial - a.serial);
}

/** A name that sorts as the newest, whatever the clock has done. */
export function newestBackupName(fileName: string, [newest]: readonly Backup[], now: number): string {
  const seconds = Math.floor(now / 1000);
  const suffix = newest && newest.seconds >= seconds ? `${newest.seconds}-${newest.serial + 1}` : seconds;
  return `${fileName}.bak-${suffix}`;
}

export function oldestBackupName(fileName: string, oldest: Backup): string {
  return `${fileName}.bak-${Math.max(0, oldest.seconds - 1)}`;
}

export interface SavedPlan {
  readonly path: string;
  readonly name: string;
  readonly title: string;
}

/** Finds a plan by its number in the list, its path, its file's name or its title. */
export function planNamed(plans: readonly SavedPlan[], typed: string): SavedPlan | Refusal {
  const isIt = ({ path, name, title }: SavedPlan, index: number): boolean =>
    [`${index + 1}`, path, name, title].map(fold).includes(fold(typed));
  const titles = plans.map(({ title }) => title);
  return plans.find(isIt) ?? refuse(`There is no saved plan "${typed.trim()}".${didYouMean(typed, titles)}`);
}
