// Calls that the proxy lets through untouched, by way of the user's own proxy where there is one.
import { once } from 'node:events';
import http, { type ClientRequest, type IncomingMessage, type RequestOptions, type ServerResponse } from 'node:http';
import https from 'node:https';
import { connect, type Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { pipeline } from 'node:stream';
import { getProxyForUrl } from 'proxy-from-env';
import { isLoopback } from '../http/guard.js';

const hostnameOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

const portOf = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

/** Undefined where the call goes direct. */
function askOuterProxy(target: URL, options: RequestOptions): ClientRequest | undefined {
  const address = isLoopback(hostnameOf(target)) ? '' : getProxyForUrl(target.href);
  if (!address) return undefined;
  const proxy = new URL(address);
  const pair = Buffer.from(percentDecode(`${proxy.username}:${proxy.password}`)).toString('base64');
  const headers = { ...options.headers, ...(proxy.username && { 'proxy-authorization': `Basic ${pair}` }) };
  const { request } = proxy.protocol === 'https:' ? https : http;
  return request(proxy.origin, { ...options, headers, agent: false });
}

/** A connection to the target's host and port. */
export async function openTunnel(target: URL): Promise<Socket> {
  const path = `${target.hostname}:${portOf(target)}`;
  const asked = askOuterProxy(target, { method: 'CONNECT', path, headers: { host: path } });
  if (!asked) {
    const socket = connect(portOf(target), hostnameOf(target));
    await once(socket, 'connect');
    return socket;
  }
  const [{ statusCode }, socket, head] = await once(asked.end(), 'connect');
  if (statusCode === 200) {
    socket.unshift(head);
    return socket;
  }
  socket.destroy();
  throw new Error(`the outer proxy answered ${statusCode}`);
}

/** Sends on a request that came to the proxy with no tunnel. */
export function passRequest(target: URL, request: IncomingMessage, response: ServerResponse): void {
  const { 'proxy-connection': _, 'proxy-authorization': __, ...headers } = request.headers;
  const { method, url = '' } = request;
  const path = url.replace(/^https?:\/\/[^/?]*\/?/i, '/');
  const onward =
    askOuterProxy(target, { method, headers, path: target.origin + path }) ??
    (target.protocol === 'https:' ? https : http).request(target.origin, { method, headers, path, agent: false });
  onward.on('response', (answer) => {
    response.writeHead(Number(answer.statusCode), answer.rawHeaders);
    pipeline(answer, response, () => {});
  });
  onward.on('error', () => response.destroy());
  response.on('close', () => onward.destroy());
  request.pipe(onward);
}
