import { Command, Option } from 'commander';
import type { UpstreamFlags } from '#harness/network/upstream.js';
import { type CheckFlags, checkOptions } from '../check/flags.js';
import { baseUrl, duration, repeated } from '../flags.js';
import { addGateFlags } from '../network-flags.js';
import { addRecordFlags, addReplayFlags, type RecordFlags, type ReplayFlags } from '../recording/flags.js';

export interface SweepFlags extends CheckFlags, Omit<RecordFlags, 'keep'>, ReplayFlags, UpstreamFlags {
  recording?: string;
  out?: string;
  fault?: string[];
  trial?: string;
  everyRequest?: boolean;
  exhaustive?: boolean;
  budget?: number;
  ignoreField?: string[];
  keepName?: string[];
}

/** The flags of `check` that only a simulation has a use for. A sweep takes all the others. */
const NOT_FROM_CHECK = /^--(preset|data|scenario|seed|rows|(no-)?all-fields|explore|shrink-time)$/;

/** A sweep's own words, where those of `check` do not fit. */
const DESCRIPTIONS: Record<string, string> = {
  '--id': 'the field that identifies a row, where the output does not say (default: id)',
  '--all': 'also try the lasting form of each fault, such as error-403-lasting',
  '--setup': 'run this before each trial, and before each fault-free attempt',
  '--teardown': 'run this after each of them',
  '--timeout': 'how long one attempt may take (default: no limit on the first, then ten times as long as that)',
  '--max-restarts': 'restarts after a failure, in one trial (default: 10)',
  '--strict': 'make warnings and inconclusive trials fail',
  '--shard': 'run the ith of n shares of the trials',
  '--jobs': 'trials to run side by side (default: twice the cores, up to 8)',
  '--keep': "keep each trial's folder and log in here",
};

function borrow(command: Command, from: Command, unwanted: RegExp): void {
  for (const option of from.options) {
    const flag = String(option.long);
    option.description = DESCRIPTIONS[flag] ?? option.description;
    if (!unwanted.test(flag)) command.addOption(option);
  }
}

export function sweepOptions(command: Command): Command {
  command
    .option('--upstream <url>', "the real API's base URL", baseUrl)
    .addOption(
      new Option('--recording <file>', 'answer from this recording, and never call the API').conflicts([
        'upstream',
        'out',
      ]),
    )
    .option('--out <file>', 'save all that the API answered as a redacted recording')
    .option('--fault <name>', 'try only this fault (repeatable)', repeated)
    .option('--every-request', 'try every request, not the first, a middle and the last of each endpoint')
    .option('--exhaustive', 'run every trial alone, and leave none out on endpoints that the client treats alike')
    .option('--budget <time>', 'start no trial later than this after the first, such as 5m', duration)
    .addOption(new Option('--trial <id>', 'repeat this one trial').conflicts(['fault', 'shard']))
    .option('--ignore-field <name>', 'do not compare this field, STREAM.FIELD or stream (repeatable)', repeated);
  addGateFlags(command);
  borrow(command, checkOptions(new Command()), NOT_FROM_CHECK);
  borrow(command, addReplayFlags(addRecordFlags(new Command())), /^--(keep|fail-unused)$/);
  return command.option(
    '--keep-name <name>',
    'do not redact this, although it looks like a credential (repeatable)',
    repeated,
  );
}
