import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { groupBy, InputError, MIB } from '#shared';
import { openDatabase } from './database.js';
import { schemaTables } from './dlt.js';
import { readFileTable } from './file.js';
import { type Found, type FoundFile, searchFolder, whyNoFile } from './find-files.js';
import { type FileFormat, formatOf, isDatabase } from './location.js';
import { emptyStore, MAX_OUTPUT_BYTES, type Store, type StoredTable, type Table } from './store.js';
import { joinedRows, listNames } from './text/rows.js';

type DataFile = FoundFile & { format: FileFormat };

/** In these table formats a log says which files count, so reading them all would bring deleted rows back. */
const TABLE_LOG = /(^|\/)(_delta_log\/|metadata\/[^/]*\.metadata\.json$)/;
/** To skip these as other files are skipped would be to report their rows as lost. */
const UNREAD_ROWS = /\.(avro|orc|arrow|feather|(jsonl?|ndjson|[ct]sv)\.(bz2|zstd?|xz|lz4|snappy|zip))$/i;

function cannotRead(problem: string): InputError {
  return new InputError(
    'bad-output',
    `${problem}, which syncproof cannot read. Print its rows with --output dump:COMMAND.`,
  );
}

function dataFiles({ files, pattern }: Found, given: FileFormat | undefined): DataFile[] {
  const logged = files.find(({ below }) => TABLE_LOG.test(below));
  if (logged) throw cannotRead(`${logged.path} belongs to a Delta or Iceberg table`);
  const unread = files.find(({ below }) => UNREAD_ROWS.test(below));
  if (unread) throw cannotRead(`${unread.path} is in the format ${UNREAD_ROWS.exec(unread.below)?.[0]}`);
  return files.flatMap((file) => {
    const format = given ?? formatOf(file.path);
    // Spark and its kin start the names of markers and of unfinished work with an underscore.
    const isMarker = pattern !== '' && /(^|\/)_(?!dlt_)/.test(file.below) && !pattern.includes('_');
    return format && !isDatabase(format) && !isMarker ? [{ ...file, format }] : [];
  });
}

/** Files that were written one after another are a log: the last row of an id wins. */
async function readParts(files: DataFile[], origin: string, idColumn: string | undefined): Promise<Table> {
  if (files.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_OUTPUT_BYTES) {
    throw new InputError('too-large', `The files of ${origin} are over the limit of ${MAX_OUTPUT_BYTES / MIB} MiB.`);
  }
  const parts: Table[] = [];
  for (const { path, format } of files) parts.push(await readFileTable(path, format, idColumn));
  const untyped = parts.some((part) => part.untyped);
  return { ...joinedRows(parts, (place, at) => `${files[at]?.below}, ${place}`), origin, kind: 'log', untyped };
}

function grouped(files: DataFile[], origin: string, nameOf: (file: DataFile) => string): StoredTable[] {
  return [...groupBy(files, nameOf)].map(([name, parts]) => ({
    name,
    read: (idColumn) => readParts(parts, origin, idColumn),
  }));
}

/** The first name on the path, less the counters, dates and random tokens that tell one stream's files apart. */
function streamName(below: string): string {
  const names = below.replace(/(\.\w+)?(\.gz)?$/i, '').split('/');
  const words = names
    .filter((name) => !name.includes('='))
    .map((name) => name.replace(/(^|[-_.])([^-_.]*\d[^-_.]*|[a-f]{4,}(?=-|$)(?<=-[a-f]+))/g, ''));
  return words.find(Boolean)?.replace(/^[-_.]/, '') ?? 'records';
}

/** The folder of the dlt dataset that a file lies in. */
function datasetOf(file: string): string | undefined {
  const folder = dirname(file);
  if (existsSync(join(folder, '_dlt_loads'))) return folder;
  return folder === dirname(folder) ? undefined : datasetOf(folder);
}

/** A glob may name one table of a dataset, but its children and its list of loads are needed to read it. */
async function datasetTables(dataset: string, matched: DataFile[]): Promise<StoredTable[]> {
  const files = dataFiles(await searchFolder(dataset), undefined);
  const versions = files.filter(({ below }) => below.startsWith('_dlt_version/'));
  const known = new Set(schemaTables((await readParts(versions, dataset, undefined)).rows).map(([name]) => name));
  // The layout is the user's to choose. The schema's name may come first, and may be a table's name too.
  const tableOf = ({ path }: FoundFile): string => {
    const below = relative(dataset, path);
    const names = below.replace(/\.\w+(\.gz)?$/, '').split(/[/\\.]/);
    return names.findLast((name) => known.has(name)) ?? below.split(sep)[0] ?? '';
  };
  const wanted = new Set(matched.map(tableOf));
  // A load's id is its time, and stands in the path of each of its files.
  const loadOf = ({ below }: FoundFile): number => Number(/\d{9,}\.\d+/.exec(below)?.[0]);
  files.sort((a, b) => loadOf(a) - loadOf(b) || 0);
  const schema = basename(dataset);
  return grouped(files, dataset, tableOf).map((table) => ({ ...table, schema, hidden: !wanted.has(table.name) }));
}

export interface FileSetOptions {
  format?: FileFormat;
  /** Whether the files may be those of several streams. */
  split: boolean;
}

/** One file, or the files of a glob or a folder. */
export async function openFiles(found: Found, { format, split }: FileSetOptions): Promise<Store> {
  const files = dataFiles(found, format);
  const [first] = files;
  if (!first) {
    const databases = found.files.filter(({ path }) => isDatabase(formatOf(path)));
    return databases.length > 0 ? openDatabase({ ...found, files: databases }) : emptyStore(await whyNoFile(found));
  }
  const origin = join(found.base, found.pattern);
  const datasets = new Set(files.flatMap(({ path }) => datasetOf(path) ?? []));
  const namesVary = split && found.pattern.startsWith('*');
  let tables: StoredTable[];
  if (found.pattern === '') {
    tables = [{ name: streamName(first.below), read: (idColumn) => readFileTable(first.path, first.format, idColumn) }];
  } else if (datasets.size > 0) {
    tables = (await Promise.all([...datasets].map((folder) => datasetTables(folder, files)))).flat();
  } else {
    tables = grouped(files, origin, ({ stream, below }) => stream ?? (namesVary ? streamName(below) : 'records'));
  }
  const names = listNames(tables.filter(({ hidden }) => !hidden).map(({ name }) => name));
  return {
    tables,
    whyNo: (table) => `There are no files of ${table ?? 'a table'} in ${found.base}. There are files of: ${names}.`,
    howToChoose: (choices) => `${origin} holds several tables. Add #TABLE to the folder to choose one of: ${choices}`,
  };
}
