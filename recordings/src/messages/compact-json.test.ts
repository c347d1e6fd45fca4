import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compactJson } from './compact-json.js';

const documents = fc.oneof(fc.array(fc.jsonValue()), fc.dictionary(fc.string(), fc.jsonValue()));
const outcome = (work) => {
  try {
    return work();
  } catch (error) {
    return error.name;
  }
};

test('strips the white space between tokens, and no other byte', () => {
  const property = fc.property(documents, fc.constantFrom('', ' ', '\t', '\r\n '), (value, space) => {
    const text = JSON.stringify(value, null, space);
    const { json, end } = compactJson(Buffer.from(`ab${text} ,cd`), 2);
    expect([String(json), end]).toEqual([JSON.stringify(value), 2 + Buffer.byteLength(text)]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('refuses exactly what JSON.parse refuses', () => {
  const pieces = fc.constantFrom(...'{}[],:"\\/ \n\x01-+.eE019ux', '', 'true', 'nul', '\\u00e', '""');
  const property = fc.property(documents, fc.nat(), fc.nat(2), pieces, (value, place, cut, piece) => {
    const whole = JSON.stringify(value, null, place % 2);
    const at = 1 + (place % whole.length);
    const bytes = Buffer.from(whole.slice(0, at) + piece + whole.slice(at + cut));
    const expected = outcome(() => JSON.parse(String(bytes)));
    const found = outcome(() => {
      const { json, end } = compactJson(bytes, 0);
      return /^[ \n]*$/.test(bytes.toString('utf8', end)) ? [String(json)] : 'SyntaxError';
    });
    expect(Array.isArray(found) ? JSON.parse(found[0]) : found).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
