import { undiciTransport } from '#client/transport/undici.js';
import { loadRecording } from '#recordings/load.js';
import type { Recording } from '#recordings/messages/exchange.js';
import { recordingTransport } from '#recordings/record.js';
import { replayOf } from '#recordings/replay.js';
import { InputError, warn } from '#shared';
import type { Transport } from '#wire/transport/transport.js';
import { unsaved, untilInterrupted } from '../interrupted.js';
import { recordingOptions, replayOptions, reportUnused } from '../recording/flags.js';
import type { SyncFlags } from './flags.js';

export interface Connection {
  url: string;
  transport: Transport;
  /** Call it after a complete sync. A failed one leaves an older recording as it was. */
  finish(signal: AbortSignal): unknown;
}

function refuseStrays(flags: SyncFlags): void {
  const refuse = (strays: string, needed: string): never => {
    throw new InputError('missing-flag', `${strays} only apply with ${needed} FILE.`);
  };
  if (!flags.record && (flags.redact !== undefined || flags.keep)) refuse('--redact and --keep', '--record');
  if (!flags.record && (flags.redactValue || flags.redactEnv)) refuse('--redact-value and --redact-env', '--record');
  if (!flags.replay && flags.normalize) refuse('--normalize patterns', '--replay');
  if (!flags.replay && (flags.ignoreParam || flags.failUnused !== undefined))
    refuse('--ignore-param and --fail-unused', '--replay');
}

/** A replay needs no --header, as it needs no --url: a header that each recorded call has is sent unless one is given. */
function withRecordedHeaders(replay: Transport, { upstream, exchanges }: Recording): Transport {
  const { origin } = new URL(upstream);
  const isOwn = (url: string): boolean => url.startsWith(`${origin}/`);
  const [first = {}, ...others] = exchanges.flatMap(({ request }) => (isOwn(request.url) ? [request.headers] : []));
  const constant = Object.entries(first).filter(([name, value]) => others.every((other) => other[name] === value));
  const recorded = Object.fromEntries(constant.map(([name, value]) => [name, String(value)]));
  const transport: Transport = (request) =>
    replay(isOwn(request.url) ? { ...request, headers: { ...recorded, ...request.headers } } : request);
  return Object.assign(transport, { sleep: replay.sleep });
}

/** The network, the network with a recorder, or a recording. */
export async function connect(flags: SyncFlags): Promise<Connection> {
  refuseStrays(flags);
  const { record, replay } = flags;
  if (replay !== undefined) {
    const recording = await loadRecording(replay);
    for (const warning of recording.warnings) warn(warning);
    const player = replayOf(recording, replayOptions(flags), { isAnonymous: true });
    const transport = withRecordedHeaders(player, recording);
    return { url: flags.url ?? recording.upstream, transport, finish: () => reportUnused(player, flags) };
  }
  const url = flags.url ?? process.env.SYNCPROOF_URL;
  if (!url) throw new InputError('missing-flag', "Give the API's base URL, as in --url http://127.0.0.1:4000.");
  const network = undiciTransport({ timeoutMs: flags.timeout, maxBytes: flags.maxAnswer });
  if (record === undefined) return { url, transport: network, finish: () => {} };
  const transport = recordingTransport(network, recordingOptions(flags, url));
  return {
    url,
    transport,
    finish: (signal) => untilInterrupted(unsaved(record), () => transport.save(record, { signal }), signal),
  };
}
