import type { Command } from 'commander';
import { exitStatusOf } from '#server/verdict/status.js';
import { refuseOverwrites } from '../paths.js';
import { fileOptions, type ReportFlags } from '../report/flags.js';
import { mergeReports, readReport } from '../report/merge.js';
import { Reporter } from '../report/reporter.js';
import { closingNotes } from '../sweep/notes.js';

async function merge(files: string[], flags: ReportFlags): Promise<void> {
  refuseOverwrites(
    flags,
    files.map((file) => ['A report to merge', file]),
  );
  const results = mergeReports(await Promise.all(files.map(readReport)));
  const { sweep } = results;
  await new Reporter(flags).finish(results, sweep ? closingNotes({ ...results, sweep }) : []);
  process.exitCode = exitStatusOf(results.scenarios);
}

export function register(program: Command): void {
  const command = program
    .command('merge')
    .description('make one result and one exit status of the shards of a check or a sweep')
    .argument('<file...>', 'the report that each shard wrote with --json');
  fileOptions(command).action(merge);
}
