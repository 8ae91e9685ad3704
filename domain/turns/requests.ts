import { lazily } from "../lazily.ts";

/** Elsewhere in a sentence, such words are more likely a label or a message that the agent is reporting on. */
const opening = "(?<=^|[.,!;:—–*-] ?|\\b(?:you|so|then|and|but) )";
const tellMe =
  "(?:let me know|tell me|ping me|give me a shout|get back to me|(?:report|reply|write) (?:back|here|what|when|whether))";

const inEnglish = [
  `${opening}please (?:confirm|choose|pick|select|provide|specify|share|send|paste|clarify|decide|advise|approve|check|verify|try|test|log in|sign in|tell me)\\b`,
  `${opening}(?:reply with|send me|pick one|choose one|report back|paste (?:me|the (?:output|result|error|log)))\\b`,
  `\\b${tellMe} (?:which|what|whether|how|when|where|once|after|your)\\b`,
  `(?:\\b(?:and|then)|^(?:once|when|after)\\b[^,]*,) (?:please |just )?(?:${tellMe}|say (?:so|when|text|done))\\b`,
  `${opening}${tellMe} (?:the|that)\\b`,
  "\\b(?:once|until|as soon as) you(?:'ve| have)? (?:confirm|approve|answer|repl[yi]|decide|say so)",
  `\\b${tellMe} if (?:it|that|this|the|they) (?:\\w+ )?(?:still|works?|worked|fixe[sd]|helps?|persists?)\\b`,
  "\\b(?:need|needs|would like|await|awaiting|wait for|waiting for|waiting on) your\\b",
  "\\bI(?:'ll| will)? need (?:you to|an? (?:decision|answer))\\b",
  "\\b(?:decision (?:is )?needed|your call(?=[.:!]|$)|up to you|say the word)\\b",
  "\\b(?:(?:should|shall) I|(?:do|would) you (?:want|like|prefer))\\b",
  `${opening}(?:can|could|would) you\\b`,
];

/** "Please", "tell me" and "let me know". */
const inOtherLanguages = [
  `${opening}(?:bitte|veuillez|por favor|per favore|пожалуйста|lütfen|proszę)(?!\\p{L})`,
  "(?<!\\p{L})(?:(?:sag|gib|schick|teile?|(?:sagen|geben|schicken|teilen) Sie) (?:mir|(?:\\p{L}+ )?Bescheid)|melde dich|laat (?:het )?me weten)(?!\\p{L})",
  "(?<!\\p{L})(?:(?:dis|dites|envoie|envoyez|indique|indiquez|préviens|prévenez|confirme|confirmez)-moi|fammi sapere|dimmi|daj (?:mi )?znać|napisz)(?!\\p{L})",
  "(?<!\\p{L})(?:av[ií]s[ae]me|dime|dígame|cuéntame|confírmame|envíame|me (?:avise|diga|envie)|(?:avise|diga)-me)(?!\\p{L})",
  "(?<!\\p{L})(?:(?:сообщи|скажи|напиши|подтверди|уточни|пришли|выбери)те|сообщи|скажи|дай(?:те)? знать)(?!\\p{L})",
  "请(?:选择|确认|提供|告知)|告[诉訴]我|发给我|(?:教えて|選んで|指定して|知らせて|お知らせ|ご確認)ください|(?:알려|선택해|확인해) ?주세요",
];

const request = lazily(() => new RegExp([...inEnglish, ...inOtherLanguages].join("|"), "iu"));

/** A closing offer, or a request for some other day, waits for nothing. */
const canWait = new RegExp(
  [
    "\\b(?:say the word|let me know|tell me) if (?:you|it should|(?:there(?:'s| is| are) )?any)",
    "\\b(?:some ?time|at some point|at your convenience|when(?:ever)? you (?:get|have) (?:a|the) (?:chance|moment|time)|no rush)\\b",
    "\\b(?:wenn|falls) (?:du|Sie) (?:noch|weitere|mehr)|\\bsi (?:tu as|vous avez) besoin|\\bsi necesitas?\\b|\\bse precisar\\b",
    "если (?:нужно|понадоб)|如[果有]?(?:还|需)|如有|(?:あれば|ありましたら)",
  ].join("|"),
  "iu",
);
const ownIntention = /^(?:(?:next|now|then),? )?(?:I|we)(?:'ll| will)\b(?!.*\b(?:you|your|me)\b)/i;

/** Whether a line asks the user for an answer, or to do something and report back, without a question mark. */
export function requestsInput(line: string): boolean {
  return line
    .split(/(?<=[.!] |。)/)
    .map((sentence) => sentence.trim())
    .some((sentence) => request().test(sentence) && !canWait.test(sentence) && !ownIntention.test(sentence));
}
