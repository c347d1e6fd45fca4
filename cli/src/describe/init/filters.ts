// The parameters that hold times: which field each tests, and how.
import { wordsOf } from '#recordings/messages/place.js';
import type { Params } from '#recordings/traffic/calls.js';
import { type Filter, getPath, isTombstone, type Open, oneOf, type Profile, plural, type Row } from '#shared';
import { bestBound, datedOf, explains, type Hypothesis, hypothesesOf, type Op, type Trial } from './bounds.js';
import { type Draft, joined, where } from './draft.js';
import { type Pass, passesWith, type Seen } from './seen.js';
import { microsOf, namesZone, type Slot, slotsIn, spelledLike } from './times.js';

const MOST_BOUNDS = 7;
/** The first that the words before a time have gives the ops that it may have. */
const OPS: [RegExp, Op[]][] = [
  [/\b(gte|ge|on or after)\b/, ['gte']],
  [/\b(lte|le|on or before)\b/, ['lte']],
  [/\bgt\b/, ['gt']],
  [/\blt\b/, ['lt']],
  [/\b(since|after|from|start|min|newer|oldest|greater)\b/, ['gte', 'gt']],
  [/\b(until|before|to|end|max|older|latest|less)\b/, ['lte', 'lt']],
];
const OF_CHANGE = /updat|modif|chang|edit/;
const SIGNS: Record<string, string> = { '>=': ' gte ', '<=': ' lte ', '>': ' gt ', '<': ' lt ' };

interface Candidate extends Slot {
  param: string;
  /** The parameter's name, and the text of the clause that the time is in. */
  words: string;
}

/** The times in rows that a filter may test, and the profile so far. */
export interface Clocks {
  fields: string[];
  profile: Profile;
}

function candidateOf(param: string, slot: Slot): Candidate {
  const before =
    slot.template
      .slice(0, slot.template.indexOf('{value}'))
      .split(/\{\*\}|\s(?:and|where)\s/i)
      .at(-1) ?? '';
  return { ...slot, param, words: wordsOf(`${param} ${before.replace(/[<>]=?/g, (sign) => SIGNS[sign] as string)}`) };
}

const opsNamed = (words: string): Op[] | undefined => OPS.find(([pattern]) => pattern.test(words))?.[1];

/** A long number may be an id, so it is a time only under a name that speaks of a bound. So is a start at 0. */
function candidatesIn(sent: Params[], taken: string[], { profile }: Clocks): Candidate[] {
  const { format } = profile.time;
  const zero = (value: string): Slot[] =>
    value === '0' && format.startsWith('epoch') ? [{ template: '{value}', text: value, format, filled: String }] : [];
  const all = sent
    .flatMap((params) => [...params])
    .filter(([name]) => !taken.includes(name))
    .flatMap(([name, value]) => [...slotsIn(value), ...zero(value)].map((slot) => candidateOf(name, slot)))
    .filter((it) => !it.format.startsWith('epoch') || (opsNamed(it.words) && !/\bid$/.test(it.words)));
  return [...new Map(all.map((it) => [`${it.param} ${it.template}`, it])).values()];
}

function slotOf({ param, template, format }: Candidate, { params }: Pass): Pick<Slot, 'text' | 'filled'> | undefined {
  const value = params.get(param) ?? '';
  if (template === '{value}' && microsOf(value, format) !== undefined && value !== '')
    return { text: value, filled: String };
  return slotsIn(value).find((it) => it.template === template);
}

/** Equal for two passes that can differ in their rows only through this filter. */
function restOf(candidate: Candidate, pass: Pass): string {
  const own = candidate.template.includes('{*}') ? slotOf(candidate, pass)?.filled('') : '';
  return JSON.stringify([
    own,
    pass.pages[0].member,
    [...pass.params].filter(([name]) => name !== candidate.param).sort(),
  ]);
}

function trialsOf(candidate: Candidate, passes: Pass[], { fields, profile }: Clocks): Trial[] {
  const dated = (rows: Row[]) =>
    rows.filter((row) => !isTombstone(row, profile)).map((row) => datedOf(row, profile.fields.id, fields));
  const known = new Map<string, Map<string, Trial['returned'][number]>>();
  return passes.flatMap((pass) => {
    const returned = dated(pass.rows);
    const earlier = known.get(restOf(candidate, pass)) ?? new Map();
    const ids = new Set(pass.rows.map((row) => datedOf(row, profile.fields.id, []).id));
    const withheld = pass.isWhole ? [...earlier.values()].filter(({ id }) => !ids.has(id)) : [];
    for (const row of returned) earlier.set(row.id, row);
    known.set(restOf(candidate, pass), earlier);
    const bound = microsOf(slotOf(candidate, pass)?.text, candidate.format);
    return bound === undefined || Number.isNaN(bound) ? [] : [{ bound, returned, withheld }];
  });
}

/** Narrows by each test in turn, unless it would leave nothing. */
function preferring(all: Hypothesis[], ...tests: ((it: Hypothesis) => unknown)[]): Hypothesis[] {
  return tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), all);
}

function fieldsNamed({ words }: Candidate, { fields, profile }: Clocks): (string | undefined)[] {
  const spelled = fields.filter((field) => ` ${words} `.includes(` ${wordsOf(field.replace(/^.*\./, ''))} `));
  if (spelled.length > 0) return spelled;
  return where([OF_CHANGE.test(words), profile.fields.modified], [/creat/.test(words), profile.fields.created]);
}

function filterOf(candidate: Candidate, left: Hypothesis[], { profile }: Clocks): Open<Filter> {
  const { param, template, format } = candidate;
  const [{ precision }] = left as [Hypothesis];
  const [fields, ops] = [[...new Set(left.map(({ field }) => field))], [...new Set(left.map(({ op }) => op))]];
  const zones = left.map(({ zone }) => zone);
  const zoneOf = (hours: number): string | undefined =>
    hours ? `UTC${hours > 0 ? '+' : ''}${String(hours).replace('.5', ':30')}` : undefined;
  const name = template === '{value}' ? param : `${param} (${template.slice(-60).replace('{value}', '…')})`;
  return {
    param,
    template: template === '{value}' ? undefined : template,
    field: oneOf(fields, `Which field does ${name} test: ${fields.join(' or ')}?`) as string,
    op: oneOf(ops.slice(0, 2), `Does ${name} let through a row whose time is exactly the one that is sent?`) as Op,
    format: format === profile.time.format ? undefined : format,
    // A filter is otherwise cut as the rows' times are.
    precision: precision ?? (profile.time.precision === 'minute' ? 'ms' : undefined),
    zone: oneOf(
      [...new Set([zones.includes(0) ? 0 : Math.max(...zones), Math.min(...zones)])].map(zoneOf),
      `In which time zone does the API read ${name}?`,
    ),
  };
}

/** A filter on the time of the last change, in an API whose rows do not show that time. No row can be put on its bound. */
function unshownFilter(candidate: Candidate, clocks: Clocks): (Draft & { why: string }) | undefined {
  const ops = opsNamed(candidate.words);
  if (!ops || clocks.profile.fields.modified || !OF_CHANGE.test(candidate.words)) return undefined;
  const filter = filterOf(
    candidate,
    ops.map((op) => ({ field: '{modified}', op, zone: 0 })),
    clocks,
  );
  return { api: { filters: [filter] }, why: 'its name; the rows do not show that time' };
}

function inferFilter(candidate: Candidate, seen: Seen, clocks: Clocks): Draft & { why?: string } {
  const { param, template, text, format } = candidate;
  const { base } = seen;
  const { fields, profile } = clocks;
  const named = opsNamed(candidate.words);
  const sides = (['gte', 'gt', 'lte', 'lt'] as Op[]).filter((op) => !named || op[0] === named[0]?.[0]);
  const rowsNameZone = base.rows.some((row) => fields.some((field) => /(Z|[+-]\d\d:?\d\d)$/.test(String(row[field]))));
  const all = hypothesesOf(fields, sides, !namesZone(text) && text.length > 10 && rowsNameZone);
  const trials = trialsOf(candidate, passesWith(seen, 'bound'), clocks);
  const standing = all.filter((hypothesis) => trials.every((trial) => explains(hypothesis, trial)));
  const asked = seen.answers.filter(({ topic, changes }) => topic === 'bound' && param in changes).length;
  const filled = template.includes('{*}') ? slotOf(candidate, base)?.filled : candidate.filled;
  const bound =
    filled && asked < MOST_BOUNDS
      ? bestBound(
          standing,
          base.rows.map((row) => datedOf(row, profile.fields.id, fields)),
          base.isWhole && base.pages.length === 1 ? Number.POSITIVE_INFINITY : base.pages[0].rows.length,
          (it) => microsOf(spelledLike(candidate, it), format) as number,
        )
      : undefined;
  const questions =
    bound === undefined || !filled
      ? []
      : [{ topic: 'bound' as const, changes: { [param]: filled(spelledLike(candidate, bound)) } }];

  const names = fieldsNamed(candidate, clocks);
  const left = preferring(
    standing.length > 0 ? standing : all,
    ({ field }) => (named ? field !== undefined : field === undefined),
    ({ field }) => names.includes(field),
    ({ precision }) => precision === undefined,
    ({ precision }) => precision === 's',
    ({ precision }) => precision === 'minute',
    ({ op }) => named?.includes(op),
    ({ field }) => field === profile.fields.modified || field === profile.fields.created,
  );
  if (left[0]?.field === undefined)
    return {
      api: asked > 0 && named ? { send: { [param]: text } } : {},
      questions,
      evidence: { send: 'no bound changed the rows' },
    };
  const odd = `No one meaning of ${param} explains all the answers. Rows may have changed meanwhile, so check its filter.`;
  const why =
    asked > 0 ? `asked with ${plural(asked, 'bound')} at and beside a row's time` : 'its name, and the rows that came';
  // A time of the row's own, such as the day that it is about, must be that of its creation for new rows to pass.
  const others = left.flatMap(({ field }) =>
    field && field !== profile.fields.modified && field !== profile.fields.created ? field : [],
  );
  const derived = others.length > 0 ? Object.fromEntries(others.map((field) => [field, '{created}'])) : undefined;
  const fixed = `${param} tests ${others[0]}, which is taken to stay as it is when a row changes. If it moves, set it to "{modified}" in api.derived.`;
  const notes = where([standing.length === 0, odd], [derived, fixed]);
  return { api: { filters: [filterOf(candidate, left, clocks)], derived }, why, questions, notes };
}

/** A filter on the source's own counter, which is no time. */
function tickFilters(sent: Params[], taken: string[], { tick }: Profile['fields']): Draft[] {
  const names = new Set(sent.flatMap((params) => [...params.keys()]).filter((name) => !taken.includes(name)));
  return [...names].flatMap((param) => {
    const ops = opsNamed(wordsOf(param));
    if (!tick || !ops || !/\btick\b/.test(wordsOf(param))) return [];
    const op = oneOf(ops, `Does ${param} let through a row whose tick is exactly the one that is sent?`) as Op;
    return [{ api: { filters: [{ param, field: tick, op }] } }];
  });
}

/** A bound on a numeric id, with which a client may page: `id_gte` or `max_id`, one past the last row. */
function idFilters({ passes }: Seen, taken: string[], { id }: Profile['fields']): Draft[] {
  const names = new Set(passes.flatMap(({ params }) => [...params.keys()]).filter((name) => !taken.includes(name)));
  return [...names].flatMap((param) => {
    const words = wordsOf(param);
    const ops = opsNamed(words);
    const sending = passes.filter(({ params }) => params.has(param));
    const isNumeric = sending.every(({ params }) => /^\d+$/.test(String(params.get(param))));
    if (!ops || !isNumeric || !` ${words} `.includes(` ${wordsOf(id)} `)) return [];
    const isInclusive = sending.some(({ params, rows }) =>
      rows.some((row) => String(getPath(row, id)) === params.get(param)),
    );
    const question = `Does ${param} let through a row whose id is exactly the one that is sent?`;
    const op = oneOf(isInclusive ? ops.slice(0, 1) : ops, question) as Op;
    return [{ api: { filters: [{ param, field: id, op }] } }];
  });
}

/** A first run often sends the same condition without its time, which is then the value that filters nothing. */
function withUnbounded(filter: Open<Filter>, sent: Params[]): Open<Filter> {
  const { param, template } = filter as Filter;
  const plain = sent.map((params) => params.get(param)).find((it) => it !== undefined && slotsIn(it).length === 0);
  return plain !== undefined && (template || plain === '') ? { ...filter, any: plain } : filter;
}

/** `unseen` is what the client sent to an earlier draft and never to the API. `taken` is the parameters of paging. */
export function inferFilters(seen: Seen, clocks: Clocks, taken: string[], unseen: Params): Draft {
  const sent = [...seen.passes.map(({ params }) => params), unseen];
  const candidates = candidatesIn(sent, taken, clocks);
  const parts = candidates.map((candidate) => unshownFilter(candidate, clocks) ?? inferFilter(candidate, seen, clocks));
  const { fields } = clocks.profile;
  const all = joined(...parts, ...tickFilters(sent, taken, fields), ...idFilters(seen, taken, fields));
  const reasons = parts.flatMap(({ why }) => why ?? []).map((why, at) => [`filters.${at}`, why]);
  const filters = (all.api.filters as Open<Filter>[] | undefined)?.map((it) => withUnbounded(it, sent));
  return { ...all, api: { ...all.api, filters }, evidence: { ...all.evidence, ...Object.fromEntries(reasons) } };
}
