import { clip, printable, stringifyJson } from '#shared';
import type { Batch } from '../model/batch.js';
import type { Entry } from '../model/journal.js';
import type { Version } from '../model/log.js';
import type { Order } from '../model/query.js';
import { firstIndex } from '../model/view.js';
import type { History } from '../verdict/history.js';
import { failureOf } from '../verdict/phrases.js';
import type { Finding, ScenarioReport } from '../verdict/report.js';
import { headline } from '../verdict/report-text.js';
import { Places } from './places.js';
import { wrongRows } from './wrong-rows.js';

/** Values cannot be packed as tightly as ids, so only the first rows of a finding carry theirs. */
const ROWS_WITH_VALUES = 100;

/** What happened in a scenario, as flat tables. Versions are named by their index in `versions`, their place. */
export interface Trace {
  stream?: string;
  /** The stream of its rows' parents. */
  parent?: string;
  /** Whether the journal has let its oldest requests go. */
  trimmed: boolean;
  runs: number;
  /** The runs up to this one had their output judged. */
  judged: number;
  order: Order;
  findings: (Pick<Finding, 'kind' | 'severity' | 'cause' | 'run' | 'request'> & { headline: string })[];
  /** Writes that happened together. `after` is the request of their run that they followed, or 0. */
  batches: { run: number; after: number }[];
  tables: {
    /** Only a row's first version has the id. `previous` is -1 there. */
    versions: { id: string; previous: number; op: Version['op']; tick: number; batch: number; partition: string }[];
    requests: ReturnType<typeof requestOf>[];
    /** The versions that were on each request's page. */
    spans: { request: number; first: number; last: number }[];
    /** `request` brought the row, or should have. It is 0 where there is none. */
    wrong: { finding: number; place: number; request: number; values: string }[];
  };
}

const shown = (text: string, length: number): string => printable(clip(text, length));

function requestOf(entry: Entry) {
  const { request, run, attempt, method, url, status, fault, delivered, rows, hasMore, query, error } = entry;
  const failed = !delivered && (query !== undefined || error !== null);
  const answer = delivered ? (hasMore ? 'more' : 'end') : failed ? 'failed' : 'side';
  const failure = failed ? printable(failureOf(entry)) : '';
  const asked = printable(`${method} ${url}`);
  const partition = shown(query?.partition?.name ?? '', 200);
  return { request, run, attempt, asked, partition, status: status ?? 0, fault: fault ?? '', answer, failure, rows };
}

function batchOf({ run, to, during, requests }: Batch, { entries }: History): Trace['batches'][number] {
  const before = entries.findLast((entry) => entry.logLength < to);
  if (before?.run === run) return { run, after: before.request };
  // The journal may have been trimmed. A fault writes while the next request is being answered.
  return { run, after: during ? requests + 1 : 0 };
}

function versionsOf(places: Places, { batches, log }: History): Trace['tables']['versions'] {
  return places.versions.map(({ n, previous, op, stamp, seq }) => ({
    id: previous ? '' : shown(String(log.keyOf(log.latest[n] as Version)), 200),
    previous: previous ? places.of(previous) : -1,
    op,
    tick: stamp.tick,
    partition: shown(log.partitions.of(n).name, 200),
    batch: firstIndex(0, batches.length, (index) => (batches[index] as Batch).to >= seq),
  }));
}

function wrongOf(findings: Finding[], source: History, places: Places): Trace['tables']['wrong'] {
  return findings.flatMap((it, finding) =>
    wrongRows(it, source, places).map(({ version, entry }, index) => ({
      finding,
      place: places.of(version),
      request: entry?.request ?? 0,
      values: index < ROWS_WITH_VALUES ? shown(stringifyJson(source.log.rowOf(version)), 600) : '',
    })),
  );
}

/** With `streams`, a trace is of one stream: that of the first finding, unless another is named. */
export function traceOf(
  { source: { histories }, report, error }: { source: { histories: History[] }; report: ScenarioReport; error?: Error },
  stream = report.findings[0]?.stream,
): Trace {
  const source = histories.find((it) => it.name === stream) ?? (histories[0] as History);
  const name = source.name || undefined;
  const { runs } = report;
  const findings = report.findings.filter((it) => (it.stream ?? name) === name);
  const places = new Places(source);
  const { entries } = source;
  return {
    stream: name,
    parent: source.parent?.name,
    trimmed: source.journal.trimmed,
    runs,
    judged: error || report.findings.some(({ kind }) => kind === 'stuck') ? runs - 1 : runs,
    order: places.order,
    findings: findings.map((it) => {
      const { kind, severity, cause, run, request } = it;
      return { kind, severity, cause, run, request, headline: headline(it) };
    }),
    batches: source.batches.map((batch) => batchOf(batch, source)),
    tables: {
      versions: versionsOf(places, source),
      requests: entries.map(requestOf),
      spans: entries.flatMap((it) => places.onPage(it).map(([first, last]) => ({ request: it.request, first, last }))),
      wrong: wrongOf(findings, source, places),
    },
  };
}
