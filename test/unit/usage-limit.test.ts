import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { resetTimeOf } from "../../domain/turns/usage-limit.ts";

const now = Date.parse("2027-03-10T12:00:00Z");
const epoch = now / 1000;
const codexEvent = { error: { type: "usage_limit_reached", resets_at: epoch + 900, resets_in_seconds: 900 } };

test.each([
  ["You have hit your ChatGPT usage limit (plus plan). Try again in ~42 min.", 42 * 60 + 30],
  ["You have hit your ChatGPT usage limit. Try again in ~0 min.", 30],
  [
    `Codex error: ${JSON.stringify({ ...codexEvent, headers: { "X-Codex-Secondary-Reset-After-Seconds": "90000" } })}`,
    900,
  ],
  [`429 {"type":"usage_limit_reached","resets_at":${epoch + 77}}`, 77],
  ["Server requested 7200s retry delay (max: 60s). 429 Too Many Requests", 7200],
  ["429 Monthly Google AI Ultra allowance reached (resets in 2d 3h). Use a Gemini API key until then.", 51 * 3600],
  ["429 Your quota will reset after 1h2m3s.", 3723],
  ["429 Over quota, check your plan and billing details. Please retry in 12.5s.", 12.5],
  [String.raw`{"message":"{\"code\": 429, \"retryDelay\": \"31s\"}"}`, 31],
  ["429 Rate limit reached on tokens per min. Please try again in 250ms. See /account/billing", 0.25],
  ["429 Rate limit of 50 per 86400s exceeded. Please wait 600 seconds before retrying.", 600],
  ["429 5-hour usage limit reached. Resets in 2hr 5min. Or use your available balance.", 7500],
  ["Rate limited. Try again in 1 hour and 30 minutes.", 5400],
  ["429 slow down, retry-after: 60", 60],
  ["429 slow down, retry-after-ms=1500", 1.5],
  [`429 {"headers":{"X-RateLimit-Reset":"${now + 5000}"}}`, 5],
  ["400 You will regain access on 2027-03-11 at 00:00 UTC.", 12 * 3600],
  ["429 Usage limit reached for 5 hour. Your limit will reset at 2027-03-10 21:00:05", 3605],
  ["429 您的限额将在 2027-03-10 21:00:00 重置。", 3600],
  ['{"quotaResetTimeStamp":"2027-03-10T08:30:00.123-05:00"}', 5400],
  ["Limit reached. Access resets at 10:30 PM GMT-3.", 13.5 * 3600],
  ["You've hit your limit · resets 12am (Asia/Tokyo)", 3 * 3600],
  ["Limit resets at 09:00 UTC", 21 * 3600],
])("%s: the limit ends in %d seconds", (message, seconds) => {
  expect(resetTimeOf(message, now)).toBe(now + seconds * 1000);
});

test.each([
  "429 status code (no body)",
  "429 This request would exceed your rate limit. Please try again later.",
  '429 {"code":"insufficient_quota"} Try again in 20s.',
  "400 Your credit balance is too low. Try again in 5 minutes.",
  "402 Add credits, and retry after 60 seconds",
  "429 Quota exceeded for requests, limit: 0. Please retry in 9s.",
  "Request timed out after 600 seconds",
  "Usage limit reached for 5 hour.",
  "Your limit resets at 3pm",
  "Your limit resets 3pm (Middle/Earth)",
  "Try again at 2027-03-10 15:00",
  "Your limit will reset at 2026-01-01 00:00:00",
])("%s gives no time to wait for", (message) => {
  expect(resetTimeOf(message, now)).toBeUndefined();
});

test("every date is read as the calendar has it", () => {
  const reads = (seconds: number) =>
    resetTimeOf(`Resets at ${new Date(seconds * 1000).toISOString()}`, now) === seconds * 1000;
  fc.assert(fc.property(fc.integer({ min: epoch, max: epoch + 4e9 }), reads), { seed: 1, numRuns: 500 });
});
