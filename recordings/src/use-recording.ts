import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { InputError, keys, plural, printable, SyncproofError, validate, warn } from '#shared';
import { hostProblem } from '#wire/intercept/hosts.js';
import { enterScope, intercept } from './interception/active.js';
import { confine } from './interception/confine.js';
import { nextTurn } from './interception/next-turn.js';
import { loadRecording } from './load.js';
import { matchOptions } from './matching/rules.js';
import { chooseMode, MODE_VARIABLE, modeSchema, type RecordingMode } from './mode.js';
import { UnrecordedRequestError } from './player/miss.js';
import { RecordingRouter } from './recording-router.js';
import { whyNotReplace } from './replacing.js';
import { describeUnused, Replay, type ReplayOptions, type UnusedExchange } from './replay.js';
import { refuseContradiction, type SaveOptions, saveOptions, saveRecording } from './save.js';

const MISSES_SHOWN = 3;
const PENDING_WAIT_MS = 5000;

export interface UseRecordingOptions extends ReplayOptions, SaveOptions {
  /** Default: `replay`. The variable `SYNCPROOF_MODE` overrides any but an explicit `replay`. */
  mode?: RecordingMode;
  /** Calls to these go to the network and are not recorded: `db.internal`, `localhost:8123` or `*.example.com`. */
  allowHosts?: string[];
  /** Reject `stop()` if a recorded exchange was never asked for. Default: true. */
  failUnused?: boolean;
}

export interface ActiveRecording extends AsyncDisposable {
  file: string;
  mode: RecordingMode;
  /** When the file was recorded, in ISO form, for a clock that asks for the same rows each time. */
  recordedAt: string;
  /** The exchanges that no request has asked for. */
  unused(): UnusedExchange[];
  /**
   * Ends the interception, and saves or verifies. It rejects if a request had no answer, even one that the code
   * swallowed. The end of an `await using` block calls it.
   */
  stop(): Promise<void>;
  /** Ends the interception and saves nothing, as after a failed test. */
  discard(): Promise<void>;
}

const host = z
  .string()
  .refine((it) => !/[/?#]/.test(it) && !hostProblem(it, true), 'expected a host such as localhost:8123');
const optionsSchema = keys({
  mode: modeSchema.optional(),
  allowHosts: z.array(host).default([]),
  failUnused: z.boolean().default(true),
  ...matchOptions,
  ...saveOptions,
});

const toStderr = (message: string): void => void process.stderr.write(`syncproof: ${printable(message)}\n`);

async function openReplay(file: string, mode: RecordingMode, options: ReplayOptions): Promise<Replay | undefined> {
  if (mode === 'record' || mode === 'verify' || !existsSync(file)) return undefined;
  const recording = await loadRecording(file);
  if (mode === 'record-missing' && recording.format !== 'syncproof') {
    const advice = 'Make a recording of it with `syncproof convert`.';
    throw new InputError('invalid', `Nothing can be added to ${file}, which is in another tool's format. ${advice}`);
  }
  return new Replay(recording, options, { byOrigin: true });
}

/** Saves what was recorded, or compares it with the file. */
async function finish({ settings, recorder, pending }: RecordingRouter, options: SaveOptions): Promise<void> {
  const { file, mode, replay } = settings;
  const late = new Promise((resolve) => AbortSignal.timeout(PENDING_WAIT_MS).addEventListener('abort', resolve));
  await Promise.race([Promise.allSettled(pending), late]);
  if (pending.size > 0) options.onWarning?.(`${file} lacks ${plural(pending.size, 'call')} that had not ended.`);
  const { exchanges, recordedAt } = recorder;
  if (mode === 'verify' && (exchanges[0] || existsSync(file))) {
    const { verifyRecording } = await import('./drift/drift.js');
    return void verifyRecording(await loadRecording(file), exchanges, options);
  }
  if (!exchanges[0]) return;
  const worse = mode === 'record' && (await whyNotReplace(file, exchanges));
  if (worse)
    throw new SyncproofError('recording-failed', `${worse} ${file} is as it was. To replace it, remove it first.`);
  const older = replay?.recording ?? { upstream: new URL(exchanges[0].request.url).origin, recordedAt, exchanges: [] };
  const recording = { ...older, exchanges: [...older.exchanges, ...exchanges] };
  const redacted = { count: older.exchanges.length, placeholders: replay?.session.player.bindings.placeholderFor };
  await saveRecording(file, recording, { ...options, redacted });
}

function refusalOf(refusals: Error[]): Error {
  const more = refusals.length - MISSES_SHOWN;
  const lines = refusals.slice(0, MISSES_SHOWN).map(({ message }) => message);
  if (more > 0) lines.push(`And ${plural(more, 'more request')} with no answer.`);
  return new UnrecordedRequestError(lines.join('\n'));
}

/** As `useRecording`, but a missing file matters only once a request is made, as in a test that may make none. */
export async function startRecording(file: string, given: UseRecordingOptions): Promise<ActiveRecording> {
  const { allowHosts, failUnused } = validate(optionsSchema, given, 'useRecording');
  refuseContradiction(given);
  const mode = chooseMode(given.mode);
  const options = {
    ...given,
    onWarning: given.onWarning ?? warn,
    onRedacted: given.onRedacted ?? ((summary: string) => toStderr(`Saved ${file}. ${summary}`)),
  };
  const scope = enterScope(file);
  const replay = await openReplay(file, mode, options);
  const router = new RecordingRouter({ file, mode, allowHosts, replay });
  const restore = await intercept(scope, router);
  const release = confine(mode === 'replay' ? (replay?.recording.exchanges ?? []) : undefined, allowHosts);
  for (const warning of replay?.recording.warnings ?? []) options.onWarning(warning);

  const unused = (): UnusedExchange[] => replay?.unused() ?? [];
  const end = async (): Promise<void> => {
    // A call that was begun and not awaited reaches the router a moment later, and must not slip past it.
    await nextTurn();
    restore();
    router.refusals.push(...release());
  };
  const stop = async (): Promise<void> => {
    await end();
    if (router.refusals.length > 0) throw refusalOf(router.refusals);
    await finish(router, options);
    if (failUnused && unused().length > 0) {
      const advice = 'If the code is right to leave them out, record again or set `failUnused: false`.';
      throw new SyncproofError('unused-exchanges', `${describeUnused(unused())}\n${advice}`);
    }
  };
  let ended: Promise<void> | undefined;
  const endOnce = (how: () => Promise<void>): Promise<void> => {
    ended ??= how();
    return ended;
  };
  return {
    file,
    mode,
    recordedAt: replay?.recording.recordedAt ?? router.recorder.recordedAt,
    unused,
    stop: () => endOnce(stop),
    [Symbol.asyncDispose]: () => endOnce(stop),
    discard: () => endOnce(end).catch(() => {}),
  };
}

/** Records or replays each call that the process makes through `fetch`, `node:http`, `node:https` or undici. */
export async function useRecording(file: string | URL, options: UseRecordingOptions = {}): Promise<ActiveRecording> {
  const path = file instanceof URL ? fileURLToPath(file) : resolve(file);
  const recording = await startRecording(path, options);
  if (recording.mode.startsWith('record') || existsSync(path)) return recording;
  await recording.discard();
  throw new InputError(
    'file-error',
    `${path} does not exist. Record it with ${MODE_VARIABLE}=record, or mode: 'record'.`,
  );
}
