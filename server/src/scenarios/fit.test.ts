import { expect, test } from 'vitest';
import { resolveApi } from '#shared';
import { fitOf } from './fit.js';
import { resolveScenario } from './index.js';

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
  ['slack', 'soft-deletes', 'weak'],
  ['slack', 'empty-page', 'core'],
  ['odata', 'writes-during-run', 'core'],
])('under %s, %s is %s', (preset, name, set) => {
  expect(fitOf(resolveScenario(name), resolveApi({ preset }).profile, ['kill', 'blockOutput']).set).toBe(set);
});

test('a scenario that needs a process is not applicable without one', () => {
  expect(fitOf(resolveScenario('killed-mid-run'), resolveApi().profile, [])).toEqual({
    set: 'not-applicable',
    reason: expect.stringContaining('process'),
  });
});
