// Sweeps pipeline.py once, where there is nothing but loopback: node dlt-sweep.js PYTHON [flags of sweep]
import { readFileSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { childSeconds } from '../../field/lib/isolation.js';
import { serve } from '../lib/listings.js';
import { CLI, pathOf } from '../lib/project.js';

const [python, ...flags] = process.argv.slice(2);
const [report, starts] = ['sweep.json', 'starts'].map((name) => resolve(name));
rmSync(starts, { force: true });
const server = await serve({ pages: 3 });
const where = ['--upstream', `http://127.0.0.1:${server.address().port}`, '--output', '{dir}/warehouse.duckdb'];
const args = [
  'sweep',
  ...where,
  '--json',
  report,
  ...flags,
  '--',
  python,
  pathOf('bench/programs/pipeline.py'),
  starts,
];
const { exitCode, stderr } = await execa(process.execPath, [CLI, ...args], { reject: false });
server.close();
if (![0, 1, 3].includes(exitCode)) throw new Error(stderr);
const trials = JSON.parse(readFileSync(report, 'utf8')).scenarios.flatMap((it) => it.trials);
const failed = trials.filter(({ outcome }) => outcome === 'fail').length;
console.log(JSON.stringify({ trials: trials.length, failed, starts: statSync(starts).size, cpu: childSeconds() }));
