import { lazily } from "../lazily.ts";

/** The mark, however it is dressed: running an item that was meant for the user is the worse mistake. */
const bracketed =
  /[*_`]{0,3}\\?[[({<【（]{1,2} {0,3}(?:asks?|aks)(?:[ :_-][\w ]{0,20})?\\?[\])}>】）]{1,2}[*_`]{0,3}:?/i;
const leading = lazily(
  () => /^[^\p{L}\p{N}]{0,6}ask(?: (?:the )?user| first)?(?:[*_`]{0,3}(?::| [-–—])[*_`]{0,3}|[*_`]{1,3})/iu,
);

const otherMarks =
  /[[(](?:confirm|approv|needs? |requires? |manual|user|optional)|^\W{0,6}(?:ask|confirm with|check with)\b|\b(?:if you (?:want|like|agree|approve|wish)|(?:your|user'?s?) (?:approval|confirmation|decision))\b|[-–—,:] ?ask(?: first)?\W{0,3}$/i;
const question = lazily(
  () => /[?？؟][\s"'”’)*_]{0,5}$|[?？؟] \p{Lu}|^¿|^(?:should|shall|would you|do you|want me)\b/imu,
);

/** As a verb, not as in "fix the deploy script". */
const clauseStart = "(?:^|[.,;:&] |\\b(?:and|then|now|also|finally) )[\\W_]{0,4}";
const actions = [
  `${clauseStart}(?:force[- ]?push|push|(?:re|un)?publish|(?:re)?deploy|ship|roll out|release(?! (?:the )?(?:lock|notes|resource)))(?![\\w-]| notifications?)`,
  `${clauseStart}(?:merge|open|create|close) (?:\\S{1,30} ){0,3}(?:PR|pull request|merge request)\\b`,
  `${clauseStart}(?:delete|drop|remove|wipe|truncate|reset) (?:\\S{1,30} ){0,3}(?:branch(?:es)?|database|bucket|stash(?:es)?|cluster)(?! \\w{1,20}(?:ion|er|ing)\\b)\\b`,
  `${clauseStart}(?:drop|truncate) (?:\\S{1,30} ){0,3}tables?\\b`,
  `${clauseStart}(?:discard|throw away) (?:\\S{1,30} ){0,3}(?:changes|work|edits)\\b`,
  `${clauseStart}(?:revert|reset|undo|drop) (?:\\S{1,30} ){0,3}(?:uncommitted|unstaged)\\b`,
  `${clauseStart}(?:delete|remove|wipe) \`?(?:~|\\$HOME|\\.\\.)/`,
  `${clauseStart}(?:cut|create|make) (?:a|the) (?:new |GitHub ){0,2}release(?:\\W{0,3}$| (?:for|of|on|from)\\b)`,
  `${clauseStart}upload (?:\\S{1,30} ){0,4}to (?:the )?(?:PyPI|npm|S3|registry|bucket|server|prod|production)\\b`,
  `${clauseStart}(?:restart|reboot|stop|migrate) (?:the )?(?:prod|production|staging)\\b`,
  `${clauseStart}(?:run|apply) (?:the )?(?:(?:new|pending|database|DB) ){0,2}migrations?\\b(?! tests?)`,
  `${clauseStart}run \`?[\\w./]{0,30}\\b(?:deploy|publish|release)\\.\\w{1,3}\\b(?!\\.\\w)`,
  "\\bgh (?:pr|release|repo) (?:create|merge|close|delete)\\b",
  `${clauseStart}(?:run|apply) (?:\\S{1,30} ){0,4}(?:on|in|to|against) (?:the )?(?:prod|production|staging)\\b`,
  "\\bgit (?:push|reset --hard|clean -|branch -D|stash (?:drop|clear)|checkout (?:--|\\.))",
  "\\b(?:npm|pnpm|yarn|cargo|make|docker|gem)(?: run)? (?:publish|deploy|push|release)\\b",
  "\\b(?:terraform|kubectl|helm|pulumi) (?:apply|destroy|delete|upgrade|up)\\b|\\brm -\\w{1,3} [~/]",
];
const plainAction = new RegExp(actions.join("|"), "im");

/** The item without its mark, and whether it is for the user to decide. Wording is only a courtesy: the gate enforces. */
export function readItem(item: string): { readonly text: string; readonly needsUser: boolean } {
  const text = item.replace(bracketed, "").replace(leading(), "").trim();
  const isMarked = text !== item.trim();
  return { text, needsUser: isMarked || [otherMarks, question(), plainAction].some((pattern) => pattern.test(text)) };
}
