import type { RequestListener } from 'node:http';
import express, { type Express, type Request, type Response, Router } from 'express';
import { dataRoutes, type Route } from '#wire/http/data-routes.js';
import { guard } from '#wire/http/guard.js';
import { problems } from '#wire/http/problems.js';
import { controlRoutes } from './control-routes.js';
import { PAGE_PATHS, pageRoutes } from './page-routes.js';
import { sourceHandler } from './source-handler.js';
import type { Sources } from './sources.js';

function bareApp(): Express {
  return express().disable('x-powered-by').disable('etag');
}

/** Many sources, with the control API and the server's own pages. */
export function serverApp(sources: Sources, token: string | undefined): RequestListener {
  const locate = (path: string): Route => {
    const { source, mount } = sources.locate(path);
    return { handler: sourceHandler(source), clock: source.clock, mount };
  };
  // An Express app swaps the prototypes of each request and response, which doubles the cost of a page. So the top is
  // a plain router, and only the routes that use Express's helpers sit in an app.
  const routes = Router()
    .use('/_control', bareApp().use(guard(token), controlRoutes(sources)))
    .get(PAGE_PATHS, bareApp().use(pageRoutes(sources)))
    .use(dataRoutes(locate))
    .use(problems);
  return (request, response) => routes(request as Request, response as Response, () => response.destroy());
}
