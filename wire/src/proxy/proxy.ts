import { once } from 'node:events';
import type { IncomingMessage, RequestListener } from 'node:http';
import type { AddressInfo, Server, Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer, type TLSSocket } from 'node:tls';
import { messageOf } from '#shared';
import { originOf } from '../http/data-routes.js';
import { send } from '../http/deliver.js';
import { httpServer } from '../http/listen.js';
import { Refusal, refusalReply } from '../refusal.js';
import type { Credentials } from './authority.js';
import { openTunnel, passRequest } from './pass-through.js';

export interface ProxyRules {
  /** What becomes of a call to this origin: the handler answers it, it goes on untouched, or it is refused. */
  route(origin: URL): 'serve' | 'pass' | 'refuse';
  /** Needed to serve an https origin. */
  credentials?: Credentials;
  onRefused(origin: URL): void;
  /** A client broke off a handshake, as it does when it does not trust the authority. */
  onDistrust(): void;
}

export interface ProxyPorts {
  /** The port of an ordinary HTTP proxy. */
  port: number;
  /** Takes TLS with no CONNECT before it, from a client whose connections were diverted here. */
  tlsPort: number;
}

export interface RunningProxy extends ProxyPorts {
  hangUp(): void;
  close(): void;
}

const ESTABLISHED = 'HTTP/1.1 200 Connection established\r\n\r\n';

async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** A loopback proxy that hands the calls for some origins to `app`, with TLS taken off. */
export async function startProxy(app: RequestListener, rules: ProxyRules): Promise<RunningProxy> {
  const refuse = (origin: URL): string => {
    rules.onRefused(origin);
    return `syncproof refused a call to ${origin.host}. See --intercept and --allow-host`;
  };

  const plain = httpServer((request, response) => {
    const origin = new URL(originOf(request));
    const route = rules.route(origin);
    if (route === 'serve') app(request, response);
    else if (route === 'pass') passRequest(origin, request, response);
    else send(response, refusalReply(new Refusal(403, 'refused-host', `${refuse(origin)}.`)));
  });

  const secure = createTlsServer({
    cert: rules.credentials?.cert,
    key: rules.credentials?.key,
    // It checks no certificate, and loading the usual authorities would take a tenth of a short replay.
    ca: [],
    ALPNProtocols: ['http/1.1'],
    noDelay: true,
    SNICallback(name, done) {
      const origin = URL.parse(`https://${name}`);
      // A handshake does not name the port, so a host that is served on another port is judged by its request.
      const isRefused = origin && !rules.credentials?.hostnames.includes(origin.hostname);
      done(isRefused ? new Error(refuse(origin)) : null);
    },
  })
    .on('secureConnection', (socket: TLSSocket) => {
      // Node judges a certificate only after the handshake, and then hangs up without a word.
      socket.once('close', () => socket.bytesRead === 0 && rules.onDistrust());
      plain.emit('connection', socket);
    })
    // The error of a refusal is ours, and has no code.
    .on('tlsClientError', ({ code }: NodeJS.ErrnoException) => code && rules.onDistrust());

  async function tunnel({ url: authority }: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    const decline = (status: number, reason: string): void =>
      void socket.end(`HTTP/1.1 ${status} ${reason}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n`);
    // A tunnel does not name its scheme, and undici opens one for plain HTTP too.
    const [asHttps, asHttp] = [URL.parse(`https://${authority}`), URL.parse(`http://${authority}`)];
    if (!asHttps || !asHttp) return decline(400, 'Bad Request');
    const isPlain = asHttp.port === '' || (rules.route(asHttps) !== 'serve' && rules.route(asHttp) === 'serve');
    const origin = isPlain ? asHttp : asHttps;
    const route = rules.route(origin);
    if (route === 'refuse') return decline(403, refuse(origin));
    socket.unshift(head);
    if (route === 'serve') {
      // Otherwise a handshake that the client has given up would stay open.
      socket.allowHalfOpen = isPlain;
      socket.write(ESTABLISHED, () => (isPlain ? plain : secure).emit('connection', socket));
      return;
    }
    try {
      const onward = await openTunnel(origin);
      socket.write(ESTABLISHED);
      pipeline(socket, onward, socket, () => onward.destroy());
    } catch (error) {
      decline(502, `syncproof cannot reach ${origin.host}: ${messageOf(error).replace(/\s+/g, ' ')}`);
    }
  }
  plain.on('connect', tunnel);

  // A tunnel is no longer the HTTP server's to close, or to hear errors from.
  const sockets = new Set<Socket>();
  const track = (socket: Socket): void => {
    sockets.add(socket.on('error', () => {}).once('close', () => sockets.delete(socket)));
  };
  const hangUp = (): void => {
    for (const socket of sockets) socket.destroy();
  };
  return {
    port: await listenOnLoopback(plain.on('connection', track)),
    tlsPort: await listenOnLoopback(secure.on('connection', track)),
    hangUp,
    close() {
      plain.close();
      secure.close();
      hangUp();
    },
  };
}
