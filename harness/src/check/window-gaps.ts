// A client that lists by windows of time loses only the rows that fall between two of them, and few rows do by chance.
import { type Bound, isLower, isUpper } from '#server/model/bound.js';
import type { ScenarioInput } from '#server/scenarios/schema.js';
import type { Source } from '#server/source/source.js';
import { groupBy } from '#shared';

const MOST_GAPS = 100;

/** The first time that a lower bound lets through, or that an upper one keeps out. */
const edgeOf = ({ filter, value, unit, shift = 0 }: Bound): number =>
  (['gt', 'lte'].includes(filter.op) ? value + 1 : value) * unit - shift;

function windowOf(bounds: Bound[]): { from: number; to: number } {
  const times = bounds.filter(({ subject }) => subject === 'modified' || subject === 'created');
  return {
    from: Math.max(...times.filter(({ filter }) => isLower(filter)).map(edgeOf)),
    to: Math.min(...times.filter(({ filter }) => isUpper(filter)).map(edgeOf)),
  };
}

/** A time in each gap between the windows of the first run, at the API's precision. */
function timesInGaps({ journal, timeline: { unit } }: Source): number[] {
  const pages = journal.entries.filter(({ run, query }) => run === 1 && query);
  return [...groupBy(pages, ({ stream, partition }) => `${stream} ${partition}`).values()].flatMap((own) => {
    const [first, ...windows] = own
      .map(({ query }) => windowOf(query?.bounds ?? []))
      .sort((a, b) => a.from - b.from || 0);
    let reached = first?.to ?? 0;
    return windows.flatMap(({ from, to }) => {
      const middle = Math.floor((reached + from) / 2 / unit) * unit;
      const isInGap = middle >= reached && middle < from;
      reached = Math.max(reached, to);
      return isInGap ? middle : [];
    });
  });
}

/** The scenario with rows in those gaps. Undefined where there are none, or where no write of it has `including`. */
export function withRowsInGaps(source: Source): ScenarioInput | undefined {
  const { scenario } = source.plan;
  const [first, ...later] = scenario.runs;
  if (!first?.writes.some((write) => write.including)) return undefined;
  const including = [...new Set(timesInGaps(source))].slice(0, MOST_GAPS).map((time) => new Date(time).toISOString());
  const writes = first.writes.map((write) => (write.including ? { ...write, including } : write));
  return including.length > 0 ? { ...scenario, runs: [{ ...first, writes }, ...later] } : undefined;
}
