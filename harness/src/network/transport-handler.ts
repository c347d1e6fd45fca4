import { relocateLinks } from '#recordings/links.js';
import { sendableHeaders, withoutChecksums, withoutFraming } from '#recordings/messages/headers.js';
import { UnrecordedRequestError } from '#recordings/player/miss.js';
import { InputError, SyncproofError, toBuffer, warn } from '#shared';
import type { ApiRequest, Handler, Reply } from '#wire/handler.js';
import { Refusal } from '#wire/refusal.js';
import {
  type Transport,
  TransportError,
  type TransportRequest,
  type TransportResponse,
} from '#wire/transport/transport.js';
import type { Origins } from './origins.js';

const RESET: Reply = { status: 502, headers: {}, body: Buffer.alloc(0), delivery: { kind: 'reset' } };

/** The call that a request stands for, at the upstream's own URL. */
export function callOf(request: ApiRequest, origins: Origins): TransportRequest {
  const { method, base, path, search, body, signal } = request;
  const { 'proxy-authorization': _, ...sent } = request.headers;
  const headers = withoutFraming(sent) as Record<string, string>;
  const url = origins.resolve(new URL(base).origin, search ? `${path}?${search}` : path);
  return { method, url, headers, body, signal };
}

/** An upstream's answer to `request`, with links that lead the client back here. */
export function replyOf(answer: TransportResponse, { method, base }: ApiRequest, origins: Origins): Reply {
  if (answer.status < 200) return RESET;
  const called = new URL(base).origin;
  const { status, headers, body } = origins.known.has(called)
    ? answer
    : relocateLinks(answer, (origin) => origins.relocate(called, origin));
  const kept = toBuffer(body).equals(answer.body) ? headers : withoutChecksums(headers);
  return {
    status,
    headers: sendableHeaders(method, kept),
    body: toBuffer(body),
  };
}

/** Where a redirect or a next link leads, if that is an absolute URL. */
function onwardOrigin({ status, headers }: TransportResponse): string | undefined {
  const next = /<([^<>]*)>[^<]*rel="?next/.exec(String(headers.link))?.[1];
  const url = String(status >= 300 && status < 400 ? headers.location : next);
  return URL.parse(url)?.origin;
}

function refusalOf(error: SyncproofError): Refusal {
  const isClients = error instanceof UnrecordedRequestError || error instanceof InputError;
  return new Refusal(error.code === 'too-large' ? 413 : isClients ? 400 : 502, error.code, error.message);
}

/** A transport as a handler. A call that fails in the transport is a real reset to the client. */
export function transportHandler(transport: Transport, origins: Origins): Handler {
  const strays = new Set<string>();
  const warnOfStray = (stray?: string): void => {
    if (!stray || origins.known.has(stray) || strays.has(stray)) return;
    strays.add(stray);
    warn(`A redirect or link leads to ${stray}, which is not recorded. To take its calls, add --intercept.`);
  };

  return async (request) => {
    try {
      const answer = await transport(callOf(request, origins));
      warnOfStray(onwardOrigin(answer));
      return replyOf(answer, request, origins);
    } catch (error) {
      if (error instanceof TransportError) return RESET;
      throw error instanceof SyncproofError ? refusalOf(error) : error;
    }
  };
}
