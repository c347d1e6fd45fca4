import { fillIn, type Json, type OrderBy, type Profile, stringifyJson } from '#shared';
import { badParameter } from '#wire/refusal.js';
import { type Order, orderOf } from '../../model/query.js';
import { jsonIn, type Params } from '../params.js';

interface Term {
  by: OrderBy;
  descending?: boolean;
  /** The sort goes on to name the id. */
  breaksTies?: boolean;
}

/** Sort keys are never null here, so SQL's words on where nulls go change nothing. */
const HARMLESS = ['nulls', 'first', 'last'];

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\w.$/-]+/g) ?? [];

/** One term of a sort, whatever its punctuation: a name and perhaps a direction, beside the template's own words. */
function termOf(text: string, { choices, directions, template }: Profile['order']): Term | undefined {
  // A template such as `{field}.{direction}` leaves no gap between its words, so it is tried as it stands.
  for (const [field, by] of Object.entries(choices)) {
    const spelled = directions.map((direction) => fillIn(template ?? null, (it) => ({ field, direction })[it]));
    if (spelled.includes(text.trim()))
      return { by, descending: spelled[0] !== spelled[1] ? spelled[1] === text.trim() : undefined };
  }
  const names = new Map(Object.entries(choices).map(([name, by]) => [name.toLowerCase(), by]));
  const [up = '', down = ''] = directions.map((word) => word.toLowerCase());
  const own = [...wordsIn(stringifyJson(template)), ...HARMLESS];
  const term: Partial<Term> = { descending: up === '' ? false : undefined };
  for (const word of wordsIn(text)) {
    const sign = names.has(word)
      ? ''
      : [down, '-'].find((it) => word.startsWith(it) && names.has(word.slice(it.length)));
    if (sign !== undefined && !term.by) term.by = names.get(word.slice(sign.length));
    else if (word === up || word === down) term.descending = word === down;
    else if (!own.includes(word)) return undefined;
    if (sign) term.descending = true;
  }
  return term.by && { by: term.by, descending: term.descending };
}

function readSort(param: string, text: string, { order, paging }: Profile, condition = ''): Term | undefined {
  if (Object.hasOwn(order.choices, text))
    return { by: order.choices[text] as OrderBy, descending: order.descending.includes(text) || undefined };
  const names = Object.keys(order.choices).join(', ');
  if (order.template === undefined) throw badParameter(param, text, `one of ${names}`);
  const parts = /^[[{]/.test(text)
    ? [jsonIn(param, text)].flat().map((it: Json) => stringifyJson(it))
    : text.split(',');
  if (parts.length === 0) return undefined;
  const [first, ...others] = parts.map((part) => termOf(part, order));
  const isDown = (term: Term): boolean => term.descending ?? order.direction === 'desc';
  // Only the id can break ties here, so that is the only further term that can be honoured. Behind a cursor the others
  // change no row that a client gets, unless it also goes on from an id.
  const tested = wordsIn(condition);
  const testsId = Object.entries(order.choices).some(
    ([name, by]) => by === 'id' && tested.includes(name.toLowerCase()),
  );
  const isHarmless = first?.by === 'id' || (paging.kind === 'cursor' && !testsId);
  if (first && others.every((it) => it && (isHarmless || (it.by === 'id' && isDown(it) === isDown(first)))))
    return { ...first, breaksTies: others.some((it) => it?.by === 'id') };
  const expected = `like ${stringifyJson(order.template)} for one of ${names} (see api.order.choices), with at most the id after it, in the same direction`;
  throw badParameter(param, text, expected);
}

export function readOrder(params: Params, profile: Profile): Order {
  const { param = '', directionParam = '', directions } = profile.order;
  const [sort, direction] = [params.get(param), params.get(directionParam)];
  const term = sort === undefined ? undefined : readSort(param, sort, profile, params.get(profile.where?.param ?? ''));
  const chosen = term && profile.order.chosen && profile.order.chosen === 'desc';
  const index = directions.findIndex((word) => word.toLowerCase() === direction?.toLowerCase());
  if (direction !== undefined && index < 0)
    throw badParameter(directionParam, direction, `one of ${directions.join(', ')}`);
  const order = orderOf(profile, term?.by, direction === undefined ? (term?.descending ?? chosen) : index === 1);
  return term?.breaksTies ? { by: order.by, descending: order.descending } : order;
}
