// The gallery runs in the test's own process elsewhere. Here its clients meet real kills, real waits and the real clock.
import { expect, test } from 'vitest';
import { checkProcess, diagnosis, named } from './gallery/check.js';
import { CORRECT } from './gallery/correct.js';
import { FLAWED } from './gallery/flawed.js';

test.each(Object.keys(CORRECT))('the correct client %s passes as a process', async (name) => {
  const scenarios = ['killed-mid-run', 'publish-fails', 'stalled-body', 'outage', 'retry-after-date', 'rate-limit'];
  if (process.platform === 'linux') scenarios.push('disk-full');
  const reports = await checkProcess(name, named(scenarios));
  expect(reports.map((it) => it.name)).toEqual(scenarios);
  // Whether a client is quick enough to meet the rate limit depends on the machine.
  const isRight = ({ name, status }) => status === 'pass' || (name === 'rate-limit' && status === 'not-triggered');
  expect(reports.filter((it) => !isRight(it) || it.findings.length > 0)).toEqual([]);
});

test.each([
  'marker-then-slow-write',
  'marker-then-load',
  'marker-then-write',
  'reset-is-the-end',
  'decodes-each-chunk',
  'retry-after-as-a-number',
  'own-clock-marker',
])('%s is caught as a process', async (name) => {
  const { caught, flags = [] } = FLAWED[name];
  const reports = await checkProcess(name, [...flags, ...named(Object.keys(caught))]);
  expect(Object.fromEntries(reports.map((it) => [it.name, diagnosis(it)]))).toEqual(caught);
});
