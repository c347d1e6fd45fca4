import { stat } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { decodeText, InputError, MIB, messageOf, readBytes } from '#shared';
import { readParquet } from './duckdb.js';
import type { FileFormat } from './location.js';
import { ID_ADVICE, MAX_OUTPUT_BYTES, type Table } from './store.js';
import { parseTable, tableRows } from './text/csv.js';
import { parseJsonRows } from './text/json.js';
import { parseJsonLines } from './text/json-lines.js';
import { readInPieces } from './text/pieces.js';
import type { Rows } from './text/rows.js';

/** The content decides, not the name: dlt before 1.15 compressed files that it named `.jsonl`. */
const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

export function parseCsvOutput(text: string, name: string, idColumn: string | undefined): Rows {
  return tableRows(parseTable(text, name, { idColumn, advice: ID_ADVICE }), () => String);
}

async function unpack(bytes: Buffer, file: string): Promise<Buffer> {
  if (!isGzip(bytes)) return bytes;
  return promisify(gunzip)(bytes, { maxOutputLength: MAX_OUTPUT_BYTES }).catch((cause) => {
    const problem =
      cause.code === 'ERR_BUFFER_TOO_LARGE'
        ? `unpacks to more than the limit of ${MAX_OUTPUT_BYTES / MIB} MiB`
        : `is not a whole gzip file (${messageOf(cause)})`;
    throw new InputError('bad-output', `${file} ${problem}.`, { cause });
  });
}

export async function readFileTable(file: string, format: FileFormat, idColumn?: string): Promise<Table> {
  const origin = file;
  if (format === 'parquet') return { ...(await readParquet(file)), origin, kind: 'snapshot', untyped: true };
  // Read whole, a file can be unpacked, and an error can name its line.
  const isPlain =
    format === 'jsonl' && ((await stat(file).catch(() => undefined))?.size ?? Infinity) <= MAX_OUTPUT_BYTES;
  const pieces = isPlain && (await readInPieces(file).catch(() => undefined));
  if (pieces) return { ...pieces, origin, kind: 'log' };
  const text = decodeText(await unpack(await readBytes(file, MAX_OUTPUT_BYTES), file), file);
  if (format === 'jsonl') return { ...parseJsonLines(text, file), origin, kind: 'log' };
  if (format === 'json') return { ...parseJsonRows(text, file, idColumn), origin, kind: 'snapshot' };
  return { ...parseCsvOutput(text, file, idColumn), origin, kind: 'snapshot', untyped: true };
}
