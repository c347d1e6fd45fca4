// From traffic to the keys of a config.
import { listNames } from '#harness/output/text/rows.js';
import type { Exchange } from '#recordings/messages/exchange.js';
import { callsOf } from '#recordings/traffic/calls.js';
import type { Page } from '#recordings/traffic/listings.js';
import {
  getPath,
  PRESETS,
  type ProfileInput,
  plural,
  type Row,
  type StreamInput,
  stringifyJson,
  unknownsIn,
  withPath,
} from '#shared';
import { type Draft, joined, type OpenProfile, where } from './draft.js';
import { differenceIn } from './reproduce.js';
import { findStreams, type Known, type Stream } from './streams.js';
import { inferSurroundings } from './surroundings.js';
import { withTwinsJoined } from './twins.js';

const MAX_SAMPLES = 20;

export interface DraftedStream extends Omit<StreamInput, 'api'>, Draft {}

/** One listing with its `samples`, or `streams`, each with its own as `data`. */
export interface Inferred extends Draft {
  samples?: Row[];
  streams?: Record<string, DraftedStream>;
  /** What was found, for the message. */
  summary: string;
  notes: string[];
  /** The questions of its unknowns. */
  asks: string[];
  found: Stream[];
}

/** A preset is known by a path that is its vendor's alone. */
function presetHint(paths: string[]): string[] {
  const isAt = (template: string, path: string): boolean =>
    template.split('/').length > 3 && new RegExp(`^${template.replace(/\{\w+\}/g, '[^/]+')}$`).test(path);
  const [name] =
    Object.entries(PRESETS).find(
      ([it, { api }]) => !it.startsWith('odata') && paths.some((path) => isAt(api.path ?? '', path)),
    ) ?? [];
  return where([name, `This looks like ${name}. "preset: ${name}" in place of api covers more of it.`]);
}

function describeStream({ name, partitions = {}, parent }: Stream): string {
  const parts = Object.entries(partitions).map(([key, values]) => ` by ${key} (${listNames(values.map(String))})`);
  return name + (parent ? ` under ${parent.stream}` : parts.join(' and'));
}

/** Parents with children come first, and a child is kept only with its parent, so that the files can be served as they are. */
function samplesOf(stream: Stream, all: Stream[], kept: Map<string, Row[]>): Row[] {
  const { parent, samples } = stream;
  const parents = parent && new Set(kept.get(parent.stream)?.map((row) => String(getPath(row, parent.key ?? ''))));
  const own = samples.filter((row) => !parent?.field || parents?.has(String(getPath(row, parent.field))));
  const isNamed = (row: Row): boolean =>
    all.some(
      ({ parent: link, samples: children }) =>
        link?.stream === stream.name &&
        children.some((child) => String(getPath(child, link.field ?? '')) === String(getPath(row, link.key ?? ''))),
    );
  return [...own.filter(isNamed), ...own.filter((row) => !isNamed(row))].slice(0, MAX_SAMPLES);
}

/** The keys that are the same in every profile. */
function inCommon([first, ...others]: OpenProfile[]): OpenProfile {
  const isShared = ([key, value]: [string, unknown]): boolean =>
    key !== 'path' &&
    others.every((it) => stringifyJson(it[key as keyof ProfileInput] ?? null) === stringifyJson(value ?? null));
  return Object.fromEntries(Object.entries(first ?? {}).filter(isShared));
}

function repeatsIds({ family, profile }: Stream): boolean {
  const homes = new Map<string, number>();
  return family.listing.pages.some(({ rows, member }) =>
    rows.some((row) => {
      const id = String(getPath(row, profile.fields.id));
      return (homes.get(id) ?? homes.set(id, member).get(id)) !== member;
    }),
  );
}

function draftedStream(stream: Stream, common: OpenProfile, data: Row[]): DraftedStream {
  const { api, path, partitions, parent, above, profile, evidence } = stream;
  const own = Object.fromEntries(Object.entries({ ...api, path }).filter(([key]) => !(key in common)));
  const scope = (parent ? [parent.field] : Object.keys(partitions ?? {})).filter(
    (field) => field && getPath(data[0], field) !== undefined,
  );
  const id = repeatsIds(stream) && scope.length > 0 ? [...(scope as string[]), profile.fields.id] : undefined;
  const isId = parent?.key === (above as Stream | undefined)?.profile.fields.id;
  return {
    api: own,
    evidence,
    id,
    partitions,
    parent: parent && { ...parent, key: isId ? undefined : parent.key },
    data,
  };
}

function asStreams(
  found: Stream[],
  around: Draft,
): Pick<Inferred, 'api' | 'evidence' | 'streams' | 'summary' | 'notes'> {
  const common = inCommon(found.map(({ api }) => api));
  const kept = new Map<string, Row[]>();
  for (const stream of found) kept.set(stream.name, samplesOf(stream, found, kept));
  const streams = Object.fromEntries(found.map((it) => [it.name, draftedStream(it, common, kept.get(it.name) ?? [])]));
  const parents = listNames(new Set(found.flatMap(({ parent }) => parent?.stream ?? [])));
  const repeating = listNames(found.filter((it) => repeatsIds(it) && !streams[it.name]?.id).map(({ name }) => name));
  const { api, evidence } = joined({ api: common, evidence: found[0]?.evidence }, around);
  return {
    api,
    evidence,
    streams,
    summary: `${plural(found.length, 'stream')}: ${found.map(describeStream).join(', ')}`,
    notes: [
      ...where(
        [
          parents,
          `The core scenarios take it that a write to a child raises its parent's modified time, in ${parents}.`,
        ],
        [
          repeating,
          `In ${repeating} an id is in several listings. If it names different rows there, give a list of fields as id.`,
        ],
      ),
      ...found.flatMap(({ name, notes }) => notes.map((note) => `${name}: ${note}`)),
    ],
  };
}

function asOneListing(stream: Stream, around: Draft): Omit<Inferred, 'asks' | 'found'> {
  const { family, profile, samples } = stream;
  const paging = profile.paging.style === 'none' ? 'no' : profile.paging.style;
  const summary = `${plural(family.listing.pages.length, 'page')} of ${profile.method} ${profile.path} (${paging} paging)`;
  return { ...joined(stream, around), samples: samples.slice(0, MAX_SAMPLES), summary };
}

/** Describes the API that these exchanges were made with, and tries the description on them. They must be redacted already. */
export function inferProfile(exchanges: Exchange[], origin: string, known: Known = {}): Inferred {
  const { streams: found, leftOut } = findStreams(callsOf(exchanges), origin, known);
  const answered = new Set(found.flatMap(({ calls }) => calls.map(({ index }) => index)));
  const pages = found.flatMap(({ family }) => family.listing.pages) as [Page, ...Page[]];
  const surroundings = inferSurroundings(
    exchanges.filter((_, index) => !answered.has(index)),
    pages,
  );
  for (const { api } of surroundings.data.length > 0 ? found : []) {
    const response = api.response as ProfileInput['response'];
    const extra = surroundings.data.reduce((row, [path, value]) => withPath(row, path, value), response?.extra ?? {});
    api.response = { ...response, extra };
  }
  const differs = found.map((stream) => differenceIn(stream, exchanges)).find(Boolean) ?? surroundings.differs;
  const around = joined({ api: { basePath: known.basePath, clock: 'wall' } }, surroundings, {
    api: { drafted: true, differs },
  });
  const streams = withTwinsJoined(found);
  const [first] = streams as [Stream];
  const shape = streams.length === 1 && !first.partitions ? asOneListing(first, around) : asStreams(streams, around);
  return {
    ...shape,
    found: streams,
    notes: [...shape.notes, ...leftOut, ...presetHint(found.map(({ path }) => path))],
    asks: [...new Set(streams.flatMap(({ api }) => unknownsIn(api).map(({ ask }) => ask)))],
  };
}
