import type { Command } from 'commander';
import { Origins } from '#harness/network/origins.js';
import { locate } from '#harness/output/location.js';
import { type LoadedRecording, loadRecording } from '#recordings/load.js';
import { type ReplayTransport, replayOf } from '#recordings/replay.js';
import { InputError, plural, printable, SyncproofError, warn } from '#shared';
import type { Transport } from '#wire/transport/transport.js';
import { baseUrl, duration } from '../flags.js';
import { untilInterrupted } from '../interrupted.js';
import { addConfinementFlags } from '../network-flags.js';
import type { ExpectFlags } from '../recording/expect.js';
import { addReplayFlags, listSome, type ReplayFlags, replayOptions, reportUnused } from '../recording/flags.js';
import { addSessionFlags, type Session, type SessionFlags, withSession } from '../recording/session.js';

interface Flags extends ReplayFlags, SessionFlags, ExpectFlags {
  upstream?: string;
  timeout?: number;
}

type Unused = ReturnType<ReplayTransport['unused']>;

interface Outcome {
  problems: string[];
  /** How many rows were compared. */
  rows?: number;
}

function upstreamOf(recording: LoadedRecording, chosen = recording.upstream): string {
  const origins = new Set(recording.exchanges.map(({ request }) => new URL(request.url).origin));
  if (chosen === recording.upstream || origins.has(new URL(chosen).origin)) return chosen;
  const problem = `${recording.file} has no request to ${new URL(chosen).origin}. Its origins are:`;
  throw new InputError('unknown-origin', `${problem}\n${listSome([...origins])}`);
}

/** Discovery has a player of its own, so each request that it made accounts for one exchange that the sync left. */
function lessUsedBy(discovery: ReplayTransport, { exchanges }: LoadedRecording, unused: Unused): Unused {
  const left = new Set(discovery.unused().map(({ number }) => number));
  const asked = exchanges
    .filter(({ optional }, index) => !optional && !left.has(index + 1))
    .map(({ request }) => `${request.method} ${request.url}`);
  return unused.filter(({ method, url }) => {
    const at = asked.indexOf(`${method} ${url}`);
    return at < 0 || asked.splice(at, 1).length === 0;
  });
}

async function runClient({ client, run }: Session, flags: Flags): Promise<Outcome> {
  if (flags.expect === undefined) return { problems: await run() };
  const { expectRows } = await import('../recording/expect.js');
  const { compare, count } = await expectRows(flags.expect, flags, client);
  const problems = await run();
  if (problems.length > 0) return { problems };
  // Output that cannot be read is the client's failure, not a wrong call.
  return { problems: await compare().catch((error: Error) => [error.message]), rows: count };
}

async function replay(file: string, argv: string[], flags: Flags, signal: AbortSignal): Promise<void> {
  if (flags.expect === undefined && flags.output !== undefined && locate(flags.output).type !== 'messages') {
    throw new InputError('missing-flag', '--output only applies with --expect FILE, unless it is singer or airbyte.');
  }
  const recording = await loadRecording(file);
  if (recording.warnings.length > 0) warn(listSome(recording.warnings).trimStart());
  const transport = replayOf(recording, replayOptions(flags));
  const upstream = upstreamOf(recording, flags.upstream);
  const origins = new Origins(upstream, recording.exchanges, flags);
  const now = recording.recordedAt ?? new Date().toISOString();
  // Made on its first call, since most commands have no discovery.
  let discovery: ReplayTransport | undefined;
  const forDiscovery: Transport = (request) => {
    discovery ??= replayOf(recording, replayOptions(flags));
    return discovery(request);
  };
  const setting = { command: argv, forDiscovery, transport, origins, upstream, now, timeoutMs: flags.timeout, signal };
  const outcome = await withSession(flags, setting, async (session) => ({
    ...(await runClient(session, flags)),
    advice: session.neverCalled(),
  }));

  const { problems, rows, advice } = outcome;
  const used = recording.exchanges.filter(({ optional }) => !optional).length - transport.unused().length;
  if (used === 0 && transport.misses().length === 0) {
    problems.push(`The command never called the replay server. ${advice}`);
  }
  const unused = discovery ? lessUsedBy(discovery, recording, transport.unused()) : transport.unused();
  reportUnused({ unused: () => unused }, { failUnused: flags.failUnused !== false && problems.length === 0 });
  if (problems.length > 0) throw new SyncproofError('replay-failed', problems.join('\n'));
  const compared = rows === undefined ? '' : ` The client holds the ${plural(rows, 'expected row')}.`;
  process.stderr.write(`Replayed ${plural(used, 'exchange')} from ${printable(file)}.${compared}\n`);
}

export function register(program: Command): void {
  const command = program
    .command('replay')
    .description('run a command against a server that answers only from a recording')
    .usage('<file> [options] -- <command...>')
    .argument('<file>', 'a recording, a nock fixture, a HAR, or a vcrpy, Ruby VCR or go-vcr cassette')
    .argument('<command...>', 'the client, which gets the server as SYNCPROOF_URL or {url}')
    .option('--expect <file>', 'the rows that the client must hold afterwards: JSON Lines, JSON, CSV or SQLite')
    .option('--output <where>', "the client's rows, as for check (default: {dir}/records.jsonl)")
    .option('--id <field>', 'the id field of those rows', 'id')
    .option('--timeout <time>', 'end a command that runs longer, and fail (default: no limit)', duration)
    .option('--upstream <url>', 'the recorded base URL that SYNCPROOF_URL stands for', baseUrl);
  addConfinementFlags(addSessionFlags(addReplayFlags(command))).action((file: string, argv: string[], flags: Flags) =>
    untilInterrupted('', (signal) => replay(file, argv, flags, signal)),
  );
}
