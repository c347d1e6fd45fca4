import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { playScenario, runScenario } from '#harness/check/run-scenario.js';
import { openOutput } from '#harness/output/index.js';
import { blockFile } from '#harness/process/block-output.js';
import type { Harness } from '#harness/run/client.js';
import { movableClock, SOLE_STREAM } from '#shared';
import { serveHandler } from '#wire/serve.js';
import { chooseScenarios } from '../../cli/src/check/choices.js';
import { checkOptions } from '../../cli/src/check/flags.js';
import { checkSettings } from '../../cli/src/check/settings.js';
import { start } from './attempt.js';
import { CORRECT } from './correct.js';
import { FLAWED } from './flawed.js';

/** No client of the gallery hangs or waits in real time, so a busy machine must not make one look as if it did. */
const NO_HURRY = { timeoutMs: 3_600_000, patienceMs: 3_600_000 };

/** A fixed day keeps the rows' history the same, whenever the tests run. */
const START = Date.UTC(2026, 10, 20, 12);

/** Real sockets and real files, as for a process. Only the start and the kill are simulated. */
function harnessOf(client, limit, clock): Harness {
  return {
    supports: ['kill', 'blockOutput', 'hold'],
    hookUp: () => '',
    async open(setup) {
      const { url, close } = await serveHandler(setup.handler, setup.serve);
      const dir = mkdtempSync(join(tmpdir(), 'syncproof-gallery-'));
      const file = join(dir, 'records.jsonl');
      const choice = { output: { from: file }, streams: [{ name: SOLE_STREAM, id: 'id' }] };
      const output = openOutput(choice, { expand: (text) => text });
      let unblock: (() => void) | undefined;
      return {
        async attempt(signal) {
          const agent = new Agent({ keepAlive: true });
          const world = { url, dir, limit, now: clock.now, sleep: clock.sleep, log() {}, agent, signal };
          const outcome = await Promise.race([
            once(signal, 'abort').then(() => ({ complete: false, ended: 'was killed', log: '' })),
            start(client, world).then(
              () => ({ complete: true, ended: 'exited 0', log: '' }),
              (error) => ({ complete: false, ended: 'exited 1', log: error.message }),
            ),
          ]);
          agent.destroy();
          unblock?.();
          unblock = undefined;
          return outcome;
        },
        read: output.read,
        refused: () => [],
        blockOutput() {
          unblock ??= blockFile(file);
        },
        close: () => close().then(() => rmSync(dir, { recursive: true })),
      };
    },
  };
}

/** Checks a client, or the gallery's of that name, with the flags of `syncproof check`, on a clock that only waiting moves. */
export async function checkClient(which: string | object, args: string[], limit = 100) {
  const client = typeof which === 'string' ? (CORRECT[which] ?? FLAWED[which].client) : which;
  const flags = checkOptions(new Command().exitOverride()).parse(args, { from: 'user' }).opts();
  const settings = await checkSettings(['gallery'], flags);
  const reports = [];
  for (const { scenario, seed } of await chooseScenarios(flags, settings, harnessOf(client))) {
    const clock = movableClock(START);
    const options = { ...settings.source, scenario, seed, clock };
    const { report } = await runScenario(options, (each) =>
      playScenario(each, harnessOf(client, limit, clock), { ...settings.rules, ...NO_HURRY }),
    );
    reports.push(report);
  }
  return reports;
}
