const second = 1000;
const minute = 60 * second;
const hour = 60 * minute;
const day = 24 * hour;

/** Pi keeps 4,000 characters of a provider's answer. */
const maxLength = 10_000;

/**
 * Waiting does not cure these. The word "billing" is no sign: Google, Groq and OpenAI link to their billing
 * pages from errors that pass within a minute.
 */
const needsPayment =
  /^\W*402\b|insufficient[_ ](?:quota|credits?|balance|funds)|credit balance|payment required|billing_(?:error|hard_limit|not_active)|usage_not_included|\blimit: 0\b/i;

const amount = String.raw`(\d{1,9}(?:\.\d+)?) ?(ms|milliseconds?|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)(?![a-z])`;
const lead = String.raw`(?:(?:try again|retry|retrying|resets?|available again|refresh(?:es)?) (?:in|after):?|wait(?: for)?|retryDelay\W+|quotaResetDelay\W+|server requested)`;
const duration = new RegExp(`${lead} ?(~|about |approximately )?((?:${amount},? ?(?:and )?){1,4})`, "gi");
const zone = String.raw`(?: ?\(?(?<zone>(?:UTC|GMT)(?:[+-]\d\d?(?::?\d\d)?)?|Z\b|[+-]\d\d:?\d\d|[A-Z][a-z]+\/[\w/-]+))`;
const dateAndTime = new RegExp(
  String.raw`(?:reset|regain access|try again|until|将在)[^.\d]{0,20}(?<date>\d{4}-\d\d-\d\d)(?:T| at | )(?<time>\d\d:\d\d(?::\d\d)?)(?:\.\d+)?${zone}?`,
  "gi",
);
const timeOfDay = new RegExp(
  String.raw`(?:resets?|try again)(?: at)? (?<time>\d\d?(?::\d\d)?) ?(?<half>[ap]m)?${zone}`,
  "gi",
);

/**
 * When a provider's error says that its limit ends, in milliseconds since the epoch.
 * Undefined for a billing error, and for one that names no time, or only one that is long past.
 */
export function resetTimeOf(errorMessage: string, now: number): number | undefined {
  const text = errorMessage.slice(0, maxLength);
  if (needsPayment.test(text)) return undefined;
  // The most exact form first. One that is relative is right even if this machine's clock is not.
  for (const read of [fromFields, fromDurations, fromEpochs, fromDates, fromTimesOfDay]) {
    const times = read(text, now).filter((time) => time > now - minute);
    if (times.length > 0) return Math.ceil(Math.max(now, ...times));
  }
  return undefined;
}

/** Not the X-Codex headers, which also tell of windows that are not used up. */
function fromFields(text: string, now: number): number[] {
  const fields = text.matchAll(
    /\b(?:resets_in_seconds|retry[-_]?after(?:[-_]?(ms)|_seconds)?)[\\"']*[:=][\\"' ]*(\d+(?:\.\d+)?)(?![\d.:-]| ?[a-z]*(?:ms|min|hour|[mh]\b))/gi,
  );
  return [...fields].map(([, ms, count]) => now + Number(count) * (ms ? 1 : second));
}

function fromDurations(text: string, now: number): number[] {
  return [...text.matchAll(duration)].map(([, isRounded, amounts = ""]) => {
    const parts = [...amounts.matchAll(new RegExp(amount, "gi"))];
    const total = parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * lengthOf(unit.toLowerCase()), 0);
    // Pi rounds ChatGPT's time to the nearest minute.
    return now + total + (isRounded ? minute / 2 : 0);
  });
}

function lengthOf(unit: string): number {
  return /^(?:ms|milli)/.test(unit) ? 1 : ({ s: second, m: minute, h: hour }[unit.charAt(0)] ?? day);
}

function fromEpochs(text: string): number[] {
  const fields = text.matchAll(
    /(?:\bresets?_?at|ratelimit-(?:unified-)?reset|limit reached)\W{1,8}(\d{13}|\d{10})\b/gi,
  );
  return [...fields].map(([, digits = ""]) => Number(digits) * (digits.length === 10 ? second : 1));
}

function fromDates(text: string, now: number): number[] {
  // Z.ai gives Beijing time without saying so. Anyone else's time without a zone could be hours out.
  const unnamed = /limit will reset at|重置/.test(text) ? "+08:00" : undefined;
  return [...text.matchAll(dateAndTime)].map(({ groups: { date = "", time = "", zone = unnamed } = {} }) => {
    return startOf(date) + sinceMidnight(time) - offsetOf(zone, now);
  });
}

function fromTimesOfDay(text: string, now: number): number[] {
  return [...text.matchAll(timeOfDay)].map(({ groups: { time = "", half, zone } = {} }) => {
    const written = sinceMidnight(time);
    const local = half ? (written % (day / 2)) + (half.toLowerCase() === "pm" ? day / 2 : 0) : written;
    const today = now - (now % day) + local - offsetOf(zone, now);
    return [today - day, today, today + day].find((each) => each > now - minute) ?? today + 2 * day;
  });
}

function sinceMidnight(time: string): number {
  const [hours = 0, minutes = 0, seconds = 0] = time.split(":").map(Number);
  return hours * hour + minutes * minute + seconds * second;
}

/** Midnight in UTC. Years are counted from March, so that a leap day ends its year. */
function startOf(date: string): number {
  const [year = 0, month = 0, dayOfMonth = 0] = date.split("-").map(Number);
  const years = month > 2 ? year : year - 1;
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  const daysSinceMarch = Math.floor((153 * ((month + 9) % 12) + 2) / 5) + dayOfMonth - 1;
  const daysBefore1970 = 719_468;
  return (365 * years + leapDays + daysSinceMarch - daysBefore1970) * day;
}

/** How far a zone is ahead of UTC. NaN, which no comparison lets through, if it is not known. */
function offsetOf(zone: string | undefined, now: number): number {
  if (zone === undefined) return Number.NaN;
  if (!zone.includes("/")) {
    const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d?):?(\d\d)?$/.exec(zone) ?? [];
    return (sign === "-" ? -1 : 1) * (Number(hours) * hour + Number(minutes) * minute);
  }
  try {
    return offsetOf(
      new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" }).format(now).split(" ").at(-1),
      now,
    );
  } catch {
    return Number.NaN;
  }
}
