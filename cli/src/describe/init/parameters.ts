// What each remaining parameter changes, and which rows are hidden without it.
import { wordsOf } from '#recordings/messages/place.js';
import { pathsOf } from '#recordings/traffic/values.js';
import { getPath, isTombstone, type Profile, type Row } from '#shared';
import { type Draft, joined, type Question } from './draft.js';
import { answerTo, type Pass, passesWith, type Seen } from './seen.js';

/** Leaving one of these out would only be a failed login. */
const CREDENTIAL = /\b(token|key|apikey|secret|password|auth|signature|sig|nonce|session|client id)\b/;
const OF_DELETES = /delet|trash|archiv/i;
const MOST_ASKED = 6;

const textAt = (row: Row, field: string): string => String(getPath(row, field));
const rowsOf = (passes: Pass[]): Row[] => passes.flatMap(({ rows }) => rows);

/** How a parameter decides whether deleted rows are listed, where it does. */
function showingDeletes(name: string, seen: Seen, profile: Profile): Draft | undefined {
  const passes = passesWith(seen, 'without', 'bound');
  const isGone = (row: Row): boolean => isTombstone(row, profile);
  const asking = passes.filter(
    ({ params, rows }) => params.has(name) && (rows.some(isGone) || OF_DELETES.test(`${name} ${params.get(name)}`)),
  );
  const value = asking[0]?.params.get(name);
  const others = passes.filter(({ params }) => params.get(name) !== value);
  if (!profile.fields.deleted || value === undefined || value === 'false' || rowsOf(others).some(isGone))
    return undefined;
  const isNamed = OF_DELETES.test(`${name} ${value}`);
  if (!isNamed && !answerTo(seen, { topic: 'without', changes: { [name]: undefined } })?.pass) return undefined;
  if (!isNamed && !seen.base.pages[0].rows.some(isGone)) return undefined;
  const requirement = `${name}=${value}`;
  if (!rowsOf(asking).every(isGone) || (others.length === 0 && rowsOf(asking).length < 2)) {
    return { api: { deletes: { shown: [requirement] } }, evidence: { deletes: `deleted rows came only with ${name}` } };
  }
  return {
    api: {
      deletes: { shown: false },
      also: [{ required: [requirement], deletes: { shown: 'only' } }],
      send: Object.fromEntries(
        others.flatMap(({ params }) => (params.has(name) ? [[name, String(params.get(name))]] : [])),
      ),
    },
    evidence: { also: `${requirement} listed deleted rows alone, and they came nowhere else` },
  };
}

/** A field that has the parameter's value in every row that came with it, and another in some row that did not. */
function narrowing(name: string, passes: Pass[]): Draft | undefined {
  const sending = passes.filter(({ params, rows }) => params.has(name) && rows.length > 0);
  const values = new Set(sending.map(({ params }) => params.get(name)));
  const field = pathsOf(sending[0]?.rows[0]).find(
    (it) =>
      rowsOf(passes).every((row) => getPath(row, it) !== undefined) &&
      sending.every(({ params, rows }) => rows.every((row) => textAt(row, it) === params.get(name))) &&
      (values.size > 1 || rowsOf(passes).some((row) => !values.has(textAt(row, it)))),
  );
  return field ? { api: { filters: [{ param: name, field, op: 'eq' }] } } : undefined;
}

/** A field that has one value in all the rows that come by default, and others where the parameter is sent. */
function widening(name: string, any: string, usual: Row[], all: Row[]): Draft | undefined {
  const [first] = usual;
  const fields = pathsOf(first).filter((field) => {
    const value = textAt(first as Row, field);
    return (
      value.length < 30 &&
      usual.every((row) => textAt(row, field) === value) &&
      all.some((row) => textAt(row, field) !== value)
    );
  });
  const field = fields.find((it) => it === name) ?? fields.find((it) => wordsOf(name).includes(wordsOf(it)));
  return field && first
    ? { api: { filters: [{ param: name, field, op: 'eq', default: textAt(first, field), any }] } }
    : undefined;
}

/** The one value of a word, such as AND, that is sent only beside a filter. Ignored, it would look like a bookmark. */
function companionOfFilter(name: string, { passes }: Seen, { filters }: Profile): string | undefined {
  const [value = '', ...others] = new Set(passes.flatMap(({ params }) => params.get(name) ?? []));
  const isBeside = ({ param }: { param: string }): boolean =>
    passes.every(({ params }) => params.has(name) === params.has(param));
  const isLeftOut = passes.some(({ params }) => !params.has(name));
  return others.length === 0 && /^[a-z]+$/i.test(value) && isLeftOut && filters.some(isBeside) ? value : undefined;
}

function inferParameter(name: string, seen: Seen, profile: Profile): Draft & { why?: string } {
  const { base } = seen;
  const value = base.params.get(name);
  const question: Question = { topic: 'without', changes: { [name]: undefined } };
  const questions =
    value !== undefined && !CREDENTIAL.test(wordsOf(name)) && !name.startsWith('header:') ? [question] : [];
  const answer = answerTo(seen, question);
  const [usual, own] = [answer?.pass?.rows, base.pages[0].rows];
  const ids = (rows: Row[]): string => String(rows.map((row) => textAt(row, profile.fields.id)));
  const differs = usual && ids(usual) !== ids(own);
  const deletes = showingDeletes(name, seen, profile);
  if (deletes) return { ...deletes, questions };
  const filter = (differs && widening(name, value ?? '', usual, own)) || narrowing(name, passesWith(seen, 'without'));
  if (filter) return { ...filter, questions, why: `other rows came ${answer ? 'without it' : 'with another value'}` };
  // Served as required, a client that stops sending it gets no pass on the strength of rows that it would not get.
  const isKept = seen.passes.every(({ pages }) => pages.every(({ params }) => params.get(name) === value));
  if (differs && isKept && /^[\w,.*-]{1,100}$/.test(value ?? '') && !/redacted/i.test(value ?? '')) {
    return {
      api: { required: [`${name}=${value}`] },
      evidence: { required: 'other rows came without it, by a rule that is not known' },
    };
  }
  const fixed = companionOfFilter(name, seen, profile);
  if (fixed !== undefined)
    return { api: { send: { [name]: fixed } }, evidence: { send: 'it came only with a filter' } };
  const evidence = answer ? 'without it the first page had the same rows, or was refused' : undefined;
  return { api: { ignore: [name] }, evidence: evidence ? { ignore: evidence } : {}, questions };
}

/** A state that all rows share may be a filter that the API applies unasked. */
function inferHidden(seen: Seen, names: string[]): Draft & { why?: string } {
  const { rows } = seen.base;
  const field = ['state', 'status'].find(
    (it) => !names.includes(it) && typeof rows[0]?.[it] === 'string' && rows.every((row) => row[it] === rows[0]?.[it]),
  );
  if (field === undefined || rows.length < 2) return { api: {} };
  const question: Question = { topic: 'hidden', changes: { [field]: 'all' } };
  const found = widening(field, 'all', rows, answerTo(seen, question)?.pass?.rows ?? []);
  if (!found) return { api: {}, questions: [question] };
  const note = `The API hides some rows unless ${field}=all is sent, which the client does not send. It will miss a row that leaves the default, as left-default-filter shows.`;
  return { ...found, why: `more rows came with ${field}=all`, notes: [note] };
}

/** `taken` is the parameters whose meaning is known. */
export function inferParameters(seen: Seen, profile: Profile, taken: string[]): Draft {
  const sent = new Set(seen.passes.flatMap(({ pages }) => pages.flatMap(({ params }) => [...params.keys()])));
  const parts = [...sent].filter((name) => !taken.includes(name)).map((name) => inferParameter(name, seen, profile));
  const asked = parts.flatMap(({ questions = [] }) => questions).slice(0, MOST_ASKED);
  const hidden = inferHidden(seen, [...sent]);
  const reasons = [...parts, hidden]
    .flatMap(({ why }) => why ?? [])
    .map((why, at) => [`filters.${profile.filters.length + at}`, why]);
  const all = joined(...parts, hidden);
  return {
    ...all,
    evidence: { ...all.evidence, ...Object.fromEntries(reasons) },
    questions: [...asked, ...(hidden.questions ?? [])],
  };
}

/** Deleted rows that come only in answers to a time filter, as in an API that gives them to a later run alone. */
export function inferLateDeletes(seen: Seen, profile: Profile): Draft {
  const passes = passesWith(seen, 'bound').filter(({ rows }) => rows.some((row) => isTombstone(row, profile)));
  const showsAll = (param: string): boolean =>
    passes.length > 0 && passes.every(({ params }) => params.has(param)) && !seen.base.params.has(param);
  const param = profile.filters.map((it) => it.param).find(showsAll);
  const isSync = profile.sync && showsAll(profile.sync.param);
  if (!param && !isSync) return { api: {} };
  return {
    api: { deletes: { shown: param ? [param] : false } },
    evidence: { deletes: `deleted rows came only with ${param ?? profile.sync?.param}` },
  };
}
