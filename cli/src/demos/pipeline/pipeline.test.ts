import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runChecks } from './checks.js';
import { inOrder } from './graph.js';
import { Pipeline } from './pipeline.js';

const reading = (subscriber, period, index, region = 'east') => ({ subscriber, period, region, index, unit: 'm3' });
const through = (rows) => new Pipeline(rows).run();
const task = (name, ...needs) => ({ name, needs, run() {} });

test('each stage counts the rows that it drops', () => {
  const outputs = through([
    ...[
      reading('a', '2026-01', 0),
      reading('a', '2026-02', 99),
      reading('a', '2026-02', 10),
      reading('a', '2026-03', 15),
    ],
    ...[reading('b', '2026-01', 5), reading('b', '2026-02', 'unread'), reading('b', '2026-03', 9)],
    reading('no predecessor', '2026-03', 7),
    ...['subscriber', 'period', 'region', 'index', 'unit'].map((field) => ({
      ...reading('c', '2026-01', 1),
      [field]: null,
    })),
  ]);
  expect(Object.values(outputs).map(({ rows, dropped }) => [rows.length, dropped])).toEqual([
    [8, 5],
    [7, 1],
    [2, 3],
    [2, 0],
    [1, 0],
  ]);
  expect(outputs.serving.rows).toEqual([{ region: 'east', mean: 7.5 }]);
});

test('consumption crosses a new year, and never a month that is missing', () => {
  const { consumption } = through([reading('a', '2027-03', 9), reading('a', '2027-01', 4), reading('a', '2026-12', 1)]);
  expect(consumption).toMatchObject({ rows: [{ period: '2027-01', consumption: 3 }], dropped: 1 });
});

test('no rows give no tasks and no output', () => {
  expect([new Pipeline([]).tasks, through([]).serving.rows]).toEqual([[], []]);
});

test('in whatever order the tasks are given, each comes once, after all that it needs', () => {
  const { tasks } = new Pipeline(['01', '02', '03'].map((month) => reading('a', `2026-${month}`, 1)));
  const property = fc.property(fc.shuffledSubarray(tasks, { minLength: 12 }), (shuffled) => {
    const names = inOrder(shuffled).map(({ name }) => name);
    expect(names).toHaveLength(12);
    for (const { name, needs } of tasks)
      expect(names.slice(0, names.indexOf(name))).toEqual(expect.arrayContaining(needs));
  });
  fc.assert(property, { seed: 1 });
});

test('a cycle and an unknown task are refused by name', () => {
  expect(() => inOrder([task('end', 'a'), task('a', 'c'), task('b', 'a'), task('c', 'b')])).toThrow(
    'cycle: a → b → c → a.',
  );
  expect(() => inOrder([task('a', 'a')])).toThrow('cycle: a → a.');
  expect(() => inOrder([task('a', 'b')])).toThrow('"a" needs "b", which is not a task.');
});

test.each([
  ['row count', (cells) => cells.push({ ...cells[0], period: '2026-03', consumption: 0 })],
  ['schema', ([cell]) => Object.assign(cell, { period: null })],
  ['types', ([cell]) => Object.assign(cell, { consumption: '10' })],
  ['uniqueness', (cells) => cells.push(cells[0])],
  ['regions', ([cell]) => Object.assign(cell, { region: 'west' })],
  ['distribution', ([cell]) => Object.assign(cell, { consumption: 13 })],
  ['distribution', (cells) => cells.pop()],
])('the %s check fires on damage of its kind', (check, damage) => {
  const rows = [reading('a', '2026-01', 0), reading('a', '2026-02', 10)];
  const [outputs, expected] = [through(rows), through(rows)];
  const fired = () => runChecks(outputs, expected).filter((it) => it.fired);
  expect(fired()).toEqual([]);
  damage(outputs.summary.rows);
  expect(fired()).toContainEqual(expect.objectContaining({ check, stage: 4 }));
});
