import { fillIn, type OrderBy, type Profile, stringifyJson } from '#shared';
import type { ListingQuery, RequestParams } from './pager.js';

/** The listing in this order, or undefined where the API neither has it nor lets a client choose it. */
export function inOrder(profile: Profile, by: OrderBy, direction: 'asc' | 'desc'): ListingQuery | undefined {
  const { order } = profile;
  const params: RequestParams = {};
  const word = order.directions[direction === 'asc' ? 0 : 1];
  const directionOf = (name: string): string =>
    order.descending.includes(name) ? 'desc' : (order.chosen ?? order.direction);
  const choices = Object.keys(order.choices).filter((name) => order.choices[name] === by);
  const choice = choices.find((name) => directionOf(name) === direction) ?? choices[0];
  const { param, template } = order;
  const canChoose = param !== undefined && choice !== undefined;
  if (!canChoose && order.by !== by) return undefined;
  const parts: RequestParams = { field: choice ?? '', direction: word };
  // Choices such as `id` and `id asc` show that the name alone means ascending.
  const nameAlone = direction === 'asc' && Object.hasOwn(order.choices, `${choice} ${word}`);
  if (canChoose) params[param] = nameAlone ? choice : fillIn(template ?? '{field}', (name) => parts[name]);
  const inTemplate = canChoose && stringifyJson(template).includes('{direction}');
  // A direction such as `reverse` is a switch, which JSON and GraphQL do not spell as text.
  if (order.directionParam) params[order.directionParam] = /^(true|false)$/.test(word) ? word === 'true' : word;
  else if (!inTemplate && (canChoose ? directionOf(choice) : order.direction) !== direction) return undefined;
  return { profile: { ...profile, order: { ...order, by, direction } }, params };
}

export function risesByModified({ order }: Profile): boolean {
  return order.by === 'modified' && order.direction === 'asc';
}

/** A cursor or a tuple marks a place in the order, whatever becomes of the rows around it. */
export function pagesByKey({ paging }: Profile): boolean {
  // Where pages also have numbers, a link may hold one.
  if (paging.page !== undefined) return false;
  return paging.kind === 'cursor' || paging.kind === 'tuple' || paging.kind === 'time';
}

/** Whether a write during the listing moves its row to the part that has been read. */
export function fallsByModified({ order }: Profile): boolean {
  return order.by === 'modified' && order.direction === 'desc';
}

/** The listing in the order that writes disturb least. */
export function mostStableOrder(profile: Profile): ListingQuery {
  const asItIs = { profile, params: {} };
  if (pagesByKey(profile) && !fallsByModified(profile)) return asItIs;
  const fixed = inOrder(profile, 'created', 'asc') ?? inOrder(profile, 'id', 'asc');
  return fixed ?? inOrder(profile, 'created', 'desc') ?? inOrder(profile, 'id', 'desc') ?? asItIs;
}

/** The same API, paged by tuple: each request is a fresh query. */
export function byTuple(profile: Profile): Profile {
  return { ...profile, paging: { ...profile.paging, style: 'tuple', kind: 'tuple' } };
}
