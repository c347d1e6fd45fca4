import { readdirSync } from 'node:fs';
import { Command } from 'commander';

/** Every command of the built command line, with its flags. */
export async function allCommands() {
  const folder = new URL('../cli/dist/commands/', import.meta.url);
  const program = new Command('syncproof');
  for (const file of readdirSync(folder)
    .filter((name) => name.endsWith('.js'))
    .sort()) {
    (await import(new URL(file, folder))).register(program);
  }
  return program.commands;
}
