// Measures syncproof by mutation. See docs/reference/mutants.md, or run it with --help.
import { Command } from 'commander';
import pLimit from 'p-limit';
import { CLIENTS } from './clients.js';
import { mutantsOf } from './lib/generate.js';
import { writePage } from './lib/page.js';
import { isOpen, readLabels, resultsOf, updateResults } from './lib/results.js';
import { withCopy } from './lib/scratch.js';
import { STEPS, take } from './lib/steps.js';

const program = new Command('npm run mutants --')
  .description('Runs check and sweep on mutants of correct clients. It goes on from the results that are saved.')
  .argument('[clients...]', `any of ${CLIENTS.map(({ name }) => name).join(', ')} (default: all)`)
  .option('--seed <n>', 'the seed that draws the mutants', Number, 1)
  .option('--count <n>', 'how many mutants of each client this seed has (default: those that are saved)', Number)
  .option('--id <id...>', 'forget what is saved of these mutants, run them again and print what syncproof says')
  .option('--until <step>', `stop after this step: ${STEPS.map(({ name }) => name).join(', ')}`, 'sweep')
  .option('--skip-harmless', 'give no more steps to mutants that labels.yaml calls harmless')
  .option('--unchanged', 'run only the clients as they are, which must exit 0')
  .option('--jobs <n>', 'mutants to run side by side', Number, 1)
  .parse();
const options = program.opts();

const unknown = program.args.find((name) => !CLIENTS.some((client) => client.name === name));
if (unknown) program.error(`There is no client named ${unknown}.`);
const steps = STEPS.slice(0, STEPS.findIndex(({ name }) => name === options.until) + 1);
if (steps.length === 0) program.error(`There is no step named ${options.until}.`);
if (![options.seed, options.count ?? 0, options.jobs].every((n) => Number.isInteger(n) && n >= 0)) {
  program.error('--seed, --count and --jobs take whole numbers.');
}

/** A seed never draws a mutant that another seed has, so a new seed measures what nobody has looked at. */
function draw(all, results) {
  if (options.id) return all.filter(({ id }) => options.id.includes(id) && results.mutants[id]);
  const saved = all.filter(({ id }) => results.mutants[id]?.seed === options.seed);
  const fresh = all.filter(({ id }) => !results.mutants[id]);
  return [...saved, ...fresh].slice(0, options.count ?? saved.length);
}

function enter(results, { id, operator, file, line, before, after }) {
  // A published client's code stays out of this repository: the place and the operator say what was changed.
  const change = file.startsWith('node_modules/') ? {} : { before, after };
  results.mutants[id] ??= { seed: options.seed, operator, file, line, ...change, steps: {} };
  if (options.id) results.mutants[id].steps = {};
}

function casesOf(client) {
  if (options.unchanged) return [{ client, place: 0 }];
  const all = mutantsOf(client, options.seed);
  const drawn = draw(all, resultsOf(client));
  updateResults(client, (results) => {
    // A client whose code has changed has other mutants, and a result that cannot be repeated must not count.
    for (const id of Object.keys(results.mutants)) if (!all.some((it) => it.id === id)) delete results.mutants[id];
    for (const mutant of drawn) enter(results, mutant);
  });
  return drawn.map((mutant, place) => ({ client, mutant, place }));
}

const stepsOf = (results, mutant) => (mutant ? results.mutants[mutant.id].steps : results.unchanged);

function isDue({ client, mutant }, step) {
  const taken = stepsOf(resultsOf(client), mutant);
  if (!mutant) return step.isWhole && taken[step.name]?.exit !== 0;
  const isSkipped = options.skipHarmless && readLabels()[client.name]?.[mutant.id]?.harmless;
  return isOpen(taken) && !taken[step.name] && !isSkipped;
}

async function advance({ client, mutant }, step) {
  if (!isDue({ client, mutant }, step)) return;
  const { outcome, printed } = await withCopy(client, mutant, (folder) => take(step, client, folder));
  updateResults(client, (results) => Object.assign(stepsOf(results, mutant), { [step.name]: outcome }));
  console.log(`${client.name} ${mutant?.id ?? 'unchanged'} ${step.name}: exit ${outcome.exit} ${outcome.by ?? ''}`);
  if (options.id || (!mutant && outcome.exit !== 0)) console.log(printed);
  if (!mutant && outcome.exit !== 0) process.exitCode = 1;
}

const cases = CLIENTS.filter(({ name }) => program.args.length === 0 || program.args.includes(name))
  .flatMap(casesOf)
  .sort((a, b) => a.place - b.place);
for (const step of steps) await pLimit(options.jobs).map(cases, (each) => advance(each, step));
writePage();
