import { type ClientRows, oneLine, plural } from '#shared';
import { streamsFor } from '../scenarios/streams/targets.js';
import type { History } from './history.js';
import { withNestedRows } from './nested-rows.js';
import { type Finding, finding, type Rules, type ScenarioReport } from './report.js';
import { withDoubts } from './status.js';
import { StreamVerdict } from './stream-verdict.js';
import { type Untested, untestedOverall } from './untested.js';

/** One verdict for each stream, and one report from them all. */
export class Verdict {
  private readonly streams: StreamVerdict[];
  private readonly observed: Finding[] = [];

  /** With `select`, only those streams are judged, whether or not the client asks for them. */
  constructor(
    private readonly histories: readonly History[],
    private readonly select?: string[],
  ) {
    this.streams = histories.filter(({ name }) => select?.includes(name) ?? true).map((it) => new StreamVerdict(it));
  }

  /** Adds what only the runner of a client can see. */
  observe(seen: Finding): void {
    this.observed.push(seen);
  }

  wouldFault(output: ClientOutput): boolean {
    return this.paired(output).some(
      ([it, rows]) => (rows.absent === undefined || this.isSynced(it)) && it.wouldFault(rows),
    );
  }

  /** A stream that `output` leaves out keeps the judgement that it has. */
  judge(output: ClientOutput): void {
    for (const [it, rows] of this.paired(output)) it.judge(rows);
  }

  report(rules: Rules): ScenarioReport {
    const some = this.streams.filter((it) => this.isSynced(it));
    // A client that synced nothing has lost everything.
    const judged = some.length > 0 ? some : this.streams;
    const unread = this.streams.filter((it) => !judged.includes(it) && it.source.log.length > 0);
    const own = [
      ...judged.flatMap((verdict) => verdict.findings(rules).map((it) => inStream(it, verdict.name))),
      ...unread.flatMap((it) => unreadStream(it, rules)),
    ];
    const findings = [...own, ...this.observed].map((it) => weighed(it, rules));
    findings.sort((a, b) => a.severity.localeCompare(b.severity) || a.run - b.run || isSequel(a) - isSequel(b));
    const failed = findings.some(({ severity }) => severity === 'error');
    const untested = this.untested(judged, findings);
    const ruledOut = failed ? undefined : untested.find((it) => 'ruledOut' in it)?.ruledOut;
    const passed = !failed && untested.length === 0;
    const { scenario, run, journal, isByHand } = this.histories[0] as History;
    const runsLeft = scenario.runs.length - run;
    const nested = this.histories.flatMap(({ name, log }) => log.nested.map(([field]) => `${name}.${field}`));
    const report: ScenarioReport = {
      name: scenario.name,
      status: failed ? 'fail' : ruledOut ? 'not-triggered' : 'pass',
      ...(ruledOut && { reason: ruledOut }),
      runs: run,
      requests: journal.requests,
      transported: journal.transported,
      findings,
      notCompared: judged
        .flatMap(({ name, notCompared }) => notCompared.map((field) => (name ? `${name}.${field}` : field)))
        .filter((path) => !nested.includes(path)),
      ...(unread.length > 0 && { notSynced: unread.map(({ name }) => name) }),
      notes: [
        ...merged(judged.map((it) => [it.name, it.notes(passed)])),
        ...(passed && isByHand && runsLeft > 0 ? [`The scenario has ${plural(runsLeft, 'more run')}.`] : []),
      ],
    };
    const doubts = untested.filter((it) => 'reason' in it);
    return withDoubts(
      report,
      doubts.map((it) => ({ ...it, reason: oneLine(it.reason), settle: oneLine(it.settle) })),
    );
  }

  /** Wrong rows and a client that is stuck explain what was not reached after them. */
  private untested(judged: StreamVerdict[], findings: Finding[]): Untested[] {
    if (this.observed.some(({ kind }) => kind === 'stuck' || kind === 'torn')) return [];
    const lossy = findings
      .filter(({ cause, severity }) => cause && severity === 'error')
      .map(({ stream = '' }) => stream);
    const right = judged.filter(({ name }) => !lossy.includes(name));
    const untouched = this.untouched(judged);
    return [
      ...right.flatMap((verdict) => verdict.untested().map((it) => inStream(it, verdict.name))),
      ...(right.length > 0 ? untestedOverall(this.histories[0] as History) : []),
      ...(untouched ? [{ ruledOut: untouched }] : []),
    ];
  }

  /** A scenario whose later writes all go to streams that are not judged has tested nothing. */
  private untouched(judged: StreamVerdict[]): string | undefined {
    const { runs } = (this.histories[0] as History).scenario;
    const written = new Set(runs.slice(1).flatMap(({ writes }) => writes.map(({ stream }) => stream)));
    if (written.size === 0 || written.has(undefined) || judged.some(({ name }) => written.has(name))) return undefined;
    if (runs.some(({ faults }) => faults.length > 0)) return undefined;
    return `The scenario changed only ${[...written].join(', ')}, which the client did not sync.`;
  }

  private isSynced({ name, source, hasOutput }: StreamVerdict): boolean {
    return hasOutput || this.select !== undefined || source.entries.some(({ stream }) => stream === name);
  }

  private paired(output: ClientOutput): [StreamVerdict, ClientRows][] {
    const specs = this.histories.map(({ log }) => log.spec);
    for (const stream of output.keys()) streamsFor({ stream }, specs);
    const byStream = withNestedRows(
      output,
      this.histories.map(({ log }) => log),
    );
    return this.streams.flatMap((it): [StreamVerdict, ClientRows][] => {
      const rows = byStream.get(it.name);
      return rows ? [[it, rows]] : [];
    });
  }
}

/** What a client holds, by stream. */
export type ClientOutput = Map<string, ClientRows>;

const inStream = <Item>(item: Item, stream: string): Item => (stream ? { ...item, stream } : item);

function unreadStream({ name, source }: StreamVerdict, { leftOut = [] }: Rules): Finding[] {
  if (leftOut.some(({ stream, field }) => stream === name && field === undefined)) return [];
  const message = `The config describes ${name}, but the client never asked for it, and has no output for it.`;
  const fix =
    'Sync it. If it is left out on purpose, name the other streams with --stream, or record that with --accept.';
  return [inStream(finding({ kind: 'unread-stream', run: source.run, count: 1, message, fix }), name)];
}

function weighed(it: Finding, { strict, deletes }: Rules): Finding {
  if (it.kind === 'undeleted' && deletes === 'warn') return { ...it, severity: 'warning' };
  return strict ? { ...it, severity: 'error' } : it;
}

/** Children that were lost with their parents follow from another finding, which should be read first. */
const isSequel = ({ mistake }: Finding): number => Number(mistake === 'lost-with-parent');

/** Each sentence once. One that holds for only some streams names them. */
function merged(byStream: [name: string, sentences: string[]][]): string[] {
  return [...new Set(byStream.flatMap(([, sentences]) => sentences))].map((sentence) => {
    const names = byStream.filter(([, sentences]) => sentences.includes(sentence)).map(([name]) => name);
    return names.length === byStream.length ? sentence : `${names.join(', ')}: ${sentence}`;
  });
}
