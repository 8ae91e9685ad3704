import { ordinalOf } from "./step-titles.ts";
import { isMention, maxTitleLength, nameOf, startsWithOrder } from "./title-words.ts";

/** What a section is about, as far as its title tells. */
export type Topic =
  /** The work, in order. */
  | "steps"
  /** The work, perhaps by file or by area. */
  | "changes"
  /** Work, but beside the steps if the plan has any. */
  | "testing"
  /** A checklist that keeps the state of work which is described elsewhere. */
  | "progress"
  | "questions"
  /** Not to be done: other ways, later ideas, what must hold in the end. */
  | "aside"
  /** The files that the work touches. */
  | "files"
  /** What a reader should know. */
  | "context";

const qualifier =
  "(?:the|open|remaining|other|key|known|possible|potential|design|manual|automated|final|detailed|proposed|planned|recommended|suggested|technical|high level|main|core|critical|important|relevant|additional|concrete|required|specific|overall|expected|estimated|unresolved|outstanding|immediate|current|existing|desired|target|unit|integration|e2e|end to end|post implementation) ";
const suffix =
  " (?:steps|tasks|plan|work|ideas|list|items|checklist|considered|approach(?:es)?|improvements|enhancements|considerations|extensions|strategy|procedure|breakdown|phases|groups|waves|details|summary|overview|analysis|assessment|notes|commands|cases|scenarios|requirements|mitigations?|(?:and|for|to|in|by|of|from) .*)";

/** Matches a whole title, so that "CLI options" or "Rollback support" is still work to do. */
function titled(english: string, others: string): RegExp {
  return new RegExp(`^(?:(?:${qualifier})*(?:${english})(?:${suffix})?|${others})$`, "u");
}

const topics: readonly (readonly [Topic, RegExp])[] = [
  [
    "questions",
    titled(
      "questions?|open (?:points|issues|decisions)|clarifications? needed|decisions needed|unknowns|undecided",
      "offene (?:fragen|punkte)|questions (?:ouvertes|en suspens)|preguntas(?: abiertas| pendientes)?|(?:perguntas|questões)(?: em aberto| abertas)?|domande aperte|(?:открытые )?вопросы|(?:待确认|待定|待解决|开放|未决)(?:的?问题|事项)?|未(?:決|解決|確定)の?(?:事項|質問|問題)|(?:미해결|열린) (?:질문|사항)",
    ),
  ],
  [
    "aside",
    titled(
      "alternatives?|options|(?:option|alternative) \\w\\b.*|approaches|rejected.*|future.*|later|deferred.*|follow (?:ups?|on)|out of scope.*|not in scope|non goals|(?:what we(?: re| are) )?not doing|do not|don ts?|no (?:other )?(?:changes?|(?:new )?files)\\b.*|不(?:需要|实施|做).{0,6}|nice to haves?|rollback|.* risks and mitigations|(?:steps|how) to reproduce|repro(?:duction)?|risks?|(?:acceptance|success|exit|completion|done) (?:criteria|metrics)|definition of done|completion checks|no go areas|done when|sign off|(?:after|post) (?:complet|merg|approv)\\w+.*|(?:next )?steps after .*|technical debt|backlog|self review(?: checklist)?|spec coverage|placeholder scan|type consistency(?: check)?|review checklist|approvals?|constitution check",
      "risiken|risques|riesgos|riscos|rischi|риски|alternativen|alternativas|fuera de alcance|fora d[eo] escopo|hors périmètre|crit[eéè]ri?[eo]s d.*|критерии .*|.{0,4}(?:风险|風險|リスク|回滚|ロールバック).{0,8}|(?:验收|驗收|成功|完成)(?:判定|定义|标志|條件|条件|标准|標準|指标|指標)|(?:完了|受け入れ|成功)(?:条件|基準)|(?:后续|後續|未来|未來|今後の|将来の).{0,6}|非目标|スコープ外|対象外|(?:리스크|위험|향후).{0,12}|(?:완료|성공|인수|수용) (?:기준|조건)",
    ),
  ],
  [
    "testing",
    titled(
      "testing|tests?|verification|verify|validation|qa|checks?|checkpoints?\\b.*|review|manual checklist|how to (?:test|verify|check)(?: it)?",
      "(?:v[eé]rifi[ck]a\\p{L}*|validaci[oó]n|validação|pruebas|testes|проверка|тестирование)(?: \\p{L}+){0,3}|test plan .*|.*(?:检查点|チェックポイント)|(?:验证|驗證|测试|測試|検証|テスト|動作確認|確認)(?:方法|方式|方案|计划|策略|步骤|清单|手順|計画|項目|方針)?|(?:검증|테스트)(?: \\p{L}+)?",
    ),
  ],
  [
    "progress",
    titled(
      "progress(?: tracking| tracker| updates)?|task tracker",
      "fortschritt|progress?o|progression|прогресс|(?:текущий )?статус|.{0,2}(?:进度|進度|进展|進捗)(?:记录|記錄|跟踪|追踪|状况|状況|管理)?|진행 (?:상황|현황|기록)",
    ),
  ],
  [
    "steps",
    titled(
      "(?:(?:implementation|execution|migration|pipeline|action|task|work|build|development|delivery|next|rollout) )?(?:steps?|tasks?|to ?dos?|phases|milestones|stages|units|slices|workstreams|checklist|sequence|order|roadmap|breakdown)|order of (?:implementation|execution|work|operations)|phased implementation|(?:\\p{L}+ ){0,2}(?:implementation|execution|remediation|refactoring|fix|phased|prioriti[sz]ed) (?:steps|tasks|phases|order|sequence|roadmap|waves|tiers|blocks)|(?:implementation|migration) (?:path|outline|sketch)|(?:milestone|phase) (?:overview|outline)|(?:task|work) decomposition|work packages|action items|next actions|work items|step by step.*|procedure|plan of (?:work|attack)|what (?:i ll do|i will do|to (?:do|build|implement|change)|needs to (?:be (?:done|built)|change))",
      "\\p{L}*(?:schritte|aufgaben|reihenfolge)|(?:orde[mn]|ordre|ordine|se[cq]u[eê]ncia) d\\p{L}? (?:impl|e[jx]|ese)\\p{L}+(?: \\p{L}+)?|порядок (?:реализации|выполнения|внедрения|действий)(?: и .*)?|checkliste|чек ?лист|(?:작업 |구현 )?체크리스트|下一步(?:行动|计划)?|分(?:步|阶段)实施|vorgehen|следующие шаги|(?:prochaines|pr[oó]ximos) (?:étapes|pass?os)|что (?:нужно )?с?делать|(?:実装|作業|实施|实现|實作)?(?:チェックリスト|清单|检查清单)|.{0,4}(?:阶段|階段)(?:计划|规划|規劃)|(?:étapes|tâches|pasos|tareas|passos|tarefas|etapas|fases|passi|kroki|zadania|stappen|adımlar|các bước|шаги|задачи|этапы|кроки|завдання|етапи)(?: .*)?|.{0,4}(?:roadmap|步骤|步驟|任务|任務|顺序|路线图|路線圖|里程碑|手順|タスク|ステップ|フェーズ|順序)(?:分割|拆分|拆解|划分|清单|列表|清單|范围|範圍|分解|建议|安排|一覧|リスト)?|(?:\\p{L}+ )?(?:단계|순서|작업 목록|단계별 \\p{L}+)|マイルストーン.{0,2}",
    ),
  ],
  [
    "changes",
    titled(
      "(?:(?:implementation|execution|action|migration|fix|refactor(?:ing)?|remediation|dev|development|initial) )?(?:plan|approach)|plan (?:moving|going) forward|implementation|(?:(?!breaking)\\p{L}+ ){0,3}changes(?: required| needed)?|modifications|edits|work|fix(?:es)?|solution|actions|rollout|deliverables",
      "umsetzung\\p{L}*|(?:implementierung|lösung)s? ?plan|änderungen|(?:implementaci[oó]n|implementação|implémentation|cambios|mudanças|alterações|changements|plano?|план|(?:пошаговая )?реализация|(?:пошаговый )?план|порядок работ|решение|soluci[oó]n(?:es)?|solução|soluções|correcciones|correções|corrections|modifications|modifiche|piano|lösung|изменения|исправления)(?: d[eiu ].*| реализации| работ| действий| (?:re[qc]|ne[cç]|néc|prop)\\p{L}+)?|(?:具体|详细)?(?:实现|实施|實作|修改|修复|修復|改动|变更|実装|変更|修正)(?:方案|计划|内容|內容|清单|清單|列表|一覧|計画|詳細)?|(?:구현|변경|수정|작업)(?: (?:계획|사항|내용))?",
    ),
  ],
  [
    "files",
    titled(
      "(?:(?:affected|modified|changed|new) )?files?(?: \\p{L}+)?",
      "(?:\\p{L}+ )?(?:dateien|fichiers|archivos|arquivos|файлы)(?: .*)?|[^不]{0,6}(?:文件|檔案|ファイル).{0,4}|.{0,8}파일(?: 목록)?",
    ),
  ],
  [
    "context",
    titled(
      "context|(?:agent |execution )?handoffs?|(?:completed|finished|done|prior|previous|related|parallel(?:izable)?) (?:work|tasks)|background|overview|summary|executive summary|introduction|goals?|objectives?|purpose|motivation|why(?: .*)?|rationale|(?:data )?flow|behaviou?r|how it works|problems?(?: statement| found)?|root cause|diagnosis|findings|observations|analysis|evidence|state|status|scope|requirements|constraints|assumptions|decisions?(?: log| made)?|principles|architecture|design|notes?|considerations|references|resources|dependencies|prerequisites|timeline|effort|estimates?|conclusion|outcomes?|results?|benefits|impact|reasons|consequences|trade offs|limitations|(?:edge|use) cases|table of contents|contents|tech stack|(?:project|directory) structure",
      "already \\p{L}+|completed|done|已完成.{0,4}|(?:実装|対応)済み.{0,4}|(?:구현 )?완료|kontext|voraussetzungen|prérequis|pr[eé] ?r?requisitos|ziele?|hintergrund|contexte|objectifs?|contexto|objetivos?|resum(?:en|o)|notas|контекст|цел[ьи]|.{0,4}(?:背景|概要|概述|目标|目標|目的|现状|現状|需求|要件|注意事项|注意事項|注意点|参考|总结|分析).{0,4}|.*(?:理由|原因)|개요|배경|목표|범위|가정|문제(?: 정의)?|의사결정 로그",
    ),
  ],
];
const mentionsChecking =
  /\b(?:checkliste?|criteria|gates?|self review|(?:verification|validation|testing)$|^(?:verification|acceptance))\b|自检|自审|检查清单|完成检查|验收|チェックリスト|체크리스트|верификац|чек ?лист/;

export function topicOf(title: string): Topic | undefined {
  const words = nameOf(title);
  if (words.length > maxTitleLength) return undefined;
  const ordinal = ordinalOf(title);
  const isAboutChecking = mentionsChecking.test(words) && (!ordinal || isMention(ordinal)) && !startsWithOrder(title);
  return topics.find(([, pattern]) => pattern.test(words))?.[0] ?? (isAboutChecking ? "testing" : undefined);
}
