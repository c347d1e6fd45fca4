// Cures in a manifest's own terms. Each is given only where the stream has the setting that explains the finding.
import { stringify } from 'yaml';
import type { JournalEntry } from '#server/model/journal.js';
import type { Finding } from '#server/verdict/report.js';
import { getPath, type Json, type Row } from '#shared';
import { listOf, partsOf, rowOf, rowsOf } from './components.js';
import type { Manifest } from './manifest.js';

interface Cure {
  mistakes: string[];
  /** `failed` is the statuses with which the stream's requests failed. */
  of(stream: Row, failed: number[]): { setting: string; problem: string; mend: Row } | undefined;
}

const ERRORS = 'retriever.requester.error_handler';
const PARENTS = 'retriever.partition_router.parent_stream_configs';

const syncOf = (stream: Row): Row => rowOf(stream.incremental_sync);
const parentsOf = (stream: Row): Row[] =>
  rowsOf(getPath(stream, 'retriever.partition_router')).flatMap((router) => rowsOf(router.parent_stream_configs));
const isPaged = (stream: Json | undefined): boolean =>
  getPath(stream, 'retriever.paginator.type') === 'DefaultPaginator';

/** A setting of `incremental_sync`, where the stream is such that `applies`. */
function ofSync(mistakes: string[], key: string, value: Json, problem: string, applies: (sync: Row) => unknown): Cure {
  const cure = { setting: `incremental_sync.${key}`, problem, mend: { [key]: value } };
  return { mistakes, of: (stream) => (stream.incremental_sync && applies(syncOf(stream)) ? cure : undefined) };
}

const CURES: Cure[] = [
  {
    mistakes: [
      'took-failure-for-end',
      'skipped-failed-page',
      'skipped-failed-listing',
      'gave-up-on-parents',
      'replaced-with-partial',
    ],
    of(stream, failed) {
      const ignoring = [...partsOf(getPath(stream, ERRORS))].filter(
        ({ action }) => action === 'IGNORE' || action === 'SUCCESS',
      );
      const codesOf = ({ http_codes }: Row): number[] => failed.filter((status) => listOf(http_codes).includes(status));
      const filter = ignoring.find((it) => codesOf(it).length > 0);
      if (!filter) return undefined;
      const codes = codesOf(filter);
      const action = codes.every((status) => status >= 500 || status === 429) ? 'RETRY' : 'FAIL';
      return {
        setting: `${ERRORS}.response_filters`,
        problem: `has the action ${filter.action} for ${codes.join(' and ')}, which ends the listing as if it were complete`,
        mend: { response_filters: [{ type: 'HttpResponseFilter', http_codes: codes, action }] },
      };
    },
  },
  ofSync(
    ['exclusive-time-filter', 'tick-without-id', 'no-lookback', 'marker-from-unsorted-rows'],
    'lookback_window',
    'P1D',
    'is not set, so each sync starts exactly at the newest time that the last one saw',
    (sync) => !sync.lookback_window,
  ),
  ofSync(
    ['gap-between-windows', 'exclusive-time-filter'],
    'cursor_granularity',
    'PT0S',
    'leaves a gap between the end of one window and the start of the next',
    (sync) => sync.step && sync.cursor_granularity !== 'PT0S',
  ),
  ofSync(
    ['shared-bookmark'],
    'global_substream_cursor',
    false,
    'keeps one bookmark for all partitions',
    (sync) => sync.global_substream_cursor,
  ),
  ofSync(
    ['event-time-filter'],
    'cursor_field',
    'THE_TIME_OF_LAST_CHANGE',
    'is a time that does not move when a row changes',
    (sync) => sync.cursor_field,
  ),
  {
    mistakes: ['trusted-parent-time', 'children-of-new-parents-only', 'bookmark-ahead-of-children'],
    of: (stream) =>
      parentsOf(stream).some((it) => it.incremental_dependency)
        ? {
            setting: `${PARENTS}.incremental_dependency`,
            problem: 'reads the children of only those parents that have changed',
            mend: { incremental_dependency: false },
          }
        : undefined,
  },
  {
    mistakes: ['skipped-listing', 'lost-with-parent'],
    of(stream) {
      if (parentsOf(stream).every((it) => isPaged(it.stream))) return undefined;
      return {
        setting: `${PARENTS}.stream.retriever`,
        problem: "has no paginator, so only the first page's parents are read",
        mend: { paginator: 'THE_PAGINATOR_OF_THAT_LISTING' },
      };
    },
  },
];

/** The finding, with the setting that causes it and the line that mends it, where the manifest shows those. */
export function withManifestCure(finding: Finding, { streams }: Manifest, journal: readonly JournalEntry[]): Finding {
  const stream = streams.find(({ name }) => name === finding.stream);
  const own = journal.filter((it) => it.stream === finding.stream && it.run === finding.run && it.fault);
  const failed = [...new Set(own.map(({ status }) => status ?? 0))].filter((status) => status >= 400);
  const fitting = CURES.filter(({ mistakes }) => mistakes.includes(finding.mistake ?? ''));
  const cure = stream && fitting.map((it) => it.of(stream, failed)).find(Boolean);
  if (!cure) return finding;
  const line = stringify(cure.mend, { collectionStyle: 'flow', lineWidth: 0 }).trim().slice(2, -2);
  return {
    ...finding,
    fix: `In the manifest, \`${cure.setting}\` of the stream ${finding.stream} ${cure.problem}. Write there: \`${line}\``,
  };
}
