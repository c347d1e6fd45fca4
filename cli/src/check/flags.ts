import { type Command, InvalidArgumentError, Option } from 'commander';
import { commandProblem, splitCommand } from '#harness/output/split-command.js';
import { LIMITS } from '#shared';
import type { NetworkFlags } from '#wire/intercept/hosts.js';
import type { Config } from '../describe/config/schema.js';
import { type SetupFlags, setupOptions } from '../describe/config/setup.js';
import { duration, integer, repeated, streamOption } from '../flags.js';
import { addConfinementFlags, addNetworkFlags } from '../network-flags.js';
import { type ReportFlags, reportOptions } from '../report/flags.js';

/** These flags have the name and the type of a key of the config. */
type ConfigFlags = Pick<Config, 'all' | 'seed' | 'setup' | 'teardown' | 'jobs' | 'inPlace'>;
type RuleFlags = Pick<Config, 'maxRestarts' | 'eventually' | 'strict' | 'allFields' | 'deletes'>;

export interface CheckFlags extends SetupFlags, NetworkFlags, ReportFlags, ConfigFlags, RuleFlags {
  scenario?: string[];
  rows?: number;
  timeout?: number;
  patience?: number;
  cold?: boolean;
  output?: string;
  stream?: string[];
  explore?: number;
  shrinkTime: number;
  shard?: { index: number; count: number };
  keep?: string;
}

function shard(text: string): CheckFlags['shard'] {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Give it as i/n, with i from 1 to n, such as 2/4.');
}

function words(text: string): string[] {
  const problem = commandProblem(text);
  if (problem) throw new InvalidArgumentError(`${problem}.`);
  return splitCommand(text);
}

export function checkOptions(command: Command): Command {
  addConfinementFlags(addNetworkFlags(setupOptions(command)))
    .option('--scenario <name|file>', 'run this scenario; repeat for more (default: the core ones)', repeated)
    .option('--all', 'also run the weak-source scenarios')
    .option('--seed <n>', 'the seed of every choice that a scenario makes (default: 1)', integer(0, 0xffff_ffff))
    .option('--rows <n>', 'scale the scenarios to this many rows (default: 2400)', integer(1, LIMITS.versions / 2))
    .option('--output <where>', "where the client's rows are (default: {dir}/records.jsonl)")
    .addOption(streamOption())
    .option('--setup <command>', 'run this before each scenario', words)
    .option('--teardown <command>', 'run this after each scenario', words)
    .option('--timeout <seconds>', 'how long one attempt may take (default: 60)', duration)
    .option(
      '--patience <seconds>',
      'how long to wait for a client that is silent after a fault (default: 60)',
      duration,
    )
    .option('--cold', 'start a Python client afresh each time, not by a fork that has imported its libraries')
    .option('--max-restarts <n>', 'restarts after a failure, in one run (default: 10)', integer(0))
    .option('--eventually', 'start a client that exits 0 early again, while it makes progress')
    .option('--strict', 'make warnings fail')
    .option(
      '--all-fields',
      'fail where no output row has a field of the source, unless output.ignore names it (default)',
    )
    .option('--no-all-fields', 'compare only the fields that the output has')
    .addOption(new Option('--deletes <rule>', 'what a row that outlives its delete does').choices(['fail', 'warn']))
    .addOption(
      new Option('--explore <n>', 'run n scenarios composed from seeds, in place of the catalogue')
        .argParser(integer(1, 100_000))
        .conflicts(['scenario', 'all', 'rows']),
    )
    .addOption(
      new Option('--shrink-time <seconds>', 'how long to spend on shrinking an explored failure')
        .argParser(duration)
        .default(30_000, '30'),
    )
    .option('--shard <i/n>', 'run the ith of n shares of the scenarios', shard)
    .option(
      '--jobs <n>',
      'scenarios to run side by side (default: enough to keep two clients a core running, up to 8 clients)',
      integer(1, 256),
    )
    .option('--keep <folder>', "keep each scenario's folder, logs and journal in here");
  return reportOptions(command);
}
