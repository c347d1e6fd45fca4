// Rows as the API must send them, for the connector to emit records that fit its schema.
import { getPath, isRow, type Json, type Row, withPath } from '#shared';
import { listOf, rowOf, rowsOf } from './components.js';
import { sampleTime } from './history.js';
import { copyOf, dotted, readsOf, type Scope, textOf } from './jinja.js';
import { LeftOut } from './left-out.js';
import { strftime } from './times.js';

/** Enough to show that a value is lost or changed. Wider rows would only slow the connector down. */
const MAX_FIELDS = 12;
const SCALARS = ['string', 'integer', 'number', 'boolean'];
const FORMATS = new Map([
  ['date-time', '%Y-%m-%dT%H:%M:%SZ'],
  ['date', '%Y-%m-%d'],
]);

interface Added {
  /** The fields of the API's row that its value is made from. */
  reads: string[];
  isCopy: boolean;
  isFromPartition: boolean;
}

const overlaps = (a: string, b: string): boolean => `${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`);

function typeOf(schema: Row): string {
  const [choice] = rowsOf(schema.anyOf ?? schema.oneOf).filter(({ type }) => type !== 'null');
  const types = listOf(schema.type).filter((it) => it !== 'null');
  return choice ? typeOf(choice) : String(types.includes('string') ? 'string' : (types[0] ?? 'none'));
}

/** A stream's records, by its schema and its transformations. A field is named by its dotted path. */
export class Records {
  private readonly schema: Row;
  private readonly added = new Map<string, Added>();
  private readonly removed: string[] = [];

  constructor(
    stream: Row,
    private readonly scope: Scope,
  ) {
    this.schema = rowOf(rowsOf(stream.schema_loader).find(({ schema }) => schema)?.schema);
    for (const step of rowsOf(stream.transformations)) {
      const pathOf = (keys: Json | undefined): string => dotted(listOf(keys).map((key) => textOf(key, step, scope)));
      if (step.type === 'RemoveFields') this.removed.push(...listOf(step.field_pointers).map(pathOf));
      else if (step.type !== 'AddFields') throw new LeftOut('transformation', String(step.type));
      for (const field of step.type === 'AddFields' ? rowsOf(step.fields) : []) {
        const reads = readsOf(field.value, 'record', field).filter((it) => it.length > 0 && !it.includes('*'));
        const isFromPartition = /stream_(slice|partition|interval)/.test(String(field.value));
        const isCopy = copyOf(field.value, 'record', field) !== undefined;
        this.added.set(pathOf(field.path), { reads: [...new Set(reads.map(dotted))], isCopy, isFromPartition });
      }
    }
  }

  /** The top-level fields of the schema that the API sends and the connector leaves alone. */
  get plainFields(): string[] {
    const fields = Object.keys(rowOf(this.schema.properties)).map((name) => dotted([name]));
    return fields.filter((field) => SCALARS.includes(this.typeAt(field)) && this.isUntouched(field));
  }

  typeAt(field: string): string {
    return typeOf(this.schemaAt(field));
  }

  /** How the connector makes a field, where the API does not send it. */
  makingOf(field: string): Added | undefined {
    return this.added.get(field);
  }

  /** The field of the API's row that a field of a record is a copy of. */
  sourceOf(field: string): string | undefined {
    const added = this.added.get(field);
    return added ? (added.isCopy ? added.reads[0] : undefined) : field;
  }

  /** Two rows. `own` gives the values of the fields that paging and cursors go by. */
  samples(own: Map<string, (n: number) => Json>): Row[] {
    const read = [...this.added].flatMap(([target, { reads }]) => reads.map((field) => [field, target] as const));
    const wanted = [...this.plainFields.slice(0, MAX_FIELDS).map((field) => [field, field] as const), ...read];
    const filled = wanted.filter(([field]) => ![...own.keys()].some((it) => overlaps(it, field)));
    return [0, 1].map((n) => {
      let row: Row = {};
      for (const [field, typed] of filled) {
        const isTaken = getPath(row, field) !== undefined || (this.added.has(field) && field !== typed);
        const value = isTaken ? undefined : this.valueAt(field, this.typeAt(field) === 'none' ? typed : field, n);
        if (value !== undefined) row = withPath(row, field, value);
      }
      for (const [field, valueFor] of own) row = withPath(row, field, valueFor(n));
      return row;
    });
  }

  /** Where each field of a sample is in the connector's record, for those that are not where the API had them. */
  outputOf(sample: Row): { columns: Record<string, string>; ignore: string[] } {
    const leavesOf = (row: Row, above: string[]): string[] =>
      Object.entries(row).flatMap(([key, it]) => (isRow(it) ? leavesOf(it, [...above, key]) : dotted([...above, key])));
    const isDeclared = (field: string): boolean => !this.schema.properties || this.typeAt(field) !== 'none';
    const moved = leavesOf(sample, []).filter((field) => !this.isUntouched(field) || !isDeclared(field));
    const copyOfField = (field: string): string | undefined =>
      [...this.added.keys()].find((it) => this.sourceOf(it) === field && !this.removed.includes(it));
    const columns = moved.flatMap((field) => (copyOfField(field) ? [[field, copyOfField(field)]] : []));
    return { columns: Object.fromEntries(columns), ignore: moved.filter((field) => !copyOfField(field)) };
  }

  private isUntouched(field: string): boolean {
    const isRemoved = (it: string): boolean => overlaps(it.replace(/^\*\*\./, ''), field);
    return !this.removed.some(isRemoved) && ![...this.added.keys()].some((it) => overlaps(it, field));
  }

  private schemaAt(field: string): Row {
    return rowOf(getPath(this.schema, `properties.${field.replace(/(?<!\\)\./g, '.properties.')}`));
  }

  private valueAt(field: string, typed: string, n: number): Json | undefined {
    const schema = this.schemaAt(typed);
    const [type, format] = [typeOf(schema), FORMATS.get(String(schema.format))];
    const choices = listOf(schema.enum).filter((it) => it !== null);
    // Scenarios edit prose and numbers, which would take a value out of its choices.
    if (choices.length > 0 || type === 'object' || type === 'array') return undefined;
    if (type === 'boolean') return n === 0;
    if (type === 'integer' || type === 'number') return (n + 1) * (type === 'integer' ? 7 : 2.5);
    if (format) return strftime(sampleTime(n, this.scope.now), format);
    return `Sample ${field.replace(/.*\./, '').replace(/\W/g, '')} ${'AB'[n]}`;
  }
}
