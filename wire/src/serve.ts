import type { RequestListener } from 'node:http';
import type { Handler } from './handler.js';
import { dataRoutes, type Route } from './http/data-routes.js';
import { type Listener, listen } from './http/listen.js';
import { answerProblem } from './http/problems.js';
import { type ProxyPorts, type ProxyRules, startProxy } from './proxy/proxy.js';

export interface ServeOptions extends Omit<Route, 'handler' | 'mount'> {
  /** Default: any free one. */
  port?: number;
}

/**
 * One handler and nothing else, so that the client under test cannot reach the control API. With nothing to route,
 * it spares `check`, `sweep` and `replay` the time that Express takes to load.
 */
function handlerApp(route: Route): RequestListener {
  const routes = dataRoutes(() => route);
  return (request, response) => routes(request, response, (error: unknown) => answerProblem(error, response));
}

/** Puts a handler on a loopback port. The wire faults that its replies ask for are real. */
export function serveHandler(handler: Handler, { port, ...route }: ServeOptions = {}): Promise<Listener> {
  return listen(handlerApp({ handler, ...route }), port);
}

/** Puts a handler on a loopback port, and behind a proxy as well. */
export async function serveWithProxy(
  handler: Handler,
  rules: ProxyRules,
  { port, ...route }: ServeOptions = {},
): Promise<Listener & ProxyPorts> {
  const app = handlerApp({ handler, ...route });
  const direct = await listen(app, port);
  // A client may send even its calls to the handler's own port through the proxy.
  const proxy = await startProxy(app, {
    ...rules,
    route: (to) => (to.origin === direct.url ? 'serve' : rules.route(to)),
  });
  return {
    ...proxy,
    url: direct.url,
    hangUp() {
      proxy.hangUp();
      direct.hangUp();
    },
    close() {
      proxy.close();
      return direct.close();
    },
  };
}
