import type { Command } from 'commander';
import { upstreamOf } from '#harness/network/upstream.js';
import { verifyRecording } from '#recordings/drift/drift.js';
import { loadRecording } from '#recordings/load.js';
import { recordingTransport } from '#recordings/record.js';
import { whyNotReplace } from '#recordings/replacing.js';
import { plural, printable, SyncproofError } from '#shared';
import type { Transport } from '#wire/transport/transport.js';
import { baseUrl, duration } from '../flags.js';
import { unsaved, untilInterrupted } from '../interrupted.js';
import { addStandInFlag } from '../network-flags.js';
import { addRecordFlags, type RecordFlags, recordingOptions } from '../recording/flags.js';
import { addSessionFlags, type SessionFlags, withSession } from '../recording/session.js';

interface Flags extends RecordFlags, SessionFlags {
  upstream?: string;
  out: string;
  timeout?: number;
  allowFailure?: boolean;
  verify?: boolean;
}

async function record(argv: string[], flags: Flags, signal: AbortSignal): Promise<void> {
  const { out } = flags;
  const { base: upstream, origins, transport: live } = upstreamOf({ ...flags, allowWrites: true });
  const older = flags.verify ? await loadRecording(out) : undefined;
  const options = recordingOptions(flags, upstream);
  const recorder = recordingTransport(live, options);
  let calls = 0;
  const transport: Transport = (request) => {
    calls++;
    return recorder(request);
  };
  const setting = { command: argv, live: true, transport, origins, upstream, now: recorder.recordedAt, signal };
  const problems = await withSession(flags, setting, async ({ run, neverCalled }) => {
    const found = await run();
    return calls > 0 ? found : [...found, `It never called the proxy. ${neverCalled()}`];
  });

  if (older && calls > 0) {
    for (const problem of problems) console.error(printable(problem));
    const compared = plural(verifyRecording(older, recorder.exchanges(), options), 'endpoint');
    if (problems.length > 0 && !flags.allowFailure) {
      throw new SyncproofError(
        'recording-failed',
        'The command failed, although the answers that it got are as recorded.',
      );
    }
    return console.error(printable(`The API still answers as ${out} says, at ${compared}.`));
  }
  const worse = calls > 0 && (await whyNotReplace(out, recorder.exchanges()));
  if (worse) problems.push(`${worse} To save such a run, add --allow-failure.`);
  if (calls === 0 || (problems.length > 0 && !flags.allowFailure)) {
    throw new SyncproofError('recording-failed', [...problems, unsaved(out)].join('\n'));
  }
  const saved = await recorder.save(out, { signal });
  console.error(printable([...problems, `Recorded ${plural(saved, 'exchange')} in ${out}.`].join('\n')));
}

export function register(program: Command): void {
  const command = program
    .command('record')
    .description('run a command against a proxy that records its calls to one API, redacted')
    .usage('(--upstream <url> | --intercept <host>) --out <file> [options] -- <command...>')
    .argument('<command...>', 'the client, which gets the proxy as SYNCPROOF_URL or {url}')
    .option('--upstream <url>', "the real API's base URL (default: the intercepted host)", baseUrl)
    .requiredOption('--out <file>', 'the recording to write')
    .option('--timeout <time>', 'the deadline on each call to the upstream (default: 60s)', duration)
    .option('--output <protocol>', 'singer or airbyte, to run a tap or a source as check does')
    .option(
      '--verify',
      'write nothing, and fail if a status, a field, a type or the paging differs from the --out file',
    )
    .option('--allow-failure', 'save the recording even if the command fails, or no call succeeds');
  addStandInFlag(addSessionFlags(addRecordFlags(command))).action((argv: string[], flags: Flags) =>
    untilInterrupted(unsaved(flags.out), (signal) => record(argv, flags, signal)),
  );
}
