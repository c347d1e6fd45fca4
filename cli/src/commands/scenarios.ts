import type { Command } from 'commander';
import type { Fit } from '#server/scenarios/fit.js';
import { resolveScenario, SCENARIO_NAMES } from '#server/scenarios/index.js';
import { fitOfApi } from '#server/scenarios/streams/fit.js';
import { resolveStreams } from '#shared';
import { loadSetup, type SetupFlags, setupOptions } from '../describe/config/setup.js';

const HEADINGS: Record<Fit['set'], string> = {
  core: 'Core, run by default. No correct client fails one.',
  weak: 'Weak source, run with --all or by name. Only some strategies survive.',
  'not-applicable': 'Not applicable to this API.',
};

interface Flags extends SetupFlags {
  json?: boolean;
}

async function list(flags: Flags): Promise<void> {
  const streams = resolveStreams((await loadSetup(flags, { data: false })).api);
  const width = Math.max(...SCENARIO_NAMES.map((name) => name.length));
  const rows = SCENARIO_NAMES.map((name) => {
    const scenario = resolveScenario(name);
    const { set, reason } = fitOfApi(scenario, streams);
    const aside = reason ?? (scenario.weak && `survived by: ${scenario.survivors.join('; ')}`);
    return {
      entry: { name, set, summary: scenario.summary, reason },
      line: `  ${name.padEnd(width)}  ${scenario.summary}${aside ? `\n  ${''.padEnd(width)}  (${aside})` : ''}`,
    };
  });
  if (flags.json)
    return console.log(
      JSON.stringify(
        rows.map(({ entry }) => entry),
        null,
        2,
      ),
    );
  const groups = Object.entries(HEADINGS)
    .map(([set, heading]) => [heading, ...rows.filter((row) => row.entry.set === set).map((row) => row.line)])
    .filter((lines) => lines.length > 1);
  console.log(groups.map((lines) => lines.join('\n')).join('\n\n'));
}

async function print(name: string): Promise<void> {
  const [{ stringify }, { loadScenario }] = await Promise.all([import('yaml'), import('../check/choices.js')]);
  process.stdout.write(stringify(await loadScenario(name), { aliasDuplicateObjects: false }));
}

export function register(program: Command): void {
  setupOptions(program.command('scenarios'), { data: false })
    .description('list the scenarios, or print one as YAML to start your own from')
    .argument('[name]', 'the scenario to print')
    .option('--json', 'list each name, set (core, weak or not-applicable) and summary as JSON')
    .action(async (name: string | undefined, flags: Flags) => {
      if (name === undefined) await list(flags);
      else await print(name);
    });
}
