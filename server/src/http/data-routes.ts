import type { IncomingMessage, ServerResponse } from 'node:http';
import express, { type NextFunction } from 'express';
import parseUrl from 'parseurl';
import { LIMITS } from '../limits.js';
import type { Source } from '../source/source.js';
import { deliver } from './deliver.js';

/** These routes run outside an Express app, so its helpers are not there. */
type PlainHandler = (
  request: IncomingMessage & { body?: Buffer },
  response: ServerResponse,
  next: NextFunction,
) => void;

const readBody = express.raw({ type: () => true, limit: LIMITS.dataBodyBytes });

/** The origin that the client used, so that links work from behind a port mapping too. */
export function originOf({ headers, socket }: IncomingMessage): string {
  const named = /^[\w.:[\]-]+$/.test(headers.host ?? '') && URL.canParse(`http://${headers.host}`);
  return `http://${named ? headers.host : `127.0.0.1:${socket.localPort}`}`;
}

/** Serves the API of the source that `find` picks. `mount` is the part of the path that names it. */
export function dataRoutes(find: (path: string) => { source: Source; mount: string }): PlainHandler {
  return (request, response, next) => {
    const answer = (error?: unknown): void => {
      try {
        if (error) throw error;
        const { method = '', url = '', headers, body } = request;
        const path = parseUrl(request)?.pathname ?? '';
        const { source, mount } = find(path);
        const search = url.includes('?') ? url.slice(url.indexOf('?') + 1) : '';
        const base = originOf(request) + mount;
        const reply = source.handle({ method, base, path: path.slice(mount.length), search, headers, body });
        reply.headers.Date = new Date(source.clock.now()).toUTCString();
        deliver(response, reply, source.clock).catch(next);
      } catch (thrown) {
        next(thrown);
      }
    };
    if (request.method === 'POST') readBody(request, response, answer);
    else answer();
  };
}
