import { type Declared, formatCount, InputError, type Json, objectIn, type Row } from '#shared';
import { Capture } from './capture.js';
import type { Protocol } from './location.js';
import type { Store, StoredTable } from './store.js';
import { listNames } from './text/rows.js';

export interface StoredRecord {
  row: Row;
  place(): string;
  /** Singer's version of the table. */
  version?: number;
}

export interface StoredStream {
  name: string;
  schema?: string;
  keys: string[];
  records: StoredRecord[];
  isSchemaless?: boolean;
}

export interface Ending {
  killed: boolean;
  succeeded: boolean;
}

/** However little it was sent, a connector may print so many lines. Beyond them, one for each few bytes. */
const FREE_LINES = 100_000;
const BYTES_A_LINE = 4;

const STATE_LINE = /^[^\n]*"type": ?"STATE"[^\n]*\n/gim;

function withoutTornEnd(bytes: Buffer): Buffer {
  const end = bytes.lastIndexOf('\n') + 1;
  return objectIn(bytes.subarray(end).toString()) ? bytes : bytes.subarray(0, end);
}

/** Stands where a Singer target or an Airbyte destination would: it stores what a connector prints. */
export abstract class Destination {
  /** What the next attempt is to be given. It never runs ahead of the records that are stored. */
  state: Json | undefined;
  /** The errors that the last attempt reported in its messages. */
  errors: string[] = [];
  /** The config that the last attempt asked to have saved, as after it had rotated a token. */
  config: Json | undefined;
  /** Hears of each state that the connector prints. Where it says true, nothing after that state is stored. */
  onState: ((line: string) => boolean) | undefined;
  protected readonly streams = new Map<string, StoredStream>();
  readonly #capture: Capture;
  #attempts = 0;
  #isCut = false;
  #lines = 0;
  #problem: unknown;

  constructor(
    private readonly protocol: Protocol,
    private readonly origin: string,
    /** The column in which the protocol marks a deleted row. */
    private readonly tombstone: string,
  ) {
    this.#capture = new Capture(origin);
  }

  /** Stores one attempt's messages. `start` is what a message calls that attempt. */
  protected abstract receive(bytes: Buffer, start: string, succeeded: boolean): Promise<void>;

  /** What the connector has told of a stream, and what came of that. */
  protected declared({ isSchemaless }: StoredStream): Declared {
    return { isSchemaless };
  }

  /** Why the connector must be stopped, as one that prints without end. `sentBytes` is all that its API has sent it. */
  excess(sentBytes: number): InputError | undefined {
    const allowed = FREE_LINES + Math.ceil(sentBytes / BYTES_A_LINE);
    if (this.#lines <= allowed) return this.#capture.excess;
    const rule = `${formatCount(FREE_LINES)}, and one for each ${BYTES_A_LINE} bytes that the API has sent`;
    const problem = `${this.origin} is over the limit of ${formatCount(allowed)} lines: ${rule}.`;
    return new InputError('too-large', `${problem} It seems to print without end.`);
  }

  onStdout(chunk: Buffer): void {
    if (this.#isCut) return;
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) this.#lines++;
    const states = this.onState ? [...chunk.toString('latin1').matchAll(STATE_LINE)] : [];
    const last = states.find(([line]) => this.onState?.(line));
    this.#isCut = last !== undefined;
    this.#capture.add(last ? chunk.subarray(0, last.index + last[0].length) : chunk);
  }

  /** Whether this attempt counts as killed just after a state, however much further the process got. */
  get isCut(): boolean {
    return this.#isCut;
  }

  async afterAttempt({ killed, succeeded }: Ending): Promise<void> {
    this.onState = undefined;
    this.#isCut = false;
    try {
      const bytes = this.#capture.take();
      await this.receive(killed ? withoutTornEnd(bytes) : bytes, `start ${++this.#attempts}`, succeeded);
    } catch (error) {
      this.#problem ??= error;
    }
  }

  /** `chosen` is the stream that `--output` names. */
  open(chosen: string | undefined): Store {
    if (this.#problem) throw this.#problem;
    const { origin, tombstone } = this;
    const tables = [...this.streams.values()].map((stream): StoredTable => {
      const { name, schema, keys, records } = stream;
      const placeOf = (index: number): string => records[index]?.place() ?? '';
      const rows = records.map(({ row }) => row);
      const marked = rows.some((row) => tombstone in row) ? tombstone : undefined;
      const read: StoredTable['read'] = async () => ({
        rows,
        placeOf,
        origin,
        keys,
        kind: 'log',
        tombstone: marked,
        declared: this.declared(stream),
      });
      return { name, schema, hidden: records.length === 0, read };
    });
    const names = `The streams are: ${listNames(tables.map(({ name }) => name)) || 'none'}`;
    const cure = `Choose one with --output ${this.protocol}:STREAM. ${names}`;
    return {
      tables,
      howToChoose: () => `${origin} has several streams. ${cure}`,
      whyNo(stream) {
        const problem = `${origin} has no ${stream === undefined ? 'records' : `stream "${stream}"`}.`;
        if (chosen !== undefined && tables.length > 0) throw new InputError('bad-output', `${problem} ${cure}.`);
        return `${problem} ${names}.`;
      },
    };
  }

  protected stream(name: string, schema?: string): StoredStream {
    const key = JSON.stringify([schema, name]);
    const stream = this.streams.get(key) ?? { name, schema, keys: [], records: [] };
    this.streams.set(key, stream);
    return stream;
  }
}
