import { execFile } from 'node:child_process';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cpuShares } from '../lib/cpu.js';
import { serve } from '../lib/listings.js';
import { PYTHON, timeCommand } from '../lib/processes.js';
import { CLI, pathOf } from '../lib/project.js';
import { atMost, printTable } from '../lib/report.js';

export const title = 'default sweeps of a Python client';

const CLIENT = pathOf('bench/programs/listings.py');
const PLAIN_RUNS = 10;

async function measure(shape, folder, more = []) {
  const server = await serve(shape);
  const [report, starts] = [join(folder, 'sweep.json'), join(folder, 'starts')];
  rmSync(starts, { force: true });
  const flags = ['--upstream', `http://127.0.0.1:${server.address().port}`, '--json', report, ...more];
  const args = ['sweep', ...flags, '--', PYTHON, CLIENT, shape.listings, starts];
  const times = await timeCommand(CLI, args, folder).finally(() => server.close());
  const trials = JSON.parse(readFileSync(report, 'utf8')).scenarios.flatMap((it) => it.trials);
  const tried = trials.filter(({ outcome }) => outcome !== 'left-out').length;
  return { trials: tried, starts: statSync(starts).size, ...times };
}

/** The floor: the CPU time of this process while its plain `node:http` server answers the same client. */
async function plainServer(shape, folder) {
  const server = await serve(shape);
  const env = { ...process.env, SYNCPROOF_URL: `http://127.0.0.1:${server.address().port}`, SYNCPROOF_DIR: folder };
  const runClient = () =>
    promisify(execFile)(PYTHON, [CLIENT, String(shape.listings), join(folder, 'starts')], { env });
  try {
    for (let run = 0; run < PLAIN_RUNS; run++) await runClient();
    const before = cpuShares();
    for (let run = 0; run < PLAIN_RUNS; run++) await runClient();
    const after = cpuShares();
    return { own: after.own - before.own, clients: after.clients - before.clients };
  } finally {
    server.close();
  }
}

export async function run({ folder }) {
  if (process.platform !== 'linux') throw new Error("the clients' CPU time is read from /proc");
  const few = await measure({ listings: 5, pages: 20 }, folder);
  const many = await measure({ listings: 5, pages: 200 }, folder);
  const wide = await measure({ listings: 20, pages: 3 }, folder);
  const large = await measure({ listings: 2, pages: 500, rowBytes: 20_000 }, folder, ['--fault', 'error-500']);
  const columns = {
    trials: 'trials',
    starts: 'starts',
    seconds: 'sweep, s',
    clients: "client's CPU, s",
    own: "server's CPU, s",
    peakMb: 'peak, MB',
  };
  printTable('requests', columns, {
    100: few,
    '1,000': many,
    [`1,000, ${PLAIN_RUNS} runs against plain node:http`]: await plainServer({ listings: 5, pages: 200 }, folder),
    '60, in 20 listings': wide,
    '1,000, with 200 MB of answers and one fault': large,
  });
  return [
    atMost(1, 'trials at 1,000 requests ÷ at 100', many.trials / few.trials),
    atMost(200, 'starts of a client of 20 listings of 3 pages', wide.starts),
    atMost(0.25, "syncproof's CPU time ÷ the client's, at 1,000 requests", many.own / many.clients),
    atMost(3, 'peak memory ÷ 200 MB of answers', large.peakMb / 200),
  ];
}
