// Puts to the real API the questions that the client's traffic leaves open. Each repeats one of the client's own reads.
import { wasHeld } from '#harness/network/gate.js';
import type { Exchange } from '#recordings/messages/exchange.js';
import { Recorder } from '#recordings/record.js';
import { callsOf, withParams } from '#recordings/traffic/calls.js';
import { type Clock, systemClock } from '#shared';
import { type Transport, TransportError } from '#wire/transport/transport.js';
import type { Question } from '../describe/init/draft.js';
import type { Reply } from '../describe/init/seen.js';
import { asWhole } from '../describe/init/statements.js';
import { findStreams, type Known, type Stream } from '../describe/init/streams.js';

export const DEFAULT_BUDGET = 100;
const MOST_FOR_A_LISTING = 30;
const LONGEST_WAIT_MS = 60_000;
/** The calls of a quota that are left for the user's own jobs. */
const RESERVE = 10;

export interface Asked extends Question {
  /** The listing that it is about. */
  listing: number;
  exchange: Exchange;
}

export interface Asking extends Pick<Known, 'id' | 'path'> {
  transport: Transport;
  budget: number;
  onAsk?(count: number, stream: Stream): void;
  signal?: AbortSignal;
  clock?: Clock;
}

/** The replies by listing. */
export function repliesOf(asked: Asked[]): Map<number, Reply[]> {
  const replies = new Map<number, Reply[]>();
  for (const { listing, exchange, ...question } of asked) {
    const { status = 0, body = '' } = exchange.response ?? {};
    const reply = { ...question, status, text: body.toString().slice(0, 1000), call: callsOf([exchange])[0] };
    replies.set(listing, [...(replies.get(listing) ?? []), reply]);
  }
  return replies;
}

/** How long the API asks to be left alone. Undefined where it does not. */
function waitAfter({ response }: Exchange, now: number): number | undefined {
  const told = String(response?.headers['retry-after'] ?? '');
  if (response?.status !== 429 && !(told && Number(response?.status) >= 400)) return undefined;
  const ms = /^[\d.]+$/.test(told) ? Number(told) * 1000 : Date.parse(told) - now;
  return Number.isNaN(ms) ? Number.POSITIVE_INFINITY : Math.max(0, ms);
}

const isNearlySpent = ({ response }: Exchange): boolean =>
  Object.entries(response?.headers ?? {}).some(
    ([name, value]) => /rate-?limit.*remaining/.test(name) && Number(value) <= RESERVE,
  );

async function send(
  { changes }: Question,
  { seen }: Stream,
  exchanges: Exchange[],
  { transport, signal }: Asking,
): Promise<Exchange> {
  const [page] = seen.base.pages;
  const { request } = exchanges[page.index] as Exchange;
  // A token may have been renewed since, so the credential is the last that the client sent to this host.
  const { authorization } =
    exchanges.findLast((it) => it.request.url.startsWith(`${page.url.origin}/`) && it.request.headers.authorization)
      ?.request.headers ?? {};
  const isRenewed = /^bearer /i.test(String(request.headers.authorization)) && /^bearer /i.test(String(authorization));
  const { method, url, body, headers } = withParams(request, page, asWhole(changes, page));
  const own = Object.entries({ ...headers, ...(isRenewed && { authorization }), 'content-length': [] }).map(
    ([name, value]) => [name, String(value)],
  );
  const recorder = new Recorder();
  const sent = {
    method,
    url,
    headers: Object.fromEntries(own.filter(([, value]) => value)),
    body: body.length > 0 ? body : undefined,
    signal,
  };
  await recorder.record(sent, transport, true).catch((error) => {
    if (!(error instanceof TransportError) || signal?.aborted) throw error;
  });
  return recorder.exchanges[0] as Exchange;
}

/**
 * Asks one call at a time, taking the listings in turn, since each answer decides the next question. `stopped` says why
 * some questions were left.
 */
export async function askApi(exchanges: Exchange[], asking: Asking): Promise<{ asked: Asked[]; stopped?: string }> {
  const { budget, id, path, signal, clock = systemClock } = asking;
  const calls = callsOf(exchanges);
  const asked: Asked[] = [];
  let [count, stopped]: [number, string?] = [0];
  const closed = new Set<number>();
  for (;;) {
    const replies = repliesOf(asked);
    const open = findStreams(calls, 'The run', { id, path, replies }).streams.filter(
      ({ family: { listing }, questions }) => {
        const { index } = listing.first;
        return questions.length > 0 && !closed.has(index) && (replies.get(index)?.length ?? 0) < MOST_FOR_A_LISTING;
      },
    );
    if (open.length === 0) return { asked, stopped };
    for (const stream of open) {
      if (count >= budget)
        return { asked, stopped: `The budget of ${budget} calls was spent. Raise it with --max-calls.` };
      const [question] = stream.questions as [Question];
      const listing = stream.family.listing.first.index;
      count++;
      asking.onAsk?.(count, stream);
      const exchange = await send(question, stream, exchanges, asking);
      const wait = waitAfter(exchange, clock.now());
      const status = exchange.response?.status;
      if (wait !== undefined && wait <= LONGEST_WAIT_MS) await clock.sleep(Math.max(wait, 1000), signal);
      else if (wait !== undefined || isNearlySpent(exchange))
        return { asked, stopped: "The API's rate limit was nearly spent." };
      else if (
        status === undefined ||
        wasHeld(exchange.response) ||
        status === 401 ||
        status > 500 ||
        (question.topic === 'again' && status >= 300)
      ) {
        closed.add(listing);
        stopped = `A call to ${stream.path} got ${status ?? exchange.failure}, so it was asked no more.`;
      } else asked.push({ ...question, listing, exchange });
    }
  }
}
