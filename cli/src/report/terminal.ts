import type { CaseReport, Finding, Results, Status } from '#server/verdict/report.js';
import { details, furtherDoubts, headline } from '#server/verdict/report-text.js';
import { formatCount, groupBy, printable, someOf } from '#shared';
import { colors } from '../colors.js';
import { having } from './cases.js';
import { alike, type Mistake, mistakesOf } from './mistakes.js';
import { termsOf } from './terms.js';
import {
  alsoFails,
  byText,
  damageOf,
  gistOf,
  LOOKS,
  likewise,
  namesOf,
  notComparedIn,
  otherCures,
  type Tone,
  totalsOf,
  worstLosses,
} from './wording.js';

/** What a reader takes in at a glance. */
const MOST_LINES = 50;
const WIDTH = 100;
const MOST_NAMES = 60;
const MOST_FINDINGS = 3;
const MOST_DOUBTS = 5;
const MOST_STREAMS = 6;
const INDENT = '    ';

const PAINTS: Record<Tone, (text: string) => string> = {
  good: colors.green,
  bad: colors.red,
  warn: colors.yellow,
  muted: colors.dim,
};

type Line = string | false | null | undefined;

const linesOf = (texts: Line[]): string[] => texts.flatMap((text) => (text ? printable(text).split('\n') : []));
const markOf = (status: Status): string => PAINTS[LOOKS[status].tone](LOOKS[status].mark);
const told = (finding: Finding): string[] => [headline(finding), ...details(finding)];

function wrapped(text: string): string[] {
  return text.match(new RegExp(`\\S.{0,${WIDTH - INDENT.length - 1}}(?= |$)|\\S+`, 'g')) ?? [];
}

/** A scenario's mark, its name and the first text, with the other texts under them. */
function block({ name, status }: CaseReport, texts: Line[], nameWidth = 0): string[] {
  const [first = '', ...rest] = linesOf(texts);
  const padded = name.padEnd(nameWidth);
  const opening = status === 'fail' ? `${colors.bold(padded)}  ${first}` : `${padded}  ${colors.dim(first)}`;
  return [`${markOf(status)} ${opening}`, ...rest.map((line) => INDENT + line)];
}

function openingOf(report: CaseReport): Line {
  if (report.status === 'pass') return termsOf(report).trafficOf(report);
  if (report.status === 'inconclusive') return `Inconclusive. ${report.reason}`;
  return report.status === 'not-triggered' ? `Not triggered. ${report.reason}` : report.reason;
}

/** Everything about one scenario, as `--verbose` has it. */
export function scenarioLines(report: CaseReport, nameWidth: number): string[] {
  const { status, findings, notes, repeat } = report;
  const repeatLine = (status === 'fail' || status === 'inconclusive') && repeat && `Repeat: ${repeat}`;
  const texts = [
    openingOf(report),
    ...furtherDoubts(report),
    ...findings.flatMap(told),
    ...notes.map((note) => `Note: ${note}`),
    repeatLine,
  ];
  return block(report, texts, nameWidth);
}

function mistakeInFull(mistake: Mistake): string[] {
  const { clearest, finding, repeat, others } = mistake;
  const groups = alike(clearest.findings.filter(({ accepted }) => !accepted)).sort(
    (a, b) => Number(b[0] === finding) - Number(a[0] === finding),
  );
  const unseen = groups.slice(MOST_FINDINGS).flat().length;
  return block(clearest, [
    clearest.reason,
    ...groups
      .slice(0, MOST_FINDINGS)
      .flatMap(([first, ...rest]) => [...told(first), rest.length > 0 && `${likewise(rest)}.`]),
    unseen > 0 && `And ${formatCount(unseen)} more findings.`,
    repeat && `Repeat: ${repeat}`,
    ...(others.length > 0 ? wrapped(`${alsoFails(mistake)}: ${namesOf(others, MOST_NAMES)}`) : []),
    ...otherCures(mistake),
  ]);
}

function mistakeInBrief({ clearest, finding, others }: Mistake, withFix: boolean): string[] {
  const also = others.length > 0 ? `; also ${namesOf(others, 3)}` : '';
  return block(clearest, [gistOf(clearest) + also, withFix && finding?.fix && `Fix: ${finding.fix}`]);
}

/** Cases that are open for the same reason are told once. */
function doubtsInFull(scenarios: CaseReport[]): string[] {
  const groups = [...groupBy(having(scenarios, 'inconclusive'), ({ reason = '' }) => reason).values()];
  const lines = groups.slice(0, MOST_DOUBTS).flatMap((group) => {
    const [report, ...others] = group as [CaseReport, ...CaseReport[]];
    return block(report, [
      openingOf(report),
      ...furtherDoubts(report).slice(0, MOST_FINDINGS),
      report.repeat && `Repeat: ${report.repeat}`,
      ...(others.length > 0 ? wrapped(`The same in: ${namesOf(others, MOST_NAMES)}`) : []),
    ]);
  });
  const rest = groups.slice(MOST_DOUBTS).flat();
  return [...lines, ...(rest.length > 0 ? wrapped(`Also inconclusive: ${namesOf(rest, MOST_NAMES)}`) : [])];
}

function lineForEach(scenarios: CaseReport[]): string[] {
  const width = Math.max(...scenarios.map(({ name }) => name.length));
  return scenarios.flatMap((report) => {
    const warnings = report.status === 'expected-fail' ? [] : alike(report.findings);
    return block(report, [openingOf(report), ...warnings.flatMap(([first]) => told(first))], width);
  });
}

function namesByStatus(scenarios: CaseReport[]): string[] {
  const lists = (Object.keys(LOOKS) as Status[]).flatMap((status) => {
    const group = having(scenarios, status);
    if (group.length === 0) return [];
    const [first, ...rest] = wrapped(
      `${LOOKS[status].word} (${formatCount(group.length)}): ${namesOf(group, MOST_NAMES)}`,
    );
    return [`${markOf(status)} ${first}`, ...rest.map((line) => INDENT + line)];
  });
  const warned = scenarios.filter(({ status }) => status !== 'expected-fail');
  const warnings = alike(warned.flatMap((it) => it.findings)).map((group) => {
    const cases = warned.filter((it) => it.findings.some((finding) => group.includes(finding)));
    return `${INDENT}${headline(group[0])}, in ${namesOf(cases, 3)}`;
  });
  return [...lists, ...linesOf(warnings)];
}

/** From the fullest account to the shortest. Each has the first mistake in full. */
function* accountsOf(scenarios: CaseReport[], mistakes: Mistake[]): Generator<string[][]> {
  const rest = scenarios.filter(({ status }) => status !== 'fail' && status !== 'inconclusive');
  const doubts = doubtsInFull(scenarios);
  const [inFull, names] = [mistakes.map(mistakeInFull), namesByStatus(rest)];
  yield [lineForEach(rest), doubts, ...inFull];
  for (const withFix of [true, false]) {
    for (let count = withFix ? mistakes.length : 1; count >= Math.min(1, mistakes.length); count--) {
      yield [
        names,
        doubts,
        ...inFull.slice(0, count),
        mistakes.slice(count).flatMap((it) => mistakeInBrief(it, withFix)),
      ];
    }
  }
}

export interface Ending {
  /** Said just before the totals. */
  notes: string[];
  /** The file of the HTML report, if there is one. */
  page?: string;
  /** Each scenario has been printed in full. */
  verbose?: boolean;
}

const SETTLE_OR_ACCEPT =
  'Next: settle each inconclusive result as it says, or record it with --accept. Until then the exit status is 3.';

function nextStep(mistakes: Mistake[], { page, verbose }: Ending): string {
  const which = mistakes.length > 1 ? 'the first mistake, which may be hiding or causing others,' : 'it';
  const more = [
    !verbose && '--verbose shows every finding',
    page ? `${page} has the details` : '--html FILE draws them',
  ];
  return `Next: mend ${which} and run its Repeat command. ${more.filter(Boolean).join('; ')}.`;
}

/** The result of a check or a sweep: the failures grouped by mistake, the totals, and the next step. */
export function resultLines(report: Results, ending: Ending): string[] {
  const { scenarios } = report;
  const mistakes = mistakesOf(scenarios);
  const notes = byText(ending.verbose ? [] : scenarios, (it) => it.notes).map(
    ([note, cases]) => `Note${scenarios.length > 1 ? ` on ${namesOf(cases, 2)}` : ''}: ${note}`,
  );
  const losses = worstLosses(scenarios).map(({ finding }) => `${formatCount(finding.count)} in ${finding.stream}`);
  const closing = linesOf([
    ...notes,
    ...notComparedIn(scenarios),
    ...ending.notes,
    losses.length > 1 && `Wrong rows by stream, at worst: ${someOf(losses, MOST_STREAMS)}.`,
    totalsOf(report) + (mistakes.length > 0 ? ` (${damageOf(report, mistakes)})` : ''),
    mistakes.some(({ finding }) => finding) && nextStep(mistakes, ending),
    mistakes.length === 0 && having(scenarios, 'inconclusive').length > 0 && SETTLE_OR_ACCEPT,
  ]);
  if (ending.verbose) return ['', ...closing];

  let lines: string[] = [];
  for (const parts of accountsOf(scenarios, mistakes)) {
    lines = [...parts.flatMap((part) => (part.length > 0 ? [...part, ''] : [])), ...closing];
    if (lines.length <= MOST_LINES) break;
  }
  return lines;
}
