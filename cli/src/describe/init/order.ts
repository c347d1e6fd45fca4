// The order of a listing: the one that comes unasked, and those that the client chooses.
import { wordsOf } from '#recordings/messages/place.js';
import { compareIds, getPath, type Id, type OrderBy, oneOf, type Profile, type Row } from '#shared';
import { type Draft, joined, type Question, where } from './draft.js';
import { answerTo, type Pass, passesWith, type Seen } from './seen.js';
import { microsOf } from './times.js';

type Direction = 'asc' | 'desc';
interface Order {
  by: OrderBy;
  direction: Direction;
}

const DIRECTIONS = [
  ['asc', 'desc'],
  ['ASC', 'DESC'],
  ['ascending', 'descending'],
  ['ASCENDING', 'DESCENDING'],
];
const REVERSING = /\b(reverse|desc|descending)$/;
/** For an order that was never seen: the usual ones, of which a client that is right for one may be wrong for another. */
const USUAL: Order[] = [
  { by: 'created', direction: 'desc' },
  { by: 'modified', direction: 'asc' },
  { by: 'id', direction: 'asc' },
];

function keyOf(by: OrderBy, { fields }: Profile): ((row: Row) => Id | undefined) | undefined {
  const path = by === 'modified' ? (fields.tick ?? fields.modified) : fields[by];
  if (path === undefined) return undefined;
  return by === 'id' || path === fields.tick
    ? (row) => getPath(row, path) as Id
    : (row) => microsOf(getPath(row, path));
}

/** The orders that the rows of every pass are in. A row that has no key says nothing. */
function ordersOf(passes: Pass[], profile: Profile): Order[] {
  return (['created', 'modified', 'id'] as const).flatMap((by) => {
    const key = keyOf(by, profile);
    if (!key) return [];
    const runs = passes.map(({ rows }) => rows.map(key).filter((it) => it !== undefined));
    const signs = new Set(
      runs.flatMap((keys) => keys.slice(1).map((it, at) => Math.sign(compareIds(it, keys[at] as Id)))),
    );
    return where<Order>([!signs.has(-1), { by, direction: 'asc' }], [!signs.has(1), { by, direction: 'desc' }]);
  });
}

/** How rows with the same time follow each other in a pass: 1 where their ids go the way of the order, and -1 against it. */
function tiesIn({ rows }: Pass, { by, direction }: Order, profile: Profile): number[] {
  const [key, id] = [keyOf(by, profile), keyOf('id', profile)];
  return rows.slice(1).flatMap((row, at) => {
    const before = rows[at] as Row;
    const sign = Math.sign(compareIds(id?.(row) as Id, id?.(before) as Id)) * (direction === 'asc' ? 1 : -1);
    return sign !== 0 && key?.(row) !== undefined && key(row) === key(before) ? sign : [];
  });
}

/** How a sort that names the id after a time breaks ties, as `tiesIn` counts. */
function tiesNamed(sort: string, { direction }: Order): number[] {
  const [, minus, word] = /(?:^|[\s,^]|ORDERBY(?:DESC)?)(-)?\w*?id\b[\s:.]*(asc|desc)?/i.exec(sort) ?? [];
  const named = minus ? 'desc' : word?.toLowerCase();
  if (named) return [named === direction ? 1 : -1];
  return direction === 'asc' && /\bid\b/.test(wordsOf(sort)) && !/desc/i.test(sort) ? [1] : [];
}

/** `used` is the client's passes, each with the orders that it may be in. Rows say more than the words of a sort. */
function inferTies(used: { pass: Pass; orders: Order[]; sort?: string }[], profile: Profile, listing: string): Draft {
  const timed = used.flatMap(({ pass, orders, sort = '' }) =>
    orders.filter(({ by }) => by !== 'id').map((order) => ({ pass, order, sort })),
  );
  if (timed.length === 0 || ['tuple', 'last-id'].includes(profile.paging.kind)) return { api: {} };
  // Rows that all have one time are in order in both directions, and show nothing of how ties go.
  const directed = timed.filter(
    (one) => !timed.some((it) => it !== one && it.pass === one.pass && it.order.by === one.order.by),
  );
  const shown = directed.flatMap(({ pass, order }) => tiesIn(pass, order, profile));
  const signs = new Set(shown.length > 0 ? shown : directed.flatMap(({ sort, order }) => tiesNamed(sort, order)));
  if (signs.size === 1) {
    const ties = signs.has(1) ? undefined : 'reversed';
    const evidence = shown.length > 0 ? `tied rows came by id${ties ? ', reversed' : ''}` : undefined;
    return { api: { order: { ties } }, evidence: { 'order.by': evidence } };
  }
  const ask = `Does ${listing} list rows that have the same time by id, in the direction of the listing?`;
  return { api: { order: { ties: oneOf(['by-id', 'reversed'] as const, ask) } } };
}

/** Ids rise as rows are created, so the simulation lists rows in the same order by both. */
function distinct(orders: Order[]): Order[] {
  return orders.filter(
    ({ by, direction }) => by !== 'id' || !orders.some((it) => it.by === 'created' && it.direction === direction),
  );
}

function orderNamed(text: string, orders: Order[], { fields }: Profile): Order[] {
  const words = ` ${wordsOf(text)} `;
  const isModified =
    /updat|modif|edited|changed/.test(words) || (fields.modified && words.includes(` ${wordsOf(fields.modified)} `));
  const by = isModified ? 'modified' : /creat/.test(words) ? 'created' : / id /.test(words) ? 'id' : undefined;
  const named = orders.filter((it) => it.by === by);
  const direction = /^-|\bdesc/i.test(text) ? 'desc' : 'asc';
  return named.length > 1
    ? named.filter((it) => it.direction === direction)
    : named.length > 0
      ? named
      : distinct(orders);
}

function unseenOrders(profile: Profile): Order[] {
  const possible = USUAL.map((it) =>
    it.by === 'created' && !profile.fields.created ? { ...it, by: 'id' as const } : it,
  );
  return possible.filter(({ by }) => keyOf(by, profile));
}

/** The sort parameter and the direction parameter. A condition that holds its own order is a filter's, and is neither. */
function paramsIn(
  { passes }: Seen,
  taken: string[],
): { param?: string; directionParam?: string; directions?: string[] } {
  const sent = passes.flatMap(({ params }) => [...params]).filter(([name]) => !taken.includes(name));
  const wordsFor = ([name, value]: [string, string]): string[] | undefined =>
    REVERSING.test(wordsOf(name)) && /^(true|false)$/.test(value)
      ? ['false', 'true']
      : DIRECTIONS.find((it) => it.includes(value));
  const direction = sent.find(wordsFor);
  const [param] =
    sent.find(
      ([name]) =>
        name !== direction?.[0] &&
        /\b(sorts?|order(ing)?|(sort|order) ?by)\b(?! (id|number|status))/.test(wordsOf(name)),
    ) ?? [];
  return { param, directionParam: direction?.[0], directions: direction && wordsFor(direction) };
}

/** `taken` is the parameters that mean something else. `sortField` is what a tuple pages by. */
export function inferOrder(seen: Seen, profile: Profile, taken: string[], sortField?: string): Draft {
  const { param, directionParam, directions } = paramsIn(seen, taken);
  const { paging, sync } = profile;
  const passes = passesWith(seen, 'order').filter(({ params }) => !sync || !params.has(sync.param));
  const sends = (pass: Pass, name: string | undefined): string | undefined => pass.params.get(name ?? '');
  const fits = ({ by, direction }: Order): boolean =>
    paging.kind === 'time'
      ? by !== 'id' && direction === 'asc'
      : !sortField || [profile.fields[by], by === 'modified' && profile.fields.tick].includes(sortField);
  const possible = (own: Pass[]): Order[] => ordersOf(own, profile).filter(fits);

  const values = [...new Set(passes.flatMap((pass) => sends(pass, param) ?? []))];
  const chosen = values.map((value) => {
    const own = passes.filter((pass) => sends(pass, param) === value);
    const orders = orderNamed(`${value} ${param}`, possible(own), profile);
    const isDirected = own.some((pass) => sends(pass, directionParam));
    return { value, orders, direction: isDirected ? undefined : orders[0]?.direction };
  });
  const unasked: Question = {
    topic: 'order',
    changes: Object.fromEntries([param, directionParam].flatMap((it) => (it ? [[it, undefined]] : []))),
  };
  const plain = passes.filter((pass) => !sends(pass, param) && !sends(pass, directionParam) && pass.rows.length > 1);
  const directed = param ? [] : distinct(possible(passes.filter((pass) => sends(pass, directionParam))));
  // An order that a query spells out in its own text is taken at its word, where the rows agree.
  const spelled = [...seen.base.params.values()].map((it) => /order ?by.*/is.exec(it)?.[0]).find(Boolean);
  const shown = plain.length > 0 ? orderNamed(spelled ?? '', possible(plain), profile) : [];
  const isRequired = answerTo(seen, unasked) !== undefined && plain.length === 0;
  const guessed = isRequired
    ? (chosen[0]?.orders ?? directed)
    : directed.flatMap((it) => [it, { ...it, direction: it.direction === 'asc' ? 'desc' : 'asc' } as Order]);
  const usual = [shown, guessed, unseenOrders(profile).filter(fits)].find((it) => it.length > 0) ?? [];
  const listing = profile.graphql?.connection ?? profile.path;
  const ask = `In which order does ${listing} list rows${param ? ` when ${param} is left out` : ''}?`;
  const choices = chosen.map(({ value, orders }) => [
    value,
    oneOf([...new Set(orders.map(({ by }) => by))], `By which field does ${param}=${value} order the rows?`) ?? 'id',
  ]);
  const hasAscending = chosen.some(({ direction }) => direction === 'asc');
  const descending = chosen.filter(({ direction }) => direction === 'desc').map(({ value }) => value);
  const used = seen.passes
    .filter((pass) => passes.includes(pass) && pass.rows.length > 1)
    .map((pass) => {
      const sort = sends(pass, param);
      const named = chosen.find(({ value }) => value === sort)?.orders ?? usual;
      const orders = possible([pass]).filter(({ by }) => named.some((it) => it.by === by));
      return { pass, sort: sort ?? spelled, orders };
    });
  const own: Draft = {
    api: {
      order: {
        by: oneOf(
          usual.map(({ by }) => by),
          ask,
        ),
        direction: oneOf(
          usual.map(({ direction }) => direction),
          ask,
        ),
        param,
        choices: param ? Object.fromEntries(choices) : undefined,
        chosen: hasAscending ? 'asc' : descending[0] === undefined ? undefined : 'desc',
        descending: hasAscending && descending.length > 0 ? descending : undefined,
        directionParam,
        directions: directions === DIRECTIONS[0] ? undefined : (directions as [string, string] | undefined),
      },
    },
    evidence: {
      order:
        shown.length > 0
          ? `the rows came so${param ? `, with ${param} and without` : ''}`
          : param && `the rows came so with ${param}`,
    },
    questions: where([(param ?? directionParam) && plain.length === 0, unasked]),
    notes: chosen
      .filter(({ orders }) => orders.length === 0)
      .map(({ value }) => `With ${param}=${value} the rows follow no time and no id, so they are served by id.`),
  };
  return joined(own, inferTies(used, profile, listing));
}
