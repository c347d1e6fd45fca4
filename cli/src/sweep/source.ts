import { Origins } from '#harness/network/origins.js';
import { upstreamOf } from '#harness/network/upstream.js';
import { LiveApi } from '#harness/sweep/answers/live-api.js';
import { Upstream } from '#harness/sweep/answers/upstream.js';
import { loadRecording } from '#recordings/load.js';
import { InputError, warn } from '#shared';
import { replayOptions } from '../recording/flags.js';
import type { SweepFlags } from './flags.js';

/** Where a sweep's answers come from. */
export interface AnswerSource {
  answers: Upstream;
  base: string;
  origins: Origins;
  /** When the first of them was given. */
  now: string;
  isLive: boolean;
  /** The writes that did not reach the real API. */
  held(): string[];
}

/** A slow export is no fault of the API's, and the first attempt has no time limit of its own. */
const CALL_TIMEOUT_MS = 30 * 60_000;

async function recorded(file: string, flags: SweepFlags): Promise<AnswerSource> {
  const recording = await loadRecording(file);
  for (const warning of recording.warnings) warn(warning);
  const origins = new Origins(recording.upstream, recording.exchanges, flags);
  const answers = new Upstream({ recording, origins, matching: replayOptions(flags) });
  const now = recording.recordedAt ?? new Date().toISOString();
  return { answers, origins, base: recording.upstream, now, isLive: false, held: () => [] };
}

export async function openSource(flags: SweepFlags, signal: AbortSignal): Promise<AnswerSource> {
  const { recording, upstream, intercept } = flags;
  if (recording !== undefined) return recorded(recording, flags);
  if (!upstream && !intercept?.length) {
    throw new InputError('missing-flag', 'Name the API, with --intercept HOST, --upstream URL or --recording FILE.');
  }
  const { base, origins, transport, held } = upstreamOf({ ...flags, timeout: CALL_TIMEOUT_MS });
  const live = new LiveApi(transport, { ...flags, base, signal });
  const answers = new Upstream({ live, origins, matching: replayOptions(flags) });
  return { answers, origins, base, now: new Date().toISOString(), isLive: true, held };
}
