import { fileURLToPath } from 'node:url';
import { decodeText, getPath, InputError, isNumeric, isRow, type Json, type Row } from '#shared';
import { Destination, type StoredRecord, type StoredStream } from './destination.js';
import { readFileTable } from './file.js';
import { parseJsonLines } from './text/json-lines.js';
import { brokenRow, show, unreadable } from './text/rows.js';

const STDOUT = "The tap's stdout";

const versionOf = ({ version }: Row): number | undefined => (isNumeric(version) ? Number(String(version)) : undefined);

/** Rows with no version belong to the table that a versioned load replaces, if there has been such a load. */
function activate(stream: StoredStream, active: number): void {
  const isLoaded = stream.records.some(({ version }) => version === active);
  stream.records = stream.records.filter(({ version }) => (version === undefined ? !isLoaded : version >= active));
}

/** A target refuses or drops a field that the schema forbids, so it never arrives. */
function allowedBy(schema: Json | undefined, record: Row): Row {
  if (!isRow(schema) || schema.additionalProperties !== false || schema.patternProperties) return record;
  const { properties } = schema;
  return Object.fromEntries(
    Object.entries(record).filter(([name]) => isRow(properties) && Object.hasOwn(properties, name)),
  );
}

async function batchRecords(message: Row, manifest: Json[], place: string): Promise<StoredRecord[]> {
  const format = getPath(message, 'encoding.format') ?? 'jsonl';
  if (format !== 'jsonl' && format !== 'parquet') {
    throw unreadable(STDOUT, place, `a BATCH is in ${show(format)}, but only jsonl and parquet are read`);
  }
  const parts: StoredRecord[][] = [];
  for (const url of manifest.map(String)) {
    if (/^(?!file:)\w+:\/\//.test(url)) {
      const cure = "Set the tap's batch storage to a file:// folder";
      throw new InputError(
        'bad-output',
        `${STDOUT}, ${place}: a BATCH names ${url}, which is not a local file. ${cure}.`,
      );
    }
    // The Meltano SDK writes a relative root as `file://out/a.json.gz`, which is no URL of a local file.
    const file = url.startsWith('file:///') ? fileURLToPath(url) : url.replace(/^file:(\/\/)?/, '');
    const { rows, placeOf } = await readFileTable(file, format);
    const version = versionOf(message);
    parts.push(rows.map((row, index) => ({ row, version, place: () => `${place}, ${file}, ${placeOf(index)}` })));
  }
  return parts.flat();
}

export class SingerTarget extends Destination {
  constructor() {
    super('singer', STDOUT, '_sdc_deleted_at');
  }

  protected async receive(bytes: Buffer, start: string): Promise<void> {
    const name = `${STDOUT} in ${start}`;
    const { rows: messages, placeOf } = parseJsonLines(decodeText(bytes, name), name);
    /** Each stream's latest schema. One whose records have come without any has none. */
    const schemas = new Map<string, Json | undefined>();
    for (const [index, message] of messages.entries()) {
      const { record, value, manifest, key_properties: keys } = message;
      const lacks = (what: string, error = unreadable) =>
        error(name, placeOf(index), `expected ${what}, but got ${show(message)}`);
      if (typeof message.type !== 'string') throw lacks('a Singer message with a "type"');
      const type = message.type.toUpperCase();
      if (type === 'STATE' && value === undefined) throw lacks('a STATE with a "value"');
      if (type === 'STATE') this.state = value;
      if (!['SCHEMA', 'RECORD', 'BATCH', 'ACTIVATE_VERSION'].includes(type)) continue;
      const version = versionOf(message);
      if (type === 'ACTIVATE_VERSION' && version === undefined) continue;
      if (typeof message.stream !== 'string') throw lacks(`a ${type} with a "stream"`);
      const stream = this.stream(message.stream);
      const place = (): string => `${start}, ${placeOf(index)}`;
      const schema = schemas.get(stream.name);
      if (type === 'SCHEMA') {
        if (schemas.has(stream.name) && schema === undefined) {
          throw brokenRow(
            name,
            placeOf(index),
            `the SCHEMA of ${show(stream.name)} follows its records, which a target refuses`,
          );
        }
        schemas.set(stream.name, message.schema ?? {});
        stream.keys = [keys].flat().filter((key) => typeof key === 'string');
      } else if (type === 'RECORD') {
        if (!isRow(record)) throw lacks('a RECORD with a "record"', stream.records.length > 0 ? brokenRow : unreadable);
        schemas.set(stream.name, schema);
        if (schema === undefined) stream.isSchemaless = true;
        stream.records.push({ row: allowedBy(schema, record), place, version });
      } else if (type === 'BATCH') {
        if (!Array.isArray(manifest)) throw lacks('a BATCH with a "manifest"');
        stream.records = stream.records.concat(await batchRecords(message, manifest, place()));
      } else if (version !== undefined) {
        activate(stream, version);
      }
    }
  }
}
