import { clip, type Profile } from '#shared';
import type { ApiRequest } from '#wire/handler.js';
import { Refusal } from '#wire/refusal.js';
import type { Feed } from '../model/query.js';
import { detailIdFor, type SideCall, sideCallFor } from './beside.js';
import { listingsAt, listingsOf, matchPath, methodsOf, pathsOf } from './listings.js';

export type SideRoute = { side: SideCall } | { token: true } | { id: string };
export type Route = { feed: Feed } | SideRoute;

/** `all` is every stream, whose paths an unknown one is told. */
export function routeOf(request: ApiRequest, profile: Profile, all: readonly { profile: Profile }[]): Route {
  const { method, path } = request;
  const side = sideCallFor(request, profile);
  if (side) return { side };
  if (method === 'POST' && matchPath(profile.auth.tokenPath, path)) return { token: true };

  if (profile.adapter) return { feed: 'rows' };

  const isFeed = profile.changes !== undefined && matchPath(profile.changes, path) !== undefined;
  const listings = isFeed ? [profile] : listingsAt(path, profile);
  if (listings.length === 0) {
    const id = detailIdFor(request, profile);
    if (id !== undefined) return { id };
    const paths = all.flatMap(({ profile: it }) => [
      ...listingsOf(it).flatMap(pathsOf),
      it.changes,
      it.details?.path,
      ...it.sideCalls.map((call) => call.path),
    ]);
    const known = [...new Set(paths)].filter(Boolean);
    const advice = 'If your API has it, add it to api.sideCalls in syncproof.yaml, or set api.path.';
    throw new Refusal(404, 'unknown-route', `There is no ${clip(path)} here, only ${known.join(', ')}. ${advice}`);
  }
  if (listings.some((it) => methodsOf(it).includes(method))) return { feed: isFeed ? 'changes' : 'rows' };
  const allowed = [...new Set(listings.flatMap(methodsOf))];
  const message = `${clip(path)} takes ${allowed.join(' or ')}, not ${method}. If your API differs, set api.method.`;
  throw new Refusal(405, 'unknown-method', message, { Allow: allowed.join(', ') });
}
