import { promisify } from 'node:util';
import { brotliDecompress, unzip } from 'node:zlib';
import { Agent, EnvHttpProxyAgent } from 'undici';
import { bounded, readBody, type TransportOptions, tooLarge } from './limits.js';
import type { Transport, TransportResponse } from './transport.js';

type Decoder = (body: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>;

const DECODERS = new Map<string, Decoder>([
  ['gzip', promisify(unzip)],
  ['deflate', promisify(unzip)],
  ['br', promisify(brotliDecompress)],
]);
const ACCEPTED = [...DECODERS.keys()].join(', ');
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

async function decode(body: Buffer, encoding: string, maxBytes: number): Promise<Buffer> {
  const decoder = DECODERS.get(encoding.toLowerCase());
  if (!decoder || body.length === 0) return body;
  return decoder(body, { maxOutputLength: maxBytes }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge(maxBytes) : error;
  });
}

/** The default transport: keep-alive, compression, and `HTTPS_PROXY` for anything but loopback. */
export function undiciTransport(options: TransportOptions = {}): Transport {
  // The deadline on the whole call replaces undici's own timers.
  const timers = { headersTimeout: 0, bodyTimeout: 0 };
  const direct = new Agent(timers);
  let proxied: EnvHttpProxyAgent | undefined;
  const agentFor = (hostname: string): Agent | EnvHttpProxyAgent => {
    if (LOOPBACK.test(hostname)) return direct;
    proxied ??= new EnvHttpProxyAgent(timers);
    return proxied;
  };
  return bounded(async ({ method, url, headers, body }, signal, maxBytes) => {
    const { origin, hostname, pathname, search } = new URL(url);
    const answer = await agentFor(hostname).request({
      origin,
      path: pathname + search,
      method,
      headers: { ...headers, 'accept-encoding': ACCEPTED },
      body,
      signal,
    });
    const sent = await readBody(answer.body, maxBytes);
    return {
      status: answer.statusCode,
      headers: answer.headers as TransportResponse['headers'],
      body: await decode(sent, String(answer.headers['content-encoding']), maxBytes),
    };
  }, options);
}
