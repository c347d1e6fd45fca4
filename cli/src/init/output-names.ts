// Finds out what the client calls each stream, by running it on the draft and looking at where the rows went.
import { sourceSetup } from '#harness/check/run-scenario.js';
import { withClient } from '#harness/run/client.js';
import { withCommand } from '#harness/run/process-harness.js';
import { Scheduler } from '#harness/run/scheduler.js';
import { leavesOf } from '#recordings/traffic/values.js';
import { Source } from '#server/source/source.js';
import { InputError, isStreamName, type Row } from '#shared';
import { discover } from '../check/discover.js';
import type { CheckFlags } from '../check/flags.js';
import { checkSettings } from '../check/settings.js';
import type { Stream } from '../describe/init/streams.js';

/** A table holds a stream if it has this share of the values that no other stream has. */
const LEAST_SHARE = 0.3;

const valuesIn = (rows: Row[]): Set<string> =>
  new Set(rows.flatMap((row) => leavesOf(row).map(([, value]) => String(value))));

/** For each stream, the table that has the most of its values. A table that two streams would have goes to neither. */
export function matchTables(streams: Map<string, Row[]>, tables: Map<string, Row[]>): Map<string, string> {
  const withValues = (all: Map<string, Row[]>) => [...all].map(([name, rows]) => ({ name, values: valuesIn(rows) }));
  const stored = withValues(tables);
  const pairs = withValues(streams).flatMap(({ name, values }, _, all): [string, string][] => {
    const own = [...values].filter((it) => all.every((other) => other.name === name || !other.values.has(it)));
    const [best] = stored
      .map((table) => ({ table: table.name, share: own.filter((it) => table.values.has(it)).length / own.length }))
      .sort((a, b) => b.share - a.share);
    return best && best.share >= LEAST_SHARE ? [[name, best.table]] : [];
  });
  return new Map(pairs.filter(([, table]) => pairs.filter(([, other]) => other === table).length === 1));
}

/** The names by listing. It is empty where the client's output cannot be read without them. */
export async function namesInOutput(
  found: Stream[],
  flags: Partial<CheckFlags>,
  signal: AbortSignal,
): Promise<Map<number, string>> {
  try {
    const settings = await checkSettings([], flags);
    const client = { ...settings.client, streams: undefined };
    const names = await withCommand({ ...settings, client, startsClean: true }, async (harness) => {
      await discover(harness, settings, signal);
      return harness.startingClean(() => {
        const source = new Source({ ...settings.source, scenario: 'baseline' });
        return withClient(harness, { ...sourceSetup(source, signal), streams: undefined }, async (it) => {
          await new Scheduler({ ...settings.rules, signal }).once(it);
          return matchTables(
            new Map(source.streams.map(({ name, log }) => [name, log.versions.map((version) => log.rowOf(version))])),
            new Map([...(await it.read())].map(([name, { rows }]) => [name, rows])),
          );
        });
      });
    });
    const isFree = (name: string): boolean => found.every((it) => it.name !== name || names.has(name));
    return new Map(
      found.flatMap(({ name, family }) => {
        const own = names.get(name);
        return own && isStreamName(own) && isFree(own) ? [[family.listing.first.index, own]] : [];
      }),
    );
  } catch (error) {
    if (error instanceof InputError) return new Map();
    throw error;
  }
}
