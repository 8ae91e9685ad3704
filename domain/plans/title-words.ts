// What single words in a title hint at. `topics.ts` knows whole titles.
import { type Ordinal, ordinalOf, wordsOf } from "./step-titles.ts";

export const maxTitleLength = 80;

/** The words of a title, without a chapter's number and remarks in brackets. */
export function nameOf(title: string): string {
  const ordinal = ordinalOf(title);
  const name = (ordinal?.word === "" ? ordinal.rest : title).slice(0, 2 * maxTitleLength);
  return wordsOf(name.replace(/[(（][^()（）]*[)）]/g, "").replace(/ [&/] /g, " and "));
}

/** Words that number steps. An unknown word may do so too, but counts for less. */
export const stepWord =
  /^(?:steps?|task|phase|milestone|stage|part|chunk|wave|sprint|slice|batch|pr|commit|unit|workstream|stream|wp|tier|increment|iteration|group|track|epic|feature|fix|session|week|day|t|m|schritt|aufgabe|teil|étape|etape|tâche|lot|paso|tarea|fase|etapa|passo|tarefa|stap|steg|krok|etap|faza|adım|bước|шаг|этап|фаза|задача|исправление|крок|步|步骤|步驟|阶段|階段|任务|任務|批次|部分|段階|ステップ|フェーズ|タスク|週目|日目|단계|주차|일차|작업)$/u;

/** Words that number anything but work. */
export const otherWord =
  /^(?:option|opción|opção|variante?|вариант|alternative|approach|solution|question|q|risk|decision|adr|scenario|example|case|test|tc|requirement|req|fr|nfr|ac|sc|property|appendix|figure|table|finding|pitfall|pattern|assumption|goal|flow|update|entry|方案|选项|案|场景|风险|옵션)$/u;

const referenceWords =
  /\b(?:summary|overview|breaking|notes?|examples?|dependenc(?:y|ies)|parallel|strategy|references?|appendix|glossary|files?|decisions?|risks?|criteria|metrics|considerations|verif\w+|validation|testing|coverage|checkpoint|checklist|review|handoffs?|context|architecture|diagram|flow|structure|format|conventions?|rules|guarantees|estimated?|totals?|timeline|effort|status|results?|outcomes?|discoveries|idempotence|scope|future|optional|enhancements|log|history|why|not|current|existing|reuse[d]?|analysis|findings|problems?|requirements|assumptions|constraints|troubleshooting|rollback|acceptance|done|order|details|usage|map|matrix|traceability|questions?|related|sources|links|resources|orientation|principles|patterns|invariants|boundar(?:y|ies)|contracts?|guidelines|recommendations?|impact|metadata|tl;dr|dod|mvp)\b/i;

/** The same in other languages, by their stems. */
const referenceStems =
  /\b(?:[ck]rit[eéè]ri[eo]|m[eé]tri(?:ca|ch|k|qu)|consid[eé]ra[cçzt]i?[oóõ]|an[aá]lis[ie]|arquite|archite[tk]t|estru[ct]|stru[kt]tur|dependênc|dependencia|d[ié]pend[ae]n[zc][ae]s?\b|abhängig|d[eé]cisi[oó]n[ei]|entscheidung|riesgo|risco|estado|resultado|risultat|résultat|ergebnis|ejemplo|exempl[eo]|beispiel|estrat[eé]g|validazione|resum[eo]|riepilogo|zusammenfassung|dateien|archivos|arquivos|fichiers)|说明|设计|策略|结论|规则|规范|约束|流程|背景|问题|分析|评估|预算|原则|架构|假设|决策|概述|注意|验证|驗證|验收|驗收|测试|測試|风险|風險|依赖|依賴|参考|參考|总结|總結|摘要|メモ|文件|決定|概要|依存|戦略|確認|前提|方針|制約|상태|결정|검증|위험|롤백|한계|정책|요약|참고|분석|현황|риск|провер|файл|метрик|инструмент|приоритет|архитектур|анализ|порядок|завис/i;

/** A looser test than `topicOf`, for a section that is not among the steps. */
export function mentionsReference(title: string): boolean {
  const words = title.slice(0, 2 * maxTitleLength).replace(/`[^`]*`|[(（][^()（）]*[)）]/g, "");
  return (referenceWords.test(words) || referenceStems.test(words)) && !startsWithOrder(title);
}

/** "Phase 1 checklist" is about a step, and not one itself. */
export function isMention({ word, isSetOff, rest }: Ordinal): boolean {
  return (
    word !== "" &&
    !isSetOff &&
    /(?:checklist|criteria|dod|gate|清单|标准|チェックリスト|체크리스트)\W*$/i.test(rest.slice(-20))
  );
}

export function mentionsChecklist(title: string): boolean {
  return /check(?:list|point)|criteria|gates?\b|review|acceptance|manual|清单|检查|验收|チェックリスト|체크리스트/i.test(
    title,
  );
}

/** A looser test than `topicOf`, for the chapter that the steps stand in. */
export function mentionsPlan(title: string): boolean {
  return /(?:plan|implementation|steps?|phase[sn]|tasks|schritte)\b|实施|计划|план/i.test(title);
}

/** "Documentation updates", "Cleanup tasks": the last word says what the section is. */
export function mentionsWork(title: string): boolean {
  return /(?:\b(?:tasks|steps|changes|updates|fixes|work|to ?dos?|workstreams|work packages|breakdown|decomposition|phases|stages|tiers|milestones)|任务|任務|タスク|задачи)$/.test(
    nameOf(title),
  );
}

/** Work that plans often list after their steps. */
export function namesChore(title: string): boolean {
  return /^(?:docs|documentation|clean ?up|migrations?|deploy(?:ment)?|文档|ドキュメント|документация)(?: and .*)?$/.test(
    nameOf(title),
  );
}

/** The chores that a title mentions, by their first letters. */
export function choresIn(title: string): string[] {
  return nameOf(title).match(/\b(?:doc(?=s?\b|ument)|deploy|clean(?= ?up))/g) ?? [];
}

/** Such a section mostly arranges work that is set out elsewhere. */
export function mentionsSchedule(title: string): boolean {
  return /\b(?:order|sequenc|timeline|schedule|rollout|parallel|sprint|next|ordem|orden|ordre|reihenfolge)|顺序|順序|순서|порядок/i.test(
    title,
  );
}

const orderVerbs =
  "add|adjust|apply|backfill|build|bump|clean|cleanup|configure|connect|consolidate|convert|create|define|delete|deploy|disable|drop|enable|enhance|ensure|expand|expose|extend|extract|fix|generate|handle|harden|implement|improve|initialize|install|integrate|introduce|make|merge|migrate|modify|move|persist|refactor|register|remove|rename|replace|rewrite|run|scaffold|set up|simplify|split|switch|unify|update|upgrade|use(?! case)|wire|write|" +
  "a[cñ]?tualizar|adicionar|agregar|añadir|ajouter|cr[ei]ar|créer|implement[ae]r|implémenter|modifi(?:car|er)|remover|supprimer|eliminar";
const orders = [
  new RegExp(`^\\W*(?:${orderVerbs})(?![\\p{L}-])`, "iu"),
  /^\W*(?!(?:wh\w+|\w*[aeiouy]\w*ing|how|about|for|in|on|of|after|before|not) )[a-z]+ (?:the|an?|every) /i,
  /^[*\s]*(?:新增|新建|创建|建立|添加|修改|更新|删除|移除|重构|\p{Script=Cyrillic}{3,}[аеия]ть )|(?:する|追加|作成|추가|생성|수정)$/u,
];

/** "Add a route", "Page the results". */
export function startsWithOrder(title: string): boolean {
  const name = (ordinalOf(title)?.rest ?? title).slice(0, 2 * maxTitleLength);
  return orders.some((order) => order.test(name));
}

export function isPostponed(title: string): boolean {
  return /(?:[(（・]|[—–-] )(?:future|deferred|postponed|later|skipped|out of scope|cancell?ed|(?:将来|未来|后续)(?:実装|対応|实现)?)(?:[)）、，]|$|[,;] | [—–-] |(?<=ed) (?:to|until) )/i.test(
    title,
  );
}

export function isQuestion(text: string): boolean {
  return /[?？؟][*_]*$/.test(text.slice(-10));
}

/** Whether a sentence introduces choices or a fault, and not work. */
export function introducesChoices(leadIn: string): boolean {
  return (
    isQuestion(leadIn) ||
    /\b(?:questions?|alternatives?|options|approaches|either|choose|pick|reproduce)\b/i.test(leadIn)
  );
}
