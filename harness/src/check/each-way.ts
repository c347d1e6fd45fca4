// A verdict on a profile that is not known to be true: it has unknown values, or gaps that a draft may have.
import pLimit from 'p-limit';
import type { Entry } from '#server/model/journal.js';
import { ALL_POWERS, changesRows } from '#server/scenarios/fit.js';
import { writesOf } from '#server/scenarios/schema.js';
import type { SourceOptions } from '#server/simulator/options.js';
import type { Source } from '#server/source/source.js';
import { isNotDescribed } from '#server/verdict/notes.js';
import type { ScenarioReport } from '#server/verdict/report.js';
import { withDoubts } from '#server/verdict/status.js';
import {
  DAY,
  getPath,
  groupBy,
  type InputError,
  type Json,
  type KeyPath,
  type Profile,
  type Reading,
  settled,
  stringifyJson,
  type Unknown,
  unknownsIn,
} from '#shared';

export interface ScenarioResult {
  report: ScenarioReport;
  source: Source;
  /** Set where the scenario could not be judged, as with output that cannot be read. Its status is then `fail`. */
  error?: InputError;
}

/** Takes a client through one source. `reading` counts the plays of a scenario that may run side by side, from 0. */
export type Play = (options: SourceOptions, reading?: number) => Promise<ScenarioResult>;

type Placed = Unknown & { path: KeyPath; api: unknown };

/** With more combinations than this, the unknowns of one kind, such as every filter's op, change together. */
const MOST_READINGS = 8;

/** A path without its places in lists, as in `filters.op`. */
const kindOf = (path: KeyPath): string => path.filter((it) => typeof it === 'string').join('.');

function readAs(options: SourceOptions, reading: Reading): SourceOptions {
  const { api, streams } = options;
  const own = Object.entries(Array.isArray(streams) ? {} : (streams ?? {})).map(([name, it]) => [
    name,
    { ...it, api: settled(it?.api, reading) },
  ]);
  return { ...options, api: settled(api, reading), streams: own.length > 0 ? Object.fromEntries(own) : streams };
}

/** The value of a parameter in each request for a page. Undefined where the journal does not show it. */
function valuesSent({ journal }: Source, param: unknown): (string | undefined)[] {
  const pairsOf = (url: string): string[] => url.slice(url.indexOf('?') + 1).split('&');
  return journal.entries
    .filter(({ query }) => query)
    .map(({ url }) => pairsOf(url).find((it) => it.startsWith(`${param}=`)));
}

/** Whether the last attempt of a run went without a page that an earlier one had got. */
function hasResumed({ journal }: Source): boolean {
  const pages = journal.entries.filter(({ delivered }) => delivered);
  const nameOf = ({ stream, versions }: Entry): string => `${stream} ${versions}`;
  return [...groupBy(pages, ({ run }) => run).values()].some((own) => {
    const last = new Set(own.filter(({ attempt }) => attempt === own.at(-1)?.attempt).map(nameOf));
    return own.some((it) => !last.has(nameOf(it)));
  });
}

/** False only where the other values would have given the client the same answers as the first did. */
function canMatter({ path, api }: Placed, { source, report }: ScenarioResult): boolean {
  const [key, member, part] = path;
  const own = settled<Record<string, Json>>(api as never);
  const writes = writesOf(source.plan.scenario.runs);
  if (key === 'appendOnly' || (key === 'fields' && member === 'deleted')) return writes.some(changesRows);
  if (key === 'filters' && part !== undefined) {
    const param = getPath((own.filters as Json[])[member as number], 'param');
    const bounds = source.journal.entries
      .flatMap(({ query }) => query?.bounds ?? [])
      .filter(({ filter }) => filter.param === param);
    // A start date that lies before every row lets them all through, however it is read.
    const earliest =
      Math.min(...source.streams.map(({ log }) => log.versions[0]?.born.time ?? Number.POSITIVE_INFINITY)) - DAY;
    return bounds.some(
      ({ filter, subject, value, unit }) =>
        !filter.op.startsWith('g') || !['modified', 'created'].includes(subject) || value * unit >= earliest,
    );
  }
  // A client that reads a tie to its end gets the same rows in either order.
  if (key === 'order' && member === 'ties') {
    const { trap, source: rows } = source.scenario;
    return report.status === 'fail' || trap === 'split-tie' || rows.ties || hasResumed(source);
  }
  if (key !== 'order' || (member !== 'by' && member !== 'direction')) return true;
  const chooser =
    getPath(own.order, member === 'by' ? 'param' : 'directionParam') ??
    (getPath(own.order, 'chosen') && getPath(own.order, 'param'));
  const isChosen = chooser !== undefined && valuesSent(source, chooser).every(Boolean);
  // Rows that were never edited are in the same order by either time.
  return !isChosen && (member === 'direction' || writes.some((it) => changesRows(it) || it.release || it.time));
}

/** Every combination of the answers but the first, those with the fewest changes first. */
function readingsOf(unknowns: Placed[]): Reading[] {
  const sizes = new Map(unknowns.map(({ ask, unknown }) => [ask, unknown.length]));
  const count = [...sizes.values()].reduce((a, b) => a * b, 1);
  const firstOfEach = unknowns.filter((it, at) => unknowns.findIndex(({ ask }) => ask === it.ask) === at);
  const groups = groupBy(firstOfEach, ({ ask, path }) => (count > MOST_READINGS ? kindOf(path) : ask));
  let all: Reading[] = [new Map()];
  for (const group of groups.values()) {
    const sofar = all;
    for (let index = 1; group.some(({ unknown }) => index < unknown.length); index++) {
      const changes = group.map(({ ask }) => [ask, index] as const);
      all = [...all, ...sofar.map((it) => new Map([...it, ...changes]))];
    }
  }
  return all.slice(1).sort((a, b) => a.size - b.size);
}

function unknownsOf({ api, streams }: SourceOptions): Placed[] {
  const apis = [api, ...Object.values(streams ?? {}).map((it) => it?.api)];
  return apis.flatMap((api) => unknownsIn(api).map((it) => ({ ...it, api })));
}

/** The options with each combination of answers but the likeliest. */
export const otherReadings = (options: SourceOptions): SourceOptions[] =>
  readingsOf(unknownsOf(options)).map((reading) => readAs(options, reading));

/** What went wrong is only a note then, since it may not happen with the real API. */
function inconclusive({ source, report }: ScenarioResult, reason: string, settle: string): ScenarioResult {
  const [wrong] = report.findings.filter(({ severity }) => severity === 'error');
  const entry = source.journal.entries.find(({ request }) => request === wrong?.request);
  const sent = entry ? ` Request ${entry.request} was ${entry.method} ${entry.url}` : '';
  const notes = [...(wrong ? [`As simulated: ${wrong.message}${sent}`] : []), ...report.notes];
  const unjudged: ScenarioReport = { ...report, status: 'pass', findings: [], doubts: [], notes };
  return { source, report: withDoubts(unjudged, [{ reason, settle }]) };
}

/** Such a feed nearly always lists deleted rows, in a form that only one of them can show. */
const mayHideDeletes = ({ drafted, sync, fields, appendOnly }: Profile): boolean =>
  Boolean(drafted && sync && !fields.deleted && !appendOnly);

/** A failure is not the client's where the draft could not answer it. A draft that differs from the API proves nothing. */
function excusingGaps(result: ScenarioResult): ScenarioResult {
  const { source, report } = result;
  const profiles = source.streams.map(({ profile }) => profile);
  const differs = profiles.map((it) => it.differs).find(Boolean);
  if (report.status === 'not-applicable' && report.name === 'soft-deletes' && profiles.some(mayHideDeletes)) {
    const reason = 'The API has a feed of changes, and the draft has seen no deleted row in it.';
    const settle = 'Delete a row between two runs and draft the config again, or name its mark in api.fields.deleted.';
    return inconclusive(result, reason, `${settle} If the feed shows no deletes, remove api.drafted.`);
  }
  if (report.requests === 0) return result;
  if (differs)
    return inconclusive(
      result,
      `The config does not behave as the real API did. ${differs}`,
      'Mend that, and delete api.differs.',
    );
  const gap = source.journal.entries.find(({ error }) => error && isNotDescribed(error.code));
  if (report.status !== 'fail' || !gap?.error || !profiles.some(({ drafted }) => drafted)) return result;
  const reason = `The drafted config has no answer to a request for ${gap.url.replace(/\?.*/s, '')}.`;
  return inconclusive(result, reason, `${gap.error.message} If the real API refuses it too, delete api.drafted.`);
}

function describeAnswers(asks: string[], reading: Reading, unknowns: Placed[]): string {
  const values = unknowns
    .filter(({ ask }) => asks.includes(ask))
    .map(
      ({ path, unknown, ask }) =>
        `${kindOf(path)}: ${stringifyJson(unknown[Math.min(reading.get(ask) ?? 0, unknown.length - 1)])}`,
    );
  return [...new Set(values)].join(', ');
}

/**
 * Plays a scenario with each value of the unknowns that it depends on. It fails only if it fails every way, and passes
 * only if it fails in none. Each play but the first waits for one of the `slots`, which scenarios may share.
 */
export async function runEachWay(options: SourceOptions, play: Play, slots = pLimit(1)): Promise<ScenarioResult> {
  const first = excusingGaps(await play(options));
  const all = unknownsOf(options);
  if (first.report.status === 'inconclusive' || (first.error && first.report.requests === 0)) return first;
  const wasPlayed = first.report.status !== 'not-applicable';
  const asks = new Set(all.filter((it) => !wasPlayed || canMatter(it, first)).map(({ ask }) => ask));
  const unknowns = all.filter(({ ask }) => asks.has(ask));
  const fails = ({ report }: ScenarioResult): boolean => report.status === 'fail';
  const decides = (it: ScenarioResult): boolean => it.report.status === 'inconclusive' || fails(it) !== fails(first);

  const readings = readingsOf(unknowns);
  // A value under which a stream promises less must not spare that stream the scenario.
  const playedBy = first.source.fit(ALL_POWERS).playedBy.map(({ name }) => name);
  let isOver = false;
  const playUnlessOver = async (reading: Reading, at: number): Promise<ScenarioResult | undefined> => {
    if (isOver) return undefined;
    let result: ScenarioResult | undefined;
    try {
      result = excusingGaps(await play({ ...readAs(options, reading), playedBy }, at + 1));
      return result;
    } finally {
      isOver ||= !result || decides(result);
    }
  };
  const plays = readings.map((reading, at) => slots(playUnlessOver, reading, at));
  // Each client must be cleared away before an error is passed on.
  await Promise.allSettled(plays);
  const others = await Promise.all(plays);

  const at = others.findIndex((it) => it && decides(it));
  const [other, reading] = [others[at], readings[at]];
  if (!other || !reading) return [first, ...others].find((it) => it?.report.status === 'pass') ?? first;
  if (other.report.status === 'inconclusive') return other;
  const changed = [...reading.keys()];
  const [bad, good] = (fails(other) ? [reading, new Map()] : [new Map(), reading]).map((it) =>
    describeAnswers(changed, it, unknowns),
  );
  const settle = `${changed.slice(0, 3).join(' ')} Write the answer in the config, in place of the unknown.`;
  return inconclusive(fails(other) ? other : first, `The client fails with ${bad}, and not with ${good}.`, settle);
}
