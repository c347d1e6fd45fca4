import { InputError } from '../errors.js';
import { isRow, type Row } from '../json.js';
import type { Id } from '../order.js';
import { type Api, type ApiChoice, PRESETS, resolveApi } from '../presets/index.js';
import { type Profile, settled } from '../profile/index.js';
import { validate } from '../validate.js';
import { type StreamInput, streamSchema, streamsOf } from './schema.js';
import { type ParentLink, placeholdersIn, type Selector, SOLE_STREAM, type StreamSpec } from './stream.js';

const MAX_PARTITIONS = 1000;

export interface StreamsChoice extends ApiChoice {
  /** Several listings of one API, by name. `api` is then what they have in common. */
  streams?: Record<string, StreamInput> | string[];
}

/** `place` is the path of the key to blame. */
function refuse(place: string, problem: string): never {
  throw new InputError('invalid', `${place}: ${problem}.`);
}

/** Changes go one level deep, as those to a preset do. A null takes a key away. */
function layered(...layers: (object | undefined)[]): ApiChoice['api'] {
  const unset = (row: Row): object =>
    Object.fromEntries(Object.entries(row).map(([key, it]) => [key, it ?? undefined]));
  const merged: Record<string, unknown> = {};
  for (const [key, value] of layers.flatMap((layer) => Object.entries(settled<object>(layer ?? {})))) {
    const old = merged[key];
    merged[key] = isRow(value) ? { ...(isRow(old) && old), ...unset(value) } : (value ?? undefined);
  }
  return merged;
}

function combinations(partitions: StreamInput['partitions'], at: string): Record<string, Id>[] {
  let all: Record<string, Id>[] = [];
  for (const [name, values] of Object.entries(partitions ?? {})) {
    if (name === 'parent') refuse(`${at}.partitions`, '"parent" is the placeholder for a parent. Choose another name');
    if (new Set(values.map(String)).size < values.length) refuse(`${at}.partitions.${name}`, 'a value is there twice');
    all = (all.length > 0 ? all : [{}]).flatMap((above) => values.map((value) => ({ ...above, [name]: value })));
    if (all.length > MAX_PARTITIONS) refuse(`${at}.partitions`, `a stream has at most ${MAX_PARTITIONS} of them`);
  }
  return all;
}

/** The names that the streams above a child give values to. */
function namesAbove({ partitions, parent }: StreamSpec): string[] {
  return parent ? [...namesAbove(parent.stream), parent.stream.name] : Object.keys(partitions[0] ?? {});
}

function selectorsOf(input: StreamInput, path: string, link: ParentLink | undefined, at: string): Selector[] {
  const inPath = placeholdersIn(path);
  if (!link) {
    if (inPath.includes('parent')) refuse(`${at}.parent`, 'the path has {parent}, so say which stream that is');
    return Object.keys(input.partitions ?? {}).map((name) =>
      inPath.includes(name) ? { name } : { name, param: name },
    );
  }
  const above = namesAbove(link.stream).filter((name) => inPath.includes(name));
  // Where a parent's id is unique only within its listing, a request has to name that listing too.
  const { idFields, parent: grandparent, profile } = link.stream;
  const needed = idFields.map((field) => (field === grandparent?.field ? grandparent.stream.name : field));
  const lacking = needed.find((name) => namesAbove(link.stream).includes(name) && !above.includes(name));
  if (lacking && link.key === profile.fields.id) {
    refuse(`${at}.api.path`, `ids of ${link.stream.name} repeat, so the path needs {${lacking}} as well as {parent}`);
  }
  const param = inPath.includes('parent') ? undefined : (input.parent?.param ?? link.field);
  if (!param && !inPath.includes('parent'))
    refuse(`${at}.api.path`, 'a child needs {parent} in its path, or parent.param');
  return [...above.map((name) => ({ name })), { name: 'parent', param }];
}

function resolveStream(
  choice: ApiChoice,
  name: string,
  input: StreamInput,
  link: ParentLink | undefined,
  at: string,
): StreamSpec {
  if (link && input.partitions)
    refuse(`${at}.partitions`, 'a child is in the partition of its parent, and has none of its own');
  const partitions = combinations(input.partitions, at);
  const listed = input.id === undefined ? undefined : [input.id].flat();
  const given = [...Object.keys(partitions[0] ?? {}), ...(link ? [link.field, ...namesAbove(link.stream)] : [])];
  const own = listed && listed.length > 1 ? listed.filter((field) => !given.includes(field)) : listed;
  if (own?.length === 0) refuse(`${at}.id`, 'one of the fields must tell the rows of one listing apart');
  const id = own?.find((field) => field === 'id') ?? own?.at(-1) ?? choice.id;

  // A change feed belongs to one listing, so a stream has one only where it says so itself.
  const api = layered({ ...choice.api, changes: undefined }, input.api);
  const resolve = (more?: object): Api => resolveApi({ ...choice, api: { ...api, ...more }, id }, `${at}.api`);
  const { path, filters } = resolve().profile;
  const selectors = selectorsOf(input, path, link, at);
  // A dialect reads such a parameter as a filter, wherever the API carries its filters.
  const added = selectors
    .filter(({ param }) => param && !filters.some((filter) => filter.param === param))
    .map(({ name, param }) => ({ param, field: name === 'parent' ? (link?.field ?? param) : name, op: 'eq' }));
  const resolved = resolve(added.length > 0 ? { filters: [...filters, ...added] } : undefined);
  const idFields = listed ?? [resolved.profile.fields.id];
  return { ...resolved, name, data: input.data, rows: input.rows, idFields, partitions, parent: link, selectors };
}

const routeOf = ({ method, path, graphql, required }: Profile): string =>
  JSON.stringify([method, path.replace(/\{.*?\}/g, '{}'), graphql?.connection, required]);

/** A further listing that several streams inherit, such as a feed of events, would answer for one of them alone. */
function dropSharedListings(specs: StreamSpec[]): void {
  const routes = specs.flatMap(({ profile }) => [...new Set([profile, ...profile.also].map(routeOf))]);
  const isOwn = (listing: Profile): boolean => routes.filter((route) => route === routeOf(listing)).length === 1;
  for (const { profile } of specs) profile.also = profile.also.filter(isOwn);
}

/** Requests could never reach the second of two streams that are asked for in the same way. */
function refuseTwins(specs: StreamSpec[], origin: string): void {
  const seen = new Map<string, string>();
  for (const { name, profile } of specs) {
    const { path } = profile;
    const route = routeOf(profile);
    const twin = seen.get(route);
    const advice = 'Give each its own path, or tell them apart with api.required';
    if (twin) refuse(`${origin}.${name}.api.path`, `${twin} is at ${path} too. ${advice}`);
    seen.set(route, name);
  }
}

function soleStream(choice: ApiChoice): StreamSpec {
  const api = resolveApi(choice);
  const idFields = [api.profile.fields.id];
  const unsplit = { partitions: [], parent: undefined, selectors: [] };
  return { ...api, ...unsplit, name: SOLE_STREAM, data: undefined, rows: undefined, idFields };
}

/** The streams of a choice, each after its parent. With no `streams` it has one. `origin` is for messages. */
export function resolveStreams({ streams: named, ...choice }: StreamsChoice, origin = 'streams'): StreamSpec[] {
  const streams = named ?? (choice.preset && PRESETS[choice.preset]?.defaultStreams);
  if (streams === undefined) return [soleStream(choice)];
  const inputs = new Map(Object.entries(validate(streamsOf(streamSchema), streams, origin)));
  const offered = new Map(Object.entries((choice.preset && PRESETS[choice.preset]?.streams) ?? {}));
  const specs = new Map<string, StreamSpec>();
  const resolve = (name: string, below: string[]): StreamSpec => {
    const known = specs.get(name);
    if (known) return known;
    const at = `${origin}.${name}`;
    const written = inputs.get(name) ?? {};
    const { samples, ...usual } = offered.get(name) ?? {};
    const input = { ...usual, ...written, api: layered(usual.api, written.api) };
    const above = input.parent?.stream;
    if (above !== undefined && (!inputs.has(above) || above === name || below.includes(above))) {
      const problem = inputs.has(above)
        ? 'a stream cannot descend from itself'
        : `there is no stream "${above}". The streams are: ${[...inputs.keys()].join(', ')}`;
      refuse(`${at}.parent.stream`, problem);
    }
    if (offered.size > 0 && !offered.has(name) && !written.api) {
      const names = [...offered.keys()].join(', ');
      refuse(at, `give its api.path, or name one of the preset's streams: ${names}`);
    }
    const stream = above === undefined ? undefined : resolve(above, [...below, name]);
    const { key, field, nestedAt } = input.parent ?? {};
    const link = stream && { stream, key: key ?? stream.profile.fields.id, field, nestedAt };
    const spec = resolveStream(choice, name, input, link, at);
    specs.set(name, samples ? { ...spec, samples } : spec);
    return specs.get(name) as StreamSpec;
  };
  for (const name of inputs.keys()) resolve(name, []);
  refuseTwins([...specs.values()], origin);
  dropSharedListings([...specs.values()]);
  return [...specs.values()];
}
