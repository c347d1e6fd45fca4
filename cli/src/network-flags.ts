import { type Command, InvalidArgumentError } from 'commander';
import { hostProblem } from '#wire/intercept/hosts.js';
import { repeated } from './flags.js';

/** Collects hosts given one by one or with commas. */
function hosts(mayHaveWildcard: boolean): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => {
    const named = text.split(',').map((host) => host.trim());
    const problem = named.map((host) => hostProblem(host, mayHaveWildcard)).find(Boolean);
    if (problem) throw new InvalidArgumentError(`It is not valid: ${problem}.`);
    return [...earlier, ...named];
  };
}

export function addNetworkFlags(command: Command): Command {
  return command
    .option('--intercept <host>', "take the command's calls to https://HOST (repeatable)", hosts(false))
    .option(
      '--allow-host <host>',
      'let the command reach this other host, such as a test database (repeatable)',
      hosts(true),
    )
    .option(
      '--ignore-host <host>',
      'refuse calls to this host without a word, as for telemetry (repeatable)',
      hosts(true),
    );
}

/** For a command that runs the client against something other than the real thing, or more than once. */
export function addConfinementFlags(command: Command): Command {
  return command
    .option('--unconfined', 'start the command even where nothing on this machine can keep it from other hosts')
    .option('--in-place', 'let the command change your real files, bookmark and tokens too (default: private copies)');
}

export const addStandInFlag = (command: Command): Command =>
  command.option(
    '--stand-in',
    "let --upstream take the place of the intercepted host, and get that host's credentials",
  );

/** For a command that calls the real API more often than the client would. */
export function addGateFlags(command: Command): Command {
  return addStandInFlag(command)
    .option('--allow-writes', "send the client's writes to the real API, once (default: they are held back)")
    .option('--read-only <path>', 'a POST to this path only reads, so it may be sent on (repeatable)', repeated);
}
