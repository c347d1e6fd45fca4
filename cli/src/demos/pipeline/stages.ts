import { groupBy, type Row } from '#shared';
import { rounded } from '../demo.js';

export interface Output {
  rows: Row[];
  dropped: number;
}

export interface Stage {
  name: string;
  /** What each of its rows must have, with the type. */
  fields: Record<string, 'string' | 'number'>;
  key: string[];
  /** Where its rows are aggregates: the field whose distribution is checked. */
  measure?: string;
}

const READING = { subscriber: 'string', period: 'string', region: 'string' } as const;
const SCREENED = { ...READING, index: 'number', unit: 'string' } as const;
const READING_KEY = ['subscriber', 'period'];

export const STAGES = [
  { name: 'screen', fields: SCREENED, key: READING_KEY },
  { name: 'dedupe', fields: SCREENED, key: READING_KEY },
  { name: 'consumption', fields: { ...READING, consumption: 'number' }, key: READING_KEY },
  {
    name: 'summary',
    fields: { region: 'string', period: 'string', consumption: 'number' },
    key: ['region', 'period'],
    measure: 'consumption',
  },
  { name: 'serving', fields: { region: 'string', mean: 'number' }, key: ['region'], measure: 'mean' },
] as const satisfies Stage[];

export const keyOf = (row: Row, key: string[]): string => JSON.stringify(key.map((field) => row[field]));
export const has = (row: Row, field: string): boolean => (row[field] ?? '') !== '';

const kept = (rows: Row[], from: Row[]): Output => ({ rows, dropped: from.length - rows.length });
const total = (rows: Row[]): number => rows.reduce((sum, { consumption }) => sum + Number(consumption), 0);

const groups = (rows: Row[], key: string[]): Row[][] => [...groupBy(rows, (row) => keyOf(row, key)).values()];

export function screen(rows: Row[]): Output {
  const whole = rows.filter((row) => Object.keys(SCREENED).every((field) => has(row, field)));
  return kept(whole, rows);
}

/** The last row of a subscriber and period wins. */
export function dedupe(rows: Row[]): Output {
  return kept([...new Map(rows.map((row) => [keyOf(row, READING_KEY), row])).values()], rows);
}

/** `before` holds the rows of the period before. */
export function consumption(rows: Row[], before: Row[]): Output {
  const indexBefore = new Map(before.map(({ subscriber, index }) => [subscriber, index]));
  const used = rows.flatMap(({ subscriber = null, period = null, region = null, index }) => {
    const start = indexBefore.get(subscriber);
    if (typeof index !== 'number' || typeof start !== 'number') return [];
    return { subscriber, period, region, consumption: index - start };
  });
  return kept(used, rows);
}

export function summary(rows: Row[]): Output {
  const cells = groups(rows, ['region', 'period']).map((group) => {
    const { region = null, period = null } = group[0] as Row;
    return { region, period, consumption: total(group) };
  });
  return { rows: cells, dropped: 0 };
}

export function serving(cells: Row[]): Output {
  const means = groups(cells, ['region']).map((group) => ({
    region: group[0]?.region ?? null,
    mean: rounded(total(group) / group.length, 2),
  }));
  return { rows: means, dropped: 0 };
}
