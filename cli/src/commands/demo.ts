import type { Command } from 'commander';

export function register(program: Command): void {
  program.command('demo').description('show a way to lose rows, and its cure');
}
