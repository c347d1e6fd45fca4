// One stream of a manifest, as the listing that it believes the API to have.
import { clip, DAY, type Json, parseTime, type Row, settled, withPath } from '#shared';
import { listOf, partsOf, rowOf, textsOf } from './components.js';
import { ASK, boundNamed, type Cursor, cursorOf, filterOf, orderOf, PROBES } from './cursor.js';
import { dryRun } from './dry-run.js';
import { sampleTime } from './history.js';
import { dotted, readsOf, type Scope, textOf } from './jinja.js';
import { type Key, keyOf } from './key.js';
import { LeftOut } from './left-out.js';
import { type Login, loginOf } from './login.js';
import { candidatesOf, type Paginator, paginatorOf } from './paging.js';
import { type Injected, type ManifestRequest, paramOf, requestOf } from './request.js';
import { Records } from './rows.js';
import { holdsMark, type Slices, selectorsIn } from './slices.js';

export interface Listing {
  api: Row;
  host: string;
  login: Login;
  records: Records;
  key: Key;
  /** The fields whose values are not simply made up from the schema. */
  values: Map<string, (n: number) => Json>;
  /** The parameters that every request has, with the same value. */
  constants: Map<string, string>;
  /** The parameter that holds each value of a partition, where the path does not. */
  byParam: Map<string, string>;
}

const SOME_TOKEN = 7_654_321;

export function refuseUnreadable(stream: Row): void {
  const own = [...partsOf(stream, ['stream'])];
  const custom = own.find(({ class_name }) => class_name);
  if (custom) throw new LeftOut('custom-python', String(custom.class_name).replace(/.*\./, ''));
  const { type, decoder } = rowOf(stream.retriever);
  if (type !== 'SimpleRetriever') throw new LeftOut('retriever', String(type ?? stream.type));
  const { type: format = 'JsonDecoder' } = rowOf(decoder);
  if (format !== 'JsonDecoder') throw new LeftOut('not-json', String(format));
  if (textsOf(stream, ['stream']).some((text) => /\{[{%].*\bstream_state\b/s.test(text))) {
    throw new LeftOut('template', 'the CDK no longer has stream_state');
  }
}

/** A filter on the cursor alone is the connector's own way to skip old rows, and so is under test. */
function refuseContentFilter(selector: Row, records: Records, cursor: Cursor | undefined): void {
  const filter = rowOf(selector.record_filter);
  const read = readsOf(filter.condition, 'record', filter).map((path) => records.sourceOf(dotted(path)));
  if (filter.condition && (read.length === 0 || read.some((field) => field !== cursor?.field)))
    throw new LeftOut('record-filter');
}

function envelopeOf(selector: Row, scope: Scope): Row {
  const extractor = rowOf(selector.extractor);
  const path = listOf(extractor.field_path).map((key) => textOf(key, extractor, scope));
  const star = path.includes('*') ? path.indexOf('*') : path.length;
  const [above, below] = [path.slice(0, star), path.slice(star + 1)];
  if (
    extractor.type !== 'DpathExtractor' ||
    extractor.record_expander ||
    below.includes('*') ||
    // The CDK takes a bare list apart before it follows the path.
    path[0] === '*' ||
    path.some((key) => /^\d*$|.\*|\*./.test(key))
  ) {
    throw new LeftOut('records', path.join('/') || String(extractor.type));
  }
  return {
    ...(above.length > 0 && { records: dotted(above) }),
    ...(below.length > 0 && { item: withPath({}, dotted(below), '{row}') }),
  };
}

function requestsOf(stream: Row, slices: Slices, cursor: Cursor | undefined, paginator: Paginator, scope: Scope) {
  const requester = rowOf(rowOf(stream.retriever).requester);
  const sync = rowOf(stream.incremental_sync);
  const { tokenOption, sizeOption, size } = paginator;
  return (token?: Json, times = PROBES): ManifestRequest => {
    const interval = cursor?.slice(times) ?? {};
    const [start, end] = Object.values(interval);
    const injected: Injected[] = [
      ...slices.injected,
      [sync.start_time_option, start],
      [sync.end_time_option, end],
      [sizeOption, size],
      [tokenOption, token],
    ];
    const variables = {
      stream_slice: { ...slices.slice, ...interval },
      next_page_token: token === undefined ? null : { next_page_token: token },
    };
    const nextPath = token !== undefined && rowOf(tokenOption).type === 'RequestPath' ? String(token) : undefined;
    return requestOf(requester, { ...scope, ...variables }, injected, nextPath);
  };
}

/** The filters are the parameters that change when a bound of the interval does. */
function filtersOf(requestAt: ReturnType<typeof requestsOf>, cursor: Cursor | undefined): Row[] {
  const first = requestAt();
  return (['start', 'end'] as const).flatMap((bound) => {
    const moved = requestAt(undefined, { ...PROBES, [bound]: PROBES[bound] + 400 * DAY });
    if (moved.url.pathname !== first.url.pathname) throw new LeftOut('cursor', 'its path holds a time');
    const params = [...first.params].filter(([name, text]) => moved.params.get(name) !== text);
    return cursor ? params.map(([name, text]) => filterOf(name, text, bound, cursor)) : [];
  });
}

/** A start that follows the clock, and not the cursor, leaves older rows out for good. `later` is made on another day. */
function refuseMovingStart(first: ManifestRequest, later: ManifestRequest, now: number): void {
  for (const [name, text] of first.params) {
    if (boundNamed(name) !== 'start' || later.params.get(name) === text) continue;
    const time = parseTime(text, /^\d{13}$/.test(text) ? 'epoch-ms' : /^\d+$/.test(text) ? 'epoch-s' : 'iso');
    if ((time ?? now) > sampleTime(0, now)) throw new LeftOut('recent-only', `${name} follows the clock`);
  }
}

function timeKeysOf(stream: Row, sent: Map<string, string>, cursor: Cursor | undefined, key: Key, filters: Row[]): Row {
  if (!cursor) return { fields: { id: key.id } };
  const isModified = cursor.isModified && !key.holdsCursor;
  const times = {
    fields: { id: key.id, [isModified ? 'modified' : 'created']: cursor.field },
    time: cursor.time,
    clock: 'wall',
  };
  // A connector that reads every row each time depends on nothing that is unknown.
  if (filters.length === 0 && !cursor.skipsOldRows)
    return { ...times, order: { by: 'id' }, ...(key.holdsCursor && { appendOnly: true }) };
  return {
    ...times,
    order: orderOf(stream, sent, { ...cursor, isModified }),
    ...(!isModified && { appendOnly: key.holdsCursor || { unknown: [true, false], ask: ASK.changes } }),
  };
}

export function listingOf(stream: Row, slices: Slices, scope: Scope): Listing {
  const retriever = rowOf(stream.retriever);
  const selector = rowOf(retriever.record_selector);
  const records = new Records(stream, scope);
  const cursor = cursorOf(stream, records, scope);
  refuseContentFilter(selector, records, cursor);
  const key = keyOf(stream, records, cursor);
  const envelope = envelopeOf(selector, scope);
  const login = loginOf(rowOf(retriever.requester), scope);
  const paginator = paginatorOf(retriever, scope);
  const requestAt = requestsOf(stream, slices, cursor, paginator, scope);
  const first = requestAt();
  if (!['GET', 'POST'].includes(first.method)) throw new LeftOut('address', first.method);
  const { path, byParam } = selectorsIn(first);
  const filters = filtersOf(requestAt, cursor);
  const nextYear = { ...scope, now: scope.now + 400 * DAY };
  refuseMovingStart(first, requestsOf(stream, slices, cursor, paginator, nextYear)(), scope.now);

  const later = requestAt(SOME_TOKEN).params;
  const tokenParam =
    paramOf(paginator.tokenOption, scope) ??
    [...later].find(([, text]) => Math.abs(Number(text) - SOME_TOKEN) <= 1)?.[0];
  const candidates = candidatesOf(paginator, scope, String(envelope.records ?? ''), first.params, tokenParam);
  const meant = [tokenParam, candidates[0]?.limit?.param, ...filters.map(({ param }) => param), ...byParam.values()];
  const others = [...first.params].filter(([name]) => !meant.includes(name) && !name.startsWith('header:'));
  const ignore = [...new Set([...first.params.keys(), ...later.keys(), ...login.params])].filter(
    (name) => name !== '' && !meant.includes(name) && !name.startsWith('header:'),
  );
  // Where only the first request has the filters, the cursor must hold them.
  const sticky =
    paginator.strategy.type === 'CursorPagination' && filters.some(({ param }) => !later.has(String(param)));
  const values = new Map([...key.valuesOf, ...(cursor ? [[cursor.field, cursor.valueFor] as const] : [])]);

  const profiles = candidates.map(
    ({ paging, limit, response }): Row => ({
      path,
      ...(first.method === 'POST' && { method: 'POST' }),
      ...(first.form && { body: 'form' }),
      paging: { ...paging, ...(sticky && { sticky }) },
      ...(limit && { limit }),
      response: { ...envelope, ...response },
      ...timeKeysOf(stream, first.params, cursor, key, filters),
      filters,
      ignore,
    }),
  );
  const samples = records.samples(values);
  const problemOf = (api: Row): string | undefined =>
    dryRun({ ...settled<Row>(api), ignore: [...ignore, ...byParam.values()] }, samples, {
      paginator,
      scope,
      requestAt,
    });
  const api = profiles.find((it) => problemOf(it) === undefined);
  if (!api) throw new LeftOut('paging', clip(problemOf(profiles[0] ?? {}) ?? '', 120));
  const constants = new Map(others.filter(([, text]) => !holdsMark(text)));
  return { api, host: first.url.host, login, records, key, values, constants, byParam };
}
