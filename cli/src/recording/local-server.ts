import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  MAX_RECORDED_BODY_BYTES,
  relocateLinks,
  type Transport,
  TransportError,
  type TransportResponse,
  UnrecordedRequestError,
  withoutFraming,
} from '#client';
import { clip, InputError, MIB, messageOf, SyncproofError } from '#shared';
import { warn } from './flags.js';
import type { Origins } from './origins.js';

const HOST = '127.0.0.1';

export interface LocalServer {
  origin: string;
  /** Why each refused request was refused, the first thousand. A client may have swallowed the error. */
  refusals: string[];
  close(): void;
}

async function bodyOf(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > MAX_RECORDED_BODY_BYTES) {
      const limit = `${MAX_RECORDED_BODY_BYTES / MIB} MiB`;
      throw new InputError('too-large', `A request's body is larger than the limit of ${limit}.`);
    }
    chunks.push(chunk);
  }
  return size > 0 ? Buffer.concat(chunks) : undefined;
}

function targetOf({ url = '', headers: { host = HOST } }: IncomingMessage): string {
  // Checking the name keeps out a web page that has pointed its own at this address.
  if (url.startsWith('/') && /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host)) return url;
  const problem = `A request for ${clip(host)} came to the local server, which is not a general proxy.`;
  throw new InputError('wrong-host', `${problem} Use SYNCPROOF_URL as the client's base URL.`);
}

function send(response: ServerResponse, { status, headers, body }: TransportResponse): void {
  const { 'content-encoding': _, ...plain } = withoutFraming(headers);
  for (const [name, value] of Object.entries(plain)) {
    // A file may hold what HTTP cannot carry.
    const values = [value]
      .flat()
      .map((one) => one.replace(/[^\t -~\x80-\xff]+/g, (text) => encodeURI(Buffer.from(text).toString())));
    if (/^[\w!#$%&'*+.^`|~-]+$/.test(name)) response.setHeader(name, values);
  }
  response.statusCode = status;
  response.end(body);
}

function problemOf(error: unknown): TransportResponse {
  const code = error instanceof SyncproofError ? error.code : 'internal';
  const isClients = error instanceof UnrecordedRequestError || error instanceof InputError;
  const status = code === 'too-large' ? 413 : isClients ? 400 : 502;
  const problem = { type: 'about:blank', title: STATUS_CODES[status], status, code, detail: messageOf(error) };
  return {
    status,
    headers: { 'content-type': 'application/problem+json' },
    body: Buffer.from(JSON.stringify(problem)),
  };
}

/** Where a redirect or a next link leads, if that is an absolute URL. */
function onwardOrigin({ status, headers }: TransportResponse): string | undefined {
  const next = /<([^<>]*)>[^<]*rel="?next/.exec(String(headers.link))?.[1];
  const url = String(status >= 300 && status < 400 ? headers.location : next);
  return URL.canParse(url) ? new URL(url).origin : undefined;
}

/** Puts a transport behind a loopback port. A call that fails in the transport is a real reset to the client. */
export async function serveTransport(transport: Transport, origins: Origins, port = 0): Promise<LocalServer> {
  const refusals: string[] = [];
  let origin = '';
  const relocate = (upstream: string): string | undefined => {
    const path = origins.pathOf(upstream);
    return path === undefined ? undefined : origin + path;
  };

  const strays = new Set<string>();
  const warnOfStray = (stray?: string): void => {
    if (!stray || relocate(stray) || strays.has(stray)) return;
    strays.add(stray);
    warn(`A redirect or link leads to ${stray}, which is not recorded. A client that follows it uses the network.`);
  };

  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    try {
      const url = origins.resolve(targetOf(request));
      const headers = withoutFraming(request.headers as TransportResponse['headers']) as Record<string, string>;
      const body = await bodyOf(request);
      const answer = await transport({ method: String(request.method), url, headers, body, signal: gone.signal });
      warnOfStray(onwardOrigin(answer));
      if (answer.status < 200) request.socket.resetAndDestroy();
      else send(response, relocateLinks(answer, relocate));
    } catch (error) {
      if (error instanceof TransportError) request.socket.resetAndDestroy();
      else if (error instanceof SyncproofError || !request.socket.destroyed) {
        if (refusals.length < 1000) refusals.push(messageOf(error));
        request.resume();
        send(response, problemOf(error));
      }
    }
  };

  // An idle connection stays open: closing it just as the client reuses it would be a reset that was never recorded.
  const server = createServer({ keepAliveTimeout: 0, maxHeaderSize: MIB }, handle).listen(port, HOST);
  await once(server, 'listening').catch((cause) => {
    const problem = cause.code === 'EADDRINUSE' ? 'it is in use' : messageOf(cause);
    throw new InputError('cannot-listen', `Cannot listen on port ${port}: ${problem}. Choose another --port.`, {
      cause,
    });
  });
  origin = `http://${HOST}:${(server.address() as AddressInfo).port}`;
  return { origin, refusals, close: () => server.close().closeAllConnections() };
}
