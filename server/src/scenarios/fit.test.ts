import { expect, test } from 'vitest';
import { resolveStreams } from '#shared';
import { resolveScenario } from './index.js';
import { fitOfApi } from './streams/fit.js';

test.each([
  ['default', 'updates-between-runs', 'core'],
  ['default', 'offset-drift', 'not-applicable'],
  ['default', 'late-commit', 'weak'],
  ['github', 'updates-between-runs', 'core'],
  ['github', 'writes-during-run', 'weak'],
  ['github', 'offset-drift', 'weak'],
  ['github', 'soft-deletes', 'not-applicable'],
  ['stripe', 'updates-between-runs', 'weak'],
  ['stripe', 'empty-page', 'not-applicable'],
  ['stripe', 'short-page', 'core'],
  ['slack', 'soft-deletes', 'core'],
  ['slack', 'empty-page', 'core'],
  ['odata', 'writes-during-run', 'core'],
])('under %s, %s is %s', (preset, name, set) => {
  expect(fitOfApi(resolveScenario(name), resolveStreams({ preset })).set).toBe(set);
});

test('a scenario that needs a process is not applicable without one', () => {
  expect(fitOfApi(resolveScenario('killed-mid-run'), resolveStreams({}), [])).toMatchObject({
    set: 'not-applicable',
    reason: expect.stringContaining('process'),
  });
});
