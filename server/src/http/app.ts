import express, { type Express, type RequestHandler } from 'express';
import type { Source } from '../source/source.js';
import { controlRoutes } from './control-routes.js';
import { dataRoutes } from './data-routes.js';
import { guard } from './guard.js';
import { pageRoutes } from './page-routes.js';
import { problems } from './problems.js';
import type { Sources } from './sources.js';

function bareApp(): Express {
  return express().disable('x-powered-by').disable('etag');
}

/** Many sources, with the control API and the server's own pages. */
export function serverApp(sources: Sources, token: string | undefined): Express {
  const pages: RequestHandler = pageRoutes(sources);
  return bareApp()
    .use('/_control', guard(token), controlRoutes(sources))
    .get(['/', '/openapi.json', '/favicon.ico'], pages)
    .use(dataRoutes((path) => sources.locate(path)))
    .use(problems);
}

/** One source and nothing else, so that the client under test cannot reach the control API. */
export function sourceApp(source: Source): Express {
  return bareApp()
    .use(dataRoutes(() => ({ source, mount: '' })))
    .use(problems);
}
