import { join } from 'node:path';
import { execa } from 'execa';
import { homeOf, install } from '../../field/lib/install.js';
import { LOOPBACK_ONLY } from '../../field/lib/isolation.js';
import { program } from '../lib/processes.js';
import { pathOf } from '../lib/project.js';
import { atMost, printTable } from '../lib/report.js';

export const title = 'a default sweep of a dlt pipeline, against one cold trial for each fault and position';

const DLT = {
  name: 'dlt-duckdb',
  folder: pathOf('field/connectors/dlt-duckdb'),
  registry: 'pypi',
  packages: ['dlt[duckdb]==1.31.0'],
};
/** A prime, so that the sample does not fall in step with the 20 streams. */
const SAMPLED = 41;
/** Every sweep begins with so many starts that have no fault. */
const FAULT_FREE_STARTS = 3;

async function sweep(cwd, ...flags) {
  const command = [process.execPath, program('dlt-sweep'), join(homeOf(DLT), 'bin/python'), ...flags];
  return JSON.parse((await execa('unshare', [...LOOPBACK_ONLY, ...command], { cwd })).stdout);
}

export async function run({ folder }) {
  await install(DLT);
  const sample = await sweep(folder, '--exhaustive', '--cold', '--shard', `1/${SAMPLED}`);
  const usual = await sweep(folder);
  const scale = (usual.trials / sample.trials) * (1 - FAULT_FREE_STARTS / sample.starts);
  const cold = { trials: usual.trials, starts: scale * sample.starts, cpu: scale * sample.cpu };
  printTable(
    'sweep',
    { trials: 'trials planned', failed: 'failed', starts: 'starts', cpu: 'CPU of all processes, s' },
    { default: usual, [`every ${SAMPLED}st trial, alone and cold`]: sample, 'that, scaled to all trials': cold },
  );
  return [atMost(0.167, "the default sweep's CPU time ÷ that of all trials alone and cold", usual.cpu / cold.cpu)];
}
