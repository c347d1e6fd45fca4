import { type Declared, getPath, isRow, type Json, objectIn, type Row } from '#shared';
import { CursorDedup } from './cursor-dedup.js';
import { Destination, type StoredRecord, type StoredStream } from './destination.js';
import { brokenRow, show } from './text/rows.js';

const STDOUT = "The source's stdout";

const textOf = (value: Json | undefined): string | undefined => (typeof value === 'string' && value) || undefined;
export const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

const joined = (path: Json): string =>
  [path]
    .flat()
    .map((key) => String(key).replaceAll('.', '\\.'))
    .join('.');

/** The messages on a source's stdout, each with its line. The platform takes any other line for a log. */
export function airbyteMessages(bytes: Buffer): { message: Row; line: number }[] {
  return bytes
    .toString()
    .split('\n')
    .flatMap((text, index) => {
      const message = objectIn(text);
      return message ? [{ message, line: index + 1 }] : [];
    });
}

/** What went wrong, where the message says so. A source logs to stdout, so its stderr seldom does. */
export function errorIn(message: Row): string[] {
  const isError = ['ERROR', 'FATAL'].includes(String(getPath(message, 'log.level')));
  const paths = isError ? ['log.message'] : ['trace.error.message', 'trace.error.internal_message'];
  return paths.flatMap((path) => textOf(getPath(message, path)) ?? []);
}

export const configIn = (message: Row): Json | undefined => getPath(message, 'control.connectorConfig.config');

export class AirbyteDestination extends Destination {
  readonly #overwritten = new Set<StoredStream>();
  readonly #deduped = new Map<StoredStream, CursorDedup>();
  /** The fields of each stream whose schema lists any. */
  readonly #columns = new Map<StoredStream, Set<string>>();
  /** The last state of each stream, or the one state of them all. */
  readonly #states = new Map<StoredStream | 'all', Row>();

  /** `catalog` is the configured one. */
  constructor(catalog: Json | undefined) {
    super('airbyte', STDOUT, '_ab_cdc_deleted_at');
    for (const entry of listOf(getPath(catalog, 'streams'))) {
      const stream = this.#described(getPath(entry, 'stream'));
      const keys = getPath(entry, 'primary_key') ?? getPath(entry, 'stream.source_defined_primary_key');
      stream.keys = listOf(keys).map(joined);
      const mode = String(getPath(entry, 'destination_sync_mode'));
      const cursor = joined(getPath(entry, 'cursor_field') ?? getPath(entry, 'stream.default_cursor_field') ?? []);
      const properties = getPath(entry, 'stream.json_schema.properties');
      if (isRow(properties) && Object.keys(properties).length > 0)
        this.#columns.set(stream, new Set(Object.keys(properties)));
      if (mode.startsWith('overwrite')) this.#overwritten.add(stream);
      if (mode === 'append_dedup' && cursor && stream.keys.length > 0) {
        this.#deduped.set(stream, new CursorDedup(stream.keys, cursor));
      }
    }
  }

  /** A destination makes a column of each field that the schema declares, and drops the others with no sign. */
  protected override declared(stream: StoredStream): Declared {
    const columns = this.#columns.get(stream);
    const { cursor, outranked = [] } = this.#deduped.get(stream) ?? {};
    const sent = columns ? new Set(stream.records.flatMap(({ row }) => Object.keys(row))) : [];
    const undeclared = [...sent].filter((field) => !columns?.has(field) && !field.startsWith('_ab_'));
    return { cursor, outranked: [...outranked], undeclared };
  }

  protected async receive(bytes: Buffer, start: string, succeeded: boolean): Promise<void> {
    const refreshed = new Map([...this.#overwritten].map((stream): [StoredStream, StoredRecord[]] => [stream, []]));
    const errors = new Set<string>();
    this.config = undefined;
    for (const { message, line } of airbyteMessages(bytes)) {
      const place = (): string => `${start}, line ${line}`;
      if (message.type === 'RECORD') {
        const [name, row] = [textOf(getPath(message, 'record.stream')), getPath(message, 'record.data')];
        if (!name || !isRow(row)) {
          throw brokenRow(STDOUT, place(), `expected a RECORD with a "stream" and "data", but got ${show(message)}`);
        }
        const stream = this.stream(name, textOf(getPath(message, 'record.namespace')) ?? this.#namespaceOf(name));
        if (this.#deduped.get(stream)?.admits(row) === false) continue;
        (refreshed.get(stream) ?? stream.records).push({ row, place });
      } else if (message.type === 'STATE' && isRow(message.state)) {
        this.#keepState(message.state);
      } else if (message.type === 'CONTROL') {
        this.config = configIn(message) ?? this.config;
      } else {
        for (const error of errorIn(message)) errors.add(error);
      }
    }
    this.errors = [...errors];
    // A full refresh takes the place of the old rows only once the whole sync has succeeded.
    if (succeeded) for (const [stream, records] of refreshed) stream.records = records;
  }

  #described(descriptor: Json | undefined): StoredStream {
    const name = String(getPath(descriptor, 'name'));
    return this.stream(name, textOf(getPath(descriptor, 'namespace')));
  }

  #namespaceOf(name: string): string | undefined {
    const named = [...this.streams.values()].filter((stream) => stream.name === name);
    return named.length === 1 ? named[0]?.schema : undefined;
  }

  /** A failed full refresh is thrown away, so the next starts from the top and gets no state. */
  #keepState(state: Row): void {
    const streamOf = (entry: Json | undefined): StoredStream => this.#described(getPath(entry, 'stream_descriptor'));
    const resumes = (entry: Json | undefined): boolean => !this.#overwritten.has(streamOf(entry));
    if (isRow(state.global)) {
      const global = { ...state.global, stream_states: listOf(state.global.stream_states).filter(resumes) };
      this.#states.clear();
      this.#states.set('all', { type: 'GLOBAL', global });
    } else if (isRow(state.stream)) {
      if (!resumes(state.stream)) return;
      this.#states.set(streamOf(state.stream), { type: 'STREAM', stream: state.stream });
    } else {
      // A source that still sends the legacy form expects it back bare.
      if (this.#overwritten.size < this.streams.size) this.state = state.data;
      return;
    }
    this.state = [...this.#states.values()];
  }
}
