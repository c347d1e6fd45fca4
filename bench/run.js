// npm run bench -- [--all] [--save] [ROW...]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { filledIn } from '../scripts/markdown.js';
import { installPeers } from './lib/peers.js';
import { stopAll } from './lib/processes.js';
import { pathOf } from './lib/project.js';
import { describeTarget, holds, printedTables } from './lib/report.js';

const PAGE = pathOf('docs/reference/performance.md');
const ROWS = [
  'startup',
  'pages',
  'large',
  'replay',
  'sync',
  'verdict',
  'check',
  'streams',
  'sweep',
  'sources',
  'requests',
  'dlt',
];
/** These take many minutes, and run only by name or with --all. */
const SLOW_ROWS = ['dlt'];

const { values, positionals } = parseArgs({ strict: false });
const unknown = [
  ...Object.keys(values).filter((it) => it !== 'all' && it !== 'save'),
  ...positionals.filter((it) => !ROWS.includes(it)),
];
if (unknown.length > 0) {
  console.error(
    `Unknown: "${unknown[0]}". Give any of ${ROWS.join(', ')}, --all to add the slow rows and peers, and --save to keep the figures.`,
  );
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), 'syncproof-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
process.on('SIGINT', () => stopAll().then(() => process.exit(130)));

installPeers();
const machine = `${availableParallelism()} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GiB`;
const setting = `Node ${process.versions.node} on ${process.platform}, ${machine}`;
console.log(setting);

function save(name, targets) {
  const lines = targets.map(
    (it) => `- ${describeTarget(it)}. ${holds(it) ? 'The target holds.' : '**The target is missed.**'}`,
  );
  const text = [...printedTables, lines.join('\n'), `Measured with ${setting}.`].filter(Boolean).join('\n\n');
  writeFileSync(PAGE, filledIn(PAGE, { [name]: text }));
}

const failures = [];
for (const name of positionals.length > 0 ? positionals : ROWS.filter((it) => values.all || !SLOW_ROWS.includes(it))) {
  try {
    const row = await import(`./rows/${name}.js`);
    console.log(`\n## ${name}: ${row.title}\n`);
    printedTables.length = 0;
    const targets = await row.run({ all: Boolean(values.all), folder });
    if (values.save) save(name, targets);
    for (const target of targets) {
      console.log(`${holds(target) ? 'holds ' : 'MISSES'}  ${describeTarget(target)}`);
      if (!holds(target)) failures.push(`${name}: ${describeTarget(target)}`);
    }
  } catch (error) {
    console.error(error);
    failures.push(`${name}: not measured (${error.message.split('\n')[0]})`);
  } finally {
    await stopAll();
  }
}

console.log(failures.length > 0 ? `\nThese do not hold:\n  ${failures.join('\n  ')}` : '\nEvery target holds.');
process.exitCode = failures.length > 0 ? 1 : 0;
