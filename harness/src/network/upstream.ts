// The way from syncproof to the real API.
import { unescape as percentDecode } from 'node:querystring';
import { undiciTransport } from '#client/transport/undici.js';
import { relocateLinks } from '#recordings/links.js';
import { InputError, warn } from '#shared';
import { isLoopback } from '#wire/http/guard.js';
import { type NetworkFlags, originsOf } from '#wire/intercept/hosts.js';
import { type Transport, TransportError } from '#wire/transport/transport.js';
import { type Gate, type GateFlags, gate } from './gate.js';
import { Origins, under } from './origins.js';

export interface UpstreamFlags extends NetworkFlags, GateFlags {
  upstream?: string;
  /** The upstream takes the place of the first intercepted host, and gets that host's credentials. */
  standIn?: boolean;
  /** The deadline on each call, in milliseconds. */
  timeout?: number;
}

export interface Upstream extends Gate {
  /** The base URL as the client knows it, and as a recording names it. */
  base: string;
  origins: Origins;
}

/** The user info of the upstream's URL goes to that origin alone. */
function withLogin(transport: Transport, upstream: string): Transport {
  const { username, password, origin } = new URL(upstream);
  if (!username && !password) return transport;
  const authorization = `Basic ${Buffer.from(percentDecode(`${username}:${password}`)).toString('base64')}`;
  return (request) =>
    transport(
      request.url.startsWith(`${origin}/`) ? { ...request, headers: { authorization, ...request.headers } } : request,
    );
}

/** A client sees only a reset, so the user is told why. */
function withWarnings(transport: Transport): Transport {
  const reported = new Set<string>();
  return (request) =>
    transport(request).catch((error) => {
      if (error instanceof TransportError && !request.signal?.aborted && !reported.has(error.reason)) {
        reported.add(error.reason);
        warn(`A call to the upstream failed with ${error.reason}. The client sees each such call as a reset.`);
      }
      throw error;
    });
}

/** Sends the calls for `origins` to a stand-in, whose links then name the host that was called. */
function standingIn(transport: Transport, upstream: string, origins: string[]): Transport {
  const standIn = new URL(upstream).origin;
  return async (request) => {
    const called = new URL(request.url).origin;
    if (!origins.includes(called)) return transport(request);
    const answer = await transport({ ...request, url: under(upstream, request.url.slice(called.length)) });
    return relocateLinks(answer, (origin) => (origin === standIn ? called : undefined));
  };
}

/** The intercepted origins whose calls, and so whose credentials, go to the upstream. */
function replacedBy(upstream: URL, { intercept = [], standIn }: UpstreamFlags): string[] {
  const hosts = originsOf(intercept);
  if (hosts.length === 0 || hosts.includes(upstream.origin)) return [];
  if (isLoopback(upstream.hostname)) return hosts;
  if (standIn) return originsOf(intercept.slice(0, 1));
  const [own, other] = [upstream.host, new URL(String(hosts[0])).host];
  const problem = `It is not clear whether the calls to ${other}, with their credentials, are meant for ${own}.`;
  const apart = `To send each host its own calls, add --intercept ${upstream.origin}.`;
  throw new InputError('which-host', `${problem} ${apart} If ${own} takes the place of ${other}, add --stand-in.`);
}

/** Calls go on to `--upstream` where it is given, and otherwise to the intercepted host itself. Writes do not. */
export function upstreamOf(flags: UpstreamFlags): Upstream {
  const hosts = originsOf(flags.intercept);
  const target = flags.upstream ?? hosts[0];
  if (!target) throw new InputError('missing-flag', 'Name the API, with --upstream URL or --intercept HOST.');
  const { origin, pathname } = new URL(target);
  const live = withWarnings(withLogin(undiciTransport({ timeoutMs: flags.timeout }), target));
  const replaced = replacedBy(new URL(target), flags);
  const base = (replaced[0] ?? origin) + pathname.replace(/\/$/, '');
  return {
    base,
    origins: new Origins(base, [], {}, [origin, ...hosts]),
    ...gate(standingIn(live, target, replaced), { ...flags, base }),
  };
}
