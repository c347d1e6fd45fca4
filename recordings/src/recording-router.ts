import { type HttpRequest, SyncproofError, toBuffer } from '#shared';
import { addressOf } from '#wire/intercept/hosts.js';
import {
  type Transport,
  TransportError,
  type TransportRequest,
  type TransportResponse,
} from '#wire/transport/transport.js';
import { ALLOW_IT, type Router } from './interception/router.js';
import { sendableHeaders } from './messages/headers.js';
import { MODE_VARIABLE, type RecordingMode } from './mode.js';
import { UnrecordedRequestError } from './player/miss.js';
import { Recorder } from './record.js';
import { hasPlaceholder } from './redaction/placeholders.js';
import type { Replay } from './replay.js';

export interface RouterSettings {
  file: string;
  mode: RecordingMode;
  allowHosts: string[];
  /** Absent under `record` and `verify`, and where the file does not exist yet. */
  replay?: Replay;
}

/** `db.internal`, `localhost:8123` or `*.example.com`. */
function isHost(pattern: string, url: URL): boolean {
  const names = [url.hostname, addressOf(url)];
  const wanted = pattern.toLowerCase();
  return names.some((name) => (wanted.startsWith('*.') ? name.endsWith(wanted.slice(1)) : name === wanted));
}

/** Answers each call of the process from a recording, or records it. */
export class RecordingRouter implements Router {
  readonly recorder = new Recorder();
  /** Why each refused call was refused. The code under test may have swallowed the error. */
  readonly refusals: Error[] = [];
  /** The calls that are out on the network. */
  readonly pending = new Set<Promise<unknown>>();

  constructor(readonly settings: RouterSettings) {}

  letsThrough(url: URL): boolean {
    return this.settings.allowHosts.some((pattern) => isHost(pattern, url));
  }

  async answer(sent: TransportRequest, network: Transport): Promise<TransportResponse> {
    const { mode, replay } = this.settings;
    const request = { ...sent, body: toBuffer(sent.body) };
    const recorded = this.#replay(request);
    if (recorded) return recorded;
    if (mode === 'replay') throw this.refuse(replay?.miss(request) ?? this.#noFile(sent));
    if (replay && hasPlaceholder(`${sent.url} ${Object.values(sent.headers)} ${request.body}`)) {
      const problem = `It holds a placeholder from a replayed answer, so the real API cannot answer it either. Record it all again with ${MODE_VARIABLE}=record.`;
      throw this.refuse(new UnrecordedRequestError(`${replay.miss(request).message}\n  ${problem}`));
    }
    const call = this.recorder.record(sent, network, false);
    this.pending.add(call);
    return call.finally(() => this.pending.delete(call));
  }

  refuseTunnel({ origin }: URL): Error | undefined {
    if (this.settings.mode !== 'replay') return undefined;
    return this.refuse(
      new UnrecordedRequestError(`A WebSocket or tunnel to ${origin} cannot be replayed. ${ALLOW_IT}`),
    );
  }

  refuseEscape({ origin }: URL): Error {
    const problem = `A call to ${origin} came from a copy of undici that is bundled into a library, or was loaded after useRecording began.`;
    return this.refuse(new SyncproofError('not-intercepted', `${problem} Import it first. ${ALLOW_IT}`));
  }

  #replay(request: HttpRequest): TransportResponse | undefined {
    try {
      const answer = this.settings.replay?.answer(request);
      if (!answer) return undefined;
      const headers = sendableHeaders(request.method, answer.headers);
      if (request.method !== 'HEAD') headers['content-length'] = String(answer.body.length);
      return { ...answer, headers };
    } catch (error) {
      // Clients decide on a retry by the system's code.
      if (error instanceof TransportError) throw Object.assign(new Error(error.message), { code: error.reason });
      throw this.refuse(error as Error);
    }
  }

  #noFile({ method, url }: TransportRequest): Error {
    const problem = `${this.settings.file} does not exist, so it has no answer for ${method} ${new URL(url).origin}.`;
    return new UnrecordedRequestError(`${problem} Record it with ${MODE_VARIABLE}=record-missing.`);
  }

  refuse(error: Error): Error {
    this.refusals.push(error);
    return error;
  }
}
