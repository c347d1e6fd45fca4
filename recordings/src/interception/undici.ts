// The global fetch and the undici package both send through undici's dispatchers, which no interception library sees.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { createRequire } from 'node:module';
import { runInThisContext } from 'node:vm';
import { Agent, type DiagnosticsChannel, type Dispatcher, getGlobalDispatcher } from 'undici';
import { readBody } from '#wire/transport/limits.js';
import type { Transport, TransportResponse } from '#wire/transport/transport.js';
import { MAX_BODY_BYTES } from '../messages/limits.js';
import type { Restore, Router } from './router.js';
import { deliver } from './undici-answer.js';
import { requestOf, urlOf } from './undici-request.js';

/** Marks a call that is on its way to the network. It passes an Agent, a Pool and a Client, and each must let it by. */
const OUTBOUND = Symbol('outbound');
type Options = Dispatcher.DispatchOptions & { [OUTBOUND]?: boolean };

/** Under jest, a test has a global object of its own, but `fetch` is still Node's. Reading `Headers` loads it. */
function dispatcherOfFetch(): Dispatcher {
  return runInThisContext("Headers, globalThis[Symbol.for('undici.globalDispatcher.1')]");
}

/** The prototypes that own `dispatch`: of our undici, of the one inside Node, and of each other copy that is loaded. */
function dispatcherPrototypes(): Set<Dispatcher> {
  const copies = Object.entries(createRequire(import.meta.url).cache)
    .filter(([file]) => /[\\/]undici[\\/]lib[\\/](dispatcher[\\/])?dispatcher-base\.js$/.test(file))
    .map(([, module]) => module?.exports.prototype);
  const ownerOf = (object: object): Dispatcher =>
    Object.hasOwn(object, 'dispatch') ? (object as Dispatcher) : ownerOf(Object.getPrototypeOf(object));
  return new Set([Agent.prototype, getGlobalDispatcher(), dispatcherOfFetch(), ...copies].map(ownerOf));
}

/** Sends through the caller's own dispatcher, so that its certificates and its proxy apply. */
function networkOf(dispatcher: Dispatcher, options: Options): Transport {
  return async ({ headers, body, signal }) => {
    const changes = { headers, body, signal, throwOnError: undefined, responseHeaders: null, [OUTBOUND]: true };
    const answer = await dispatcher.request({ ...options, ...changes });
    const received = answer.headers as TransportResponse['headers'];
    return { status: answer.statusCode, headers: received, body: await readBody(answer.body, MAX_BODY_BYTES) };
  };
}

/** Watches for calls of a copy of undici that was bundled into a library, or loaded too late to be patched. */
function watchEscapes(currentRouter: () => Router, isRouted: () => boolean): Restore {
  const refused = new WeakMap<object, Error>();
  const onCreate = (message: unknown): void => {
    const { request } = message as DiagnosticsChannel.RequestCreateMessage;
    if (isRouted() || !URL.canParse(String(request.origin))) return;
    const url = new URL(String(request.origin));
    const router = currentRouter();
    if (!router.letsThrough(url)) refused.set(request, router.refuseEscape(url));
  };
  const onSend = (message: unknown): void => {
    const { request, socket } = message as DiagnosticsChannel.ClientSendHeadersMessage;
    if (refused.has(request)) socket.destroy(refused.get(request));
  };
  subscribe('undici:request:create', onCreate);
  subscribe('undici:client:sendHeaders', onSend);
  return () => {
    unsubscribe('undici:request:create', onCreate);
    unsubscribe('undici:client:sendHeaders', onSend);
  };
}

/** Routes the calls of `fetch` and of undici, also those through an Agent, a Pool or a Client of the caller's own. */
export function interceptUndici(currentRouter: () => Router): Restore {
  let depth = 0;
  const restores = [...dispatcherPrototypes()].map((prototype): Restore => {
    const original = prototype.dispatch;
    prototype.dispatch = function (this: Dispatcher, options: Options, handler): boolean {
      const send = (): boolean => {
        depth++;
        try {
          return original.call(this, { ...options, [OUTBOUND]: true } as Options, handler);
        } finally {
          depth--;
        }
      };
      if (options[OUTBOUND]) return send();
      const url = urlOf(this, options);
      const router = currentRouter();
      if (router.letsThrough(url)) return send();
      if (options.upgrade || options.method === 'CONNECT') {
        const refusal = router.refuseTunnel(url);
        return refusal ? deliver(handler, () => Promise.reject(refusal)) : send();
      }
      return deliver(handler, async (signal) =>
        router.answer({ ...(await requestOf(url, options)), signal }, networkOf(this, options)),
      );
    };
    return () => {
      prototype.dispatch = original;
    };
  });
  restores.push(watchEscapes(currentRouter, () => depth > 0));
  return () => {
    for (const restore of restores) restore();
  };
}
