import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareIds } from './order.js';

test('text ids sort as their UTF-8 bytes do', () => {
  const text = fc.string({ unit: 'binary', maxLength: 3 });
  fc.assert(
    fc.property(text, text, (a, b) => {
      expect(Math.sign(compareIds(a, b))).toBe(Buffer.compare(Buffer.from(a), Buffer.from(b)));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('numeric ids sort by value, before text', () => {
  expect(['1', 10, 2n ** 60n, 9].sort(compareIds)).toEqual([9, 10, 2n ** 60n, '1']);
});
