import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PAGERS } from './pagers.js';

const { link } = PAGERS;
const request = { method: 'GET', url: 'http://a.test/rows?page=1' };
const next = (value) =>
  link({ answer: { status: 200, headers: { link: value }, body: Buffer.from('[]'), request } })?.href;

test.each([
  ['<http://a.test/2>; rel="next"', 'http://a.test/2'],
  ['<http://a.test/0>; rel="prev", <http://a.test/2?a=1,2;3>; rel="next", </9>; rel="last"', 'http://a.test/2?a=1,2;3'],
  ['<?page=2>;rel=next', 'http://a.test/rows?page=2'],
  ['</2>; title="a, b; rel=last"; REL="Next last"', 'http://a.test/2'],
  [['</0>; rel=prev', '</2>; rel=next'], 'http://a.test/2'],
  ['</2>; crossorigin; rel="next"', 'http://a.test/2'],
  ['</app.css>; rel=preload; crossorigin, </2>; rel="next"', 'http://a.test/2'],
  ['</0>; title=""; x=; rel=prev,, </2> ; rel = next ;', 'http://a.test/2'],
  ['</0>; title="\\"; rel=next", </2>; rel=next', 'http://a.test/2'],
  ['</0>; rel=next; anchor="/other", </2>; rel=next', 'http://a.test/2'],
  ['</2>; rel=next; rel=prev', 'http://a.test/2'],
  ['</0>; rel="prev"', undefined],
  ['</0>; rel="next-archive"', undefined],
  [undefined, undefined],
])('Link: %j', (value, url) => {
  expect(next(value)).toBe(url);
});

test.each([
  'http://a.test/2; rel=next',
  '<http://a.test/2; rel=next',
  '<ftp://a.test/2>; rel=next',
  '</0>; rel=prev </2>; rel=next',
  '</0>; title="a, </2>; rel=next',
])('%j is an error, not the end of the listing', (value) =>
  expect(() => next(value)).toThrow(expect.objectContaining({ code: 'bad-answer' })),
);

test('any text gives an http URL, none, or our own error', () => {
  const piece = fc.oneof(fc.constantFrom(...'<>;,="\'*\\ %', 'rel=next', '</2>', 'title*=', '__proto__'), fc.string());
  const outcome = (text) => {
    try {
      return next(text) ?? 'none';
    } catch (error) {
      return error.code;
    }
  };
  const sound = fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
    expect(outcome(pieces.join(''))).toMatch(/^(https?:|none$|bad-answer$)/);
  });
  fc.assert(sound, { seed: 1, numRuns: 3000 });
});
