import { details, headline, type Report, type ScenarioReport, type Status } from '#server';
import { clip, plural, printable } from '#shared';
import { colors } from '../colors.js';

const LOOKS: Record<Status, { mark: string; counted: string }> = {
  pass: { mark: colors.green('✓'), counted: 'passed' },
  fail: { mark: colors.red('✗'), counted: 'failed' },
  'expected-fail': { mark: colors.yellow('x'), counted: 'failed as expected' },
  'not-triggered': { mark: colors.yellow('?'), counted: 'not triggered' },
  'not-applicable': { mark: colors.dim('-'), counted: 'not applicable' },
};

function scenarioLines(report: ScenarioReport): string[] {
  const { status, reason, findings, notes, repeat, runs, requests, transported } = report;
  const told = (status === 'expected-fail' ? [] : findings).flatMap((it) => [headline(it), ...details(it)]);
  const traffic = `${plural(runs, 'run')}, ${plural(requests, 'request')}, ${plural(transported, 'row')}`;
  const opening = status === 'pass' ? traffic : status === 'not-triggered' ? `Not triggered. ${reason}` : reason;
  const lines = [opening, ...told, ...notes.map((note) => `Note: ${note}`), status === 'fail' && `Repeat: ${repeat}`];
  return lines.filter((line) => typeof line === 'string').flatMap((line) => printable(line).split('\n'));
}

export function printScenario(report: ScenarioReport, nameWidth: number): void {
  const [first, ...rest] = scenarioLines(report);
  const name = report.name.padEnd(nameWidth);
  const opening = report.status === 'fail' ? `${colors.bold(name)}  ${first}` : `${name}  ${colors.dim(first)}`;
  console.log([`${LOOKS[report.status].mark} ${opening}`, ...rest.map((line) => `    ${line}`)].join('\n'));
}

export function printClosing({ scenarios }: Report, { skipped, keep }: { skipped: number; keep?: string }): void {
  const counts = Object.entries(LOOKS)
    .map(([status, { counted }]) => ({ status, counted, n: scenarios.filter((it) => it.status === status).length }))
    .filter(({ status, n }) => n > 0 || status === 'pass' || status === 'fail')
    .map(({ n, counted }) => `${n} ${counted}`);
  const notCompared = [...new Set(scenarios.flatMap((it) => it.notCompared))].join(', ');
  const lines = [
    notCompared && `Not compared, because no output row has them: ${clip(notCompared, 300)}`,
    skipped > 0 && `${plural(skipped, 'more scenario')} left out until this one can be judged.`,
    keep && `Folders, logs and journals are in ${keep}`,
    counts.join(', '),
  ];
  console.log(printable(`\n${lines.filter(Boolean).join('\n')}`));
}
