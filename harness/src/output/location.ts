import { extname } from 'node:path';
import { clip, InputError } from '#shared';
import { requireDuckDb } from './duckdb.js';
import { commandProblem, splitCommand } from './split-command.js';

export type FileFormat = 'jsonl' | 'json' | 'csv' | 'parquet';
export type DatabaseFormat = 'sqlite' | 'duckdb';
export type Protocol = 'singer' | 'airbyte';

/** Where a client's rows are. Placeholders are not expanded yet, and a path may be a glob. */
export type Location =
  /** With no format, each file's own extension decides. */
  | { type: 'files'; path: string; format?: FileFormat; table?: string }
  | { type: 'database'; path: string; table?: string }
  | { type: 'messages'; protocol: Protocol; table?: string }
  | { type: 'dump'; argv: string[]; table?: undefined };

export type PathLocation = Extract<Location, { path: string }>;

const BY_EXTENSION: Record<string, FileFormat | DatabaseFormat> = {
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.json': 'json',
  '.csv': 'csv',
  '.tsv': 'csv',
  '.parquet': 'parquet',
  '.sqlite': 'sqlite',
  '.sqlite3': 'sqlite',
  '.db': 'sqlite',
  '.duckdb': 'duckdb',
  '.ddb': 'duckdb',
};
const CHOICES =
  `Give a folder, or a path or glob that ends in ${Object.keys(BY_EXTENSION).join(', ')}; ` +
  'any path after jsonl:, json:, csv:, parquet:, sqlite: or duckdb:; singer or airbyte, each with :STREAM or without; ' +
  'or dump:COMMAND';

export function formatOf(path: string): FileFormat | DatabaseFormat | undefined {
  return BY_EXTENSION[extname(path.replace(/\.gz$/i, '')).toLowerCase()];
}

export const isDatabase = (format: string | undefined): format is DatabaseFormat =>
  format === 'sqlite' || format === 'duckdb';

function parsePath(text: string, prefix: FileFormat | DatabaseFormat | undefined): Location | undefined {
  const [, path = text, table] = /^(.+)#([^#/\\]+)$/s.exec(text) ?? [];
  if (isDatabase(prefix ?? formatOf(path))) return { type: 'database', path, table };
  const format = (prefix ?? formatOf(text)) as FileFormat | undefined;
  if (format) return { type: 'files', path: text, format };
  const isFolder = /[/\\*]$/.test(path) || extname(path) === '';
  return isFolder ? { type: 'files', path, table } : undefined;
}

/** The location, or what is wrong with `from`. */
function parse(from: string): Location | string {
  if (from === 'singer' || from === 'airbyte') return { type: 'messages', protocol: from };
  const [, prefix, rest = ''] =
    /^(?:(jsonl|json|csv|parquet|sqlite|duckdb|singer|airbyte|dump):\s*)?(.*)$/s.exec(from) ?? [];
  if (rest === '') return `"${from}" names no output. ${CHOICES}`;
  if (prefix === 'singer' || prefix === 'airbyte') return { type: 'messages', protocol: prefix, table: rest };
  if (prefix === 'dump') return commandProblem(rest) ?? { type: 'dump', argv: splitCommand(rest) };
  // Read as a path, a URL or a mistyped prefix would name a missing file, and so lose every row.
  if (/^(\w{2,}:|\/\/)/.test(rest)) return `"${clip(from)}" is not a path. ${CHOICES}`;
  // So would a mistyped word, such as "singr", if it were read as a folder.
  const location = /^\w+$/.test(from) ? undefined : parsePath(rest, prefix as FileFormat | DatabaseFormat | undefined);
  return location ?? `the format of "${clip(from)}" is unknown. End a folder's name with /. ${CHOICES}`;
}

export function outputProblem(from: string): string | undefined {
  const location = parse(from);
  return typeof location === 'string' ? location : undefined;
}

export function locate(from = '{dir}/records.jsonl'): Location {
  const location = parse(from);
  if (typeof location === 'string') throw new InputError('bad-output', `--output: ${location}.`);
  if (/^(duckdb|parquet):/.test(from) || ('path' in location && /\.(duckdb|ddb|parquet)$/i.test(location.path)))
    requireDuckDb(from);
  return location;
}

/** Whether the location is one file, and no database. */
export function isPlainFile(location: Location): location is PathLocation {
  return location.type === 'files' && location.format !== undefined && !/\*|\{stream\}/.test(location.path);
}

/** Whether the location is one file that gets longer as rows are stored: a plain file, or a SQLite database. */
export function isGrowingFile(location: Location): location is PathLocation {
  if (location.type !== 'database') return isPlainFile(location);
  return formatOf(location.path) === 'sqlite' && !/\*|\{stream\}/.test(location.path);
}

/** Whether the location is a folder or a glob, some of whose files may get longer as rows are stored. */
export function isFileSet(location: Location): location is Location & { type: 'files' } {
  return location.type === 'files' && location.format !== 'parquet' && !isPlainFile(location);
}

/** Whether the location is a folder or a glob in which each file's own extension decides. */
export const isAnyFormat = (location: Location): boolean => location.type === 'files' && location.format === undefined;

/** Whether all scenarios or trials know the location by the same path. */
export const isUsersPath = (location: Location): location is PathLocation =>
  'path' in location && !/\{(dir|id)\}/.test(location.path);
