import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { probeAhead } from '#harness/process/kernel.js';
import { InputError, printable, SyncproofError } from '#shared';
import { styleHelp } from './help.js';
import { checkPaths, refuseOtherFile } from './paths.js';

type Load = () => Promise<{ register(program: Command): void }>;

/** Each command loads only when it is called, so `sync` never pays for the server. */
const COMMANDS: Record<string, Load> = {
  sweep: () => import('./commands/sweep.js'),
  check: () => import('./commands/check.js'),
  merge: () => import('./commands/merge.js'),
  scenarios: () => import('./commands/scenarios.js'),
  init: () => import('./commands/init.js'),
  serve: () => import('./commands/serve.js'),
  sync: () => import('./commands/sync.js'),
  record: () => import('./commands/record.js'),
  replay: () => import('./commands/replay.js'),
  convert: () => import('./commands/convert.js'),
  demo: () => import('./commands/demo.js'),
};

/** The help, and the error for an unknown command, list them all. */
function commandsFor(word: string): Load[] {
  if (word === '--version' || word === '-V') return [];
  return Object.hasOwn(COMMANDS, word) ? [COMMANDS[word] as Load] : Object.values(COMMANDS);
}

/** A reader that went away, as in `syncproof check | head`, must not stop reports from being written. */
function surviveClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'EPIPE') return;
      if (stream === process.stdout) process.stderr.write(`syncproof: Cannot write to stdout: ${error.message}\n`);
      process.exit(2);
    });
  }
}

async function loadProgram(): Promise<Command> {
  const { version, description } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  const program = new Command('syncproof').description(description).version(version).exitOverride();
  // A replay is short, so it would wait for the probe for a fifth of its time.
  if (process.argv[2] === 'replay' && process.argv.includes('--')) probeAhead();
  const loads = commandsFor(process.argv[2] ?? '');
  if (loads.length > 0) (await import('./tune-schemas.js')).tuneSchemas();
  for (const load of loads) (await load()).register(program);
  styleHelp(program);
  program.hook('preAction', (_, command) => {
    const flags = command.opts();
    checkPaths(flags, command.processedArgs.find(Array.isArray) ?? []);
    // Under `sync`, --out is the rows.
    const flag = command.name() === 'sync' ? 'record' : 'out';
    if (!flags.verify) refuseOtherFile(`--${flag}`, flags[flag]);
  });
  return program;
}

export async function main(): Promise<void> {
  surviveClosedPipes();
  const program = await loadProgram();
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else if (error instanceof SyncproofError) {
      process.stderr.write(`syncproof: ${printable(error.message)}\n`);
      process.exitCode = error instanceof InputError ? 2 : 1;
    } else throw error;
  }
}
