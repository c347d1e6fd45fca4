// npm run field -- manifests FOLDER [NAME...] [--count N] [--seed N] [--scenario NAME]... [--seconds N] [--jobs N] [--again]
// Describes each manifest.yaml below FOLDER, and checks a sample under the real CDK. Each result is saved as it comes,
// and a later run goes on from there. --count 0 only describes. --again repeats what is saved.
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, join, relative, resolve, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { globSync } from 'tinyglobby';
import { draftFromManifest } from '../../cli/dist/describe/manifest/draft.js';
import { FIELD } from '../lib/connectors.js';
import { homeOf, install } from '../lib/install.js';
import { LOOPBACK_ONLY } from '../lib/isolation.js';
import { writePage } from './page.js';
import { digestOf, failuresOf, outcomeOf, sampleOf, savedResults, saveResults, suite } from './results.js';

/** The exit status of `timeout`. */
const OUT_OF_TIME = 124;
const OPTIONS = {
  count: { type: 'string' },
  seed: { type: 'string' },
  scenario: { type: 'string', multiple: true },
  seconds: { type: 'string' },
  jobs: { type: 'string', default: '1' },
  again: { type: 'boolean' },
};

/** Each by the name of the folder just below `folder`. */
function manifestsIn(folder) {
  const files = globSync('*/**/manifest.yaml', { cwd: folder, absolute: true, ignore: ['**/*_tests/**'] }).sort();
  return new Map(files.map((file) => [relative(folder, file).split(sep)[0], file]));
}

async function censusOf(file) {
  try {
    const { described, leftOut } = await draftFromManifest(file);
    const reasons = {};
    for (const { reason } of leftOut) reasons[reason] = (reasons[reason] ?? 0) + 1;
    return { described: described.length, leftOut: reasons };
  } catch (error) {
    if (error.code !== 'bad-manifest') throw error;
    return { described: 0, leftOut: {}, unreadable: true };
  }
}

/** Each scenario's outcome. The folder, with the config, the report and the log, stays to be examined. */
async function check(name, file, scenarios, home, seconds) {
  const cwd = join(home, 'runs', name, scenarios.join('+').slice(0, 100));
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  const flags = [
    ...scenarios.flatMap((it) => ['--scenario', it]),
    '--jobs',
    '1',
    '--timeout',
    '300',
    '--json',
    'report.json',
  ];
  const env = { PATH: join(home, 'bin') + delimiter + process.env.PATH, HOME: cwd, DO_NOT_TRACK: '1' };
  const args = [...LOOPBACK_ONLY, process.execPath, join(FIELD, 'manifests/isolated.js'), file, ...flags];
  const log = { file: join(cwd, 'log.txt'), append: true };
  const options = { cwd, env, stdout: log, stderr: log, reject: false };
  const { exitCode } = await execa('timeout', ['--signal=INT', String(seconds), 'unshare', ...args], options);
  if (exitCode === OUT_OF_TIME) {
    console.log(`${name}: not done in ${seconds} s`);
    return Object.fromEntries(scenarios.map((it) => [it, { status: 'too-slow' }]));
  }
  if (!(exitCode <= 3)) throw new Error(`The check of ${name} was stopped. Run the same command to go on.`);
  const report = existsSync(join(cwd, 'report.json')) && JSON.parse(readFileSync(join(cwd, 'report.json'), 'utf8'));
  const outcomes = scenarios.map((scenario) => {
    const result = report?.scenarios?.find((it) => it.name === scenario);
    return [scenario, result ? outcomeOf(result) : { status: 'no-verdict' }];
  });
  const statuses = outcomes.map(([scenario, { status }]) => `${scenario} ${status}`).join(', ');
  console.log(`${name}: ${statuses}`);
  return Object.fromEntries(outcomes);
}

export async function runManifests(args) {
  const { values: flags, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [folder, ...names] = positionals;
  const files = folder ? manifestsIn(resolve(folder)) : new Map();
  const unknown = files.size === 0 ? 'manifest.yaml' : names.find((name) => !files.has(name));
  if (unknown) {
    console.error(`Found no ${unknown}. Give a folder that has one folder for each connector, with its manifest.yaml.`);
    return 2;
  }
  const { packages, examined, ...settings } = suite();
  const results = savedResults();
  for (const [name, file] of files) {
    const digest = digestOf(readFileSync(file));
    const saved = results.get(name)?.digest === digest ? results.get(name) : undefined;
    if (saved && !(flags.again && (flags.count === '0' || names.includes(name)))) continue;
    const census = await censusOf(file);
    results.set(name, { ...(census.described > 0 && saved), name, digest, ...census });
    saveResults(results);
  }

  const here = new Map([...results].filter(([name]) => files.has(name)));
  const sample = sampleOf(here, { seed: flags.seed ?? settings.seed, count: Number(flags.count ?? settings.count) });
  const chosen = names.length > 0 ? names.map((name) => results.get(name)) : sample;
  const cdk = { name: 'manifests', folder: join(FIELD, 'manifests'), registry: 'pypi', packages };
  if (chosen.length > 0) await install(cdk);
  // Every baseline comes first, and then the manifests with few streams, so that a run which is cut short has the most.
  const smallestFirst = chosen.toSorted((a, b) => a.described - b.described);
  const wanted = flags.scenario ?? ['baseline', ...settings.scenarios];
  for (const stage of [wanted.filter((it) => it === 'baseline'), wanted.filter((it) => it !== 'baseline')]) {
    await pLimit(Number(flags.jobs)).map(smallestFirst, async (result) => {
      const due = stage.filter((it) => flags.again || !result.scenarios?.[it]);
      if (due.length === 0 || (due[0] !== 'baseline' && result.scenarios?.baseline?.status !== 'pass')) return;
      result.scenarios = {
        ...result.scenarios,
        ...(await check(result.name, files.get(result.name), due, homeOf(cdk), flags.seconds ?? settings.seconds)),
      };
      saveResults(results);
    });
  }
  writePage();
  const open = chosen.flatMap((it) => failuresOf(it, examined)).filter(({ entry }) => !entry);
  for (const { name, scenario, kind } of open)
    console.error(`${name} fails ${scenario} (${kind}). Examine it, and add it to suite.yaml.`);
  return open.length > 0 ? 1 : 0;
}
