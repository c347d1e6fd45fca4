import { expect, test } from 'vitest';
import { finding } from '#server/verdict/report.js';
import { curesFor, manifestOf } from '../../cli/src/check/manifest.js';
import { incremental, manifestFile, stream, under } from './support.js';

async function fixOf(parts, mistake, status = 503) {
  const withCures = await curesFor(
    await manifestOf(['cdk', '--manifest-path', manifestFile([stream('orders', parts)])]),
  );
  const found = {
    ...finding({ kind: 'missing', run: 1, message: 'Lost.', mistake, fix: 'The usual cure.' }),
    stream: 'orders',
  };
  const entries = [{ stream: 'orders', run: 1, fault: 'error', status }];
  return withCures({ report: { findings: [found] }, source: { journal: { entries } } }).findings[0].fix;
}

const ignoring = { requester: { error_handler: { response_filters: [{ action: 'IGNORE', http_codes: [403, 503] }] } } };

test.each([
  [
    'took-failure-for-end',
    ignoring,
    '`response_filters: [ { type: HttpResponseFilter, http_codes: [ 503 ], action: RETRY } ]`',
  ],
  ['exclusive-time-filter', { incremental_sync: incremental() }, '`lookback_window: P1D`'],
  [
    'gap-between-windows',
    { incremental_sync: incremental({ step: 'P1M', cursor_granularity: 'P1D' }) },
    '`cursor_granularity: PT0S`',
  ],
  [
    'trusted-parent-time',
    { retriever: under(stream('shops'), { incremental_dependency: true }) },
    '`incremental_dependency: false`',
  ],
])('%s names the stream and the line that mends it', async (mistake, parts, line) => {
  const fix = await fixOf(parts, mistake);
  expect(fix).toContain('of the stream orders');
  expect(fix).toContain(line);
});

test('a setting that does not explain the finding is not blamed', async () => {
  expect(await fixOf(ignoring, 'took-failure-for-end', 500)).toBe('The usual cure.');
  expect(await fixOf({ incremental_sync: incremental({ lookback_window: 'P2D' }) }, 'no-lookback')).toBe(
    'The usual cure.',
  );
});

test('a manifest that only the connector can reach changes nothing', async () => {
  const report = { findings: [] };
  expect(
    (await curesFor(await manifestOf(['docker', 'run', 'image', '--manifest-path=/nowhere/manifest.yaml'])))({
      report,
    }),
  ).toBe(report);
});
