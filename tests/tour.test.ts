import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from './support/cli.js';

test('the tour syncs through faults, explains a loss and says what to try, with no other program on the PATH', async () => {
  const { stdout, stderr } = await execa(process.execPath, [join(ROOT, 'scripts/tour.js')], { env: { PATH: '' } });
  const traffic = /2,400 rows in 24 pages, with (\d+) calls: (\d+) dropped, (\d+) refused with 429/.exec(stdout);
  const [calls, dropped, refused] = traffic.slice(1).map(Number);
  // How many calls meet the limit depends on the machine's speed.
  expect(calls).toBe(24 + dropped + refused);
  expect(Math.min(dropped, refused)).toBeGreaterThan(0);
  expect(stdout).toContain('✓ Every id and every value matches the source.');
  expect(stdout).toContain('✗ 1,200 rows missing after run 1 (never-served)');
  expect(stdout).toContain('Request 2 asked for after_tick=1, so the other 100 rows of tick 1 were never served.');
  expect(stdout.split('Try next:')[1]).toContain('syncproof check -- ');
  expect(stderr).toBe('');
});
