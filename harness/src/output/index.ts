import { InputError, SOLE_STREAM } from '#shared';
import { soleTable, streamTables, tableNamed } from './choose.js';
import { openDatabase } from './database.js';
import type { Destination } from './destination.js';
import { withDltConventions } from './dlt.js';
import { openDump, type RunCommand } from './dump.js';
import { openFiles } from './file-set.js';
import { findFiles } from './find-files.js';
import { isPlainFile, isUsersPath, type Location, locate } from './location.js';
import { emptyStore, type Store } from './store.js';
import { type OutputSettings, type StreamRows, type StreamSpec, streamRows } from './streams.js';
import { listNames } from './text/rows.js';

export type { OutputSettings, StreamRows, StreamSpec };

/** Where a client's rows are, and which of them are wanted. */
export interface OutputChoice {
  output: OutputSettings;
  /** With none, every table of the output is a stream. */
  streams?: StreamSpec[];
  /** The names given with `--stream`. */
  select?: string[];
}

/** What an output needs from the runner of the client. */
export interface OutputContext {
  expand(text: string): string;
  /** Where the file or folder lies that the client knows by this path. */
  pathOf?(path: string): string;
  run: RunCommand;
  /** Set for a Singer tap or an Airbyte source. */
  destination?: Destination;
}

/** What a client holds. */
export interface Output {
  /** Each named stream is in the result. Where none was named, a stream with no rows may be left out. */
  read(): Promise<Map<string, StreamRows>>;
}

/** One place to read, and the stream that is wanted from it. */
interface Part {
  location: Location;
  settings: OutputSettings;
  spec?: StreamSpec;
  /** Whether the location holds other streams too. */
  shared: boolean;
}

function locateStream(from: string | undefined, name: string): Location {
  const named = (text: string): string => text.replaceAll('{stream}', () => name);
  const location = locate(from);
  if (name === SOLE_STREAM) return location;
  if (location.type === 'dump') return { ...location, argv: location.argv.map(named) };
  const table = location.table && named(location.table);
  return location.type === 'messages' ? { ...location, table } : { ...location, table, path: named(location.path) };
}

function partsOf({ output, streams }: OutputChoice): Part[] {
  if (!streams) return [{ location: locate(output.from), settings: output, shared: true }];
  return streams.map((spec) => {
    const own = spec.output?.from;
    const from = own ?? output.from ?? (spec.name === SOLE_STREAM ? undefined : '{dir}/{stream}.jsonl');
    const location = locateStream(from, spec.name);
    const shared = own === undefined && streams.length > 1 && !from?.includes('{stream}');
    const isOneTable = location.type === 'dump' || location.table !== undefined || isPlainFile(location);
    if (shared && isOneTable && streams.filter((other) => other.output?.from === undefined).length > 1) {
      const cure = 'Put {stream} in it, or give each stream an output of its own';
      throw new InputError('bad-output', `The output "${from}" is one table, but there are several streams. ${cure}.`);
    }
    return { location, settings: { ...output, ...spec.output }, spec, shared: shared && !isOneTable };
  });
}

/** Each place that the client's rows are read from, with `{stream}` replaced. */
export const locationsOf = (choice: OutputChoice): Location[] => partsOf(choice).map(({ location }) => location);

/** Whether scenarios or trials would meet in the same output, and so must run one at a time. */
export function sharesState(output: OutputSettings, streams?: StreamSpec[]): boolean {
  return locationsOf({ output, streams }).some((at) => isUsersPath(at) || at.type === 'dump');
}

async function openStore({ location, shared }: Part, context: OutputContext): Promise<Store> {
  if (location.type === 'dump') return openDump(location.argv, context.expand, context.run);
  if (location.type === 'messages') return context.destination?.open(location.table) ?? emptyStore('Nothing has run.');
  const found = await findFiles(location, context.expand, context.pathOf);
  if (location.type === 'database') return withDltConventions(await openDatabase(found));
  return withDltConventions(await openFiles(found, { ...location, split: shared || location.table !== undefined }));
}

async function readNamed(store: Store, part: Part, spec: StreamSpec, context: OutputContext): Promise<StreamRows> {
  const { location, settings, shared } = part;
  const keys = [spec.id].flat();
  const wanted = (location.table && context.expand(location.table)) ?? (shared ? spec.name : undefined);
  const table = wanted === undefined ? (tableNamed(store, spec.name) ?? soleTable(store)) : tableNamed(store, wanted);
  if (!table) {
    const kind = settings.append ? 'append' : 'log';
    return { rows: [], keys, kind, tombstone: settings.tombstone, absent: store.whyNo(wanted) };
  }
  return streamRows(await table.read(settings.columns?.[keys[0] ?? ''] ?? keys[0]), settings, spec);
}

async function readAll(store: Store, part: Part, context: OutputContext, select?: string[]) {
  const { table } = part.location;
  const names = table === undefined || table === '{stream}' ? select : [context.expand(table)];
  const tables = names ? names.map((name) => [name, tableNamed(store, name)] as const) : [...streamTables(store)];
  const present = streamTables(store);
  if (present.size > 0 && tables.every(([, stored]) => stored === undefined)) {
    const problem = `The output has no stream "${names?.[0]}". It has: ${listNames(present.keys())}.`;
    throw new InputError('bad-output', problem);
  }
  const streams: [string, StreamRows][] = [];
  for (const [name, stored] of tables) if (stored) streams.push([name, streamRows(await stored.read(), part.settings)]);
  return streams;
}

/** A broken row among good ones keeps its code, since it is the client's failure and no wrong call. */
function asBadOutput(cause: unknown): never {
  const isOther = cause instanceof InputError && cause.code !== 'bad-row';
  throw isOther ? new InputError('bad-output', cause.message, { cause }) : cause;
}

export function openOutput(choice: OutputChoice, context: OutputContext): Output {
  const parts = partsOf(choice);
  const read = async (): Promise<Map<string, StreamRows>> => {
    const stores = new Map<string, Store>();
    const streams: [string, StreamRows][] = [];
    try {
      for (const part of parts) {
        const key = JSON.stringify([part.location, part.shared]);
        const store = stores.get(key) ?? (await openStore(part, context));
        stores.set(key, store);
        if (part.spec) streams.push([part.spec.name, await readNamed(store, part, part.spec, context)]);
        else streams.push(...(await readAll(store, part, context, choice.select)));
      }
      return new Map(streams);
    } finally {
      for (const store of stores.values()) await store.close?.();
    }
  };
  return { read: () => read().catch(asBadOutput) };
}
