import { childSelection, clip, getPath, type Id, InputError, isId, type Row, type StreamSpec } from '#shared';
import type { Version } from '../log.js';

/** One of a stream's listings: that of a partition, or of one parent's children. */
export interface Partition {
  /** What a request gives to choose it, by the names of the stream's selectors. */
  readonly values: Readonly<Record<string, Id>>;
  /** Those values as one text, such as `north`, or a parent's key. Empty where the stream has one listing. */
  readonly name: string;
  /** The row number of its parent, in the parent's log. */
  readonly parent: number | undefined;
  readonly versions: Version[];
  /** How many rows have been given a place in it. */
  size: number;
}

/** What a child's partitions need to know of the stream above. */
export interface Parents {
  readonly versions: Version[];
  readonly partitions: Partitions;
  keyOf(version: Version): Id;
  /** The value that requests name this row by. */
  valueAt(version: Version, field: string): Id;
}

/** The listings of one stream, and which of them each row is in. */
export class Partitions {
  /** Those of a stream with no parent. With no `partitions` of its own it has one, with no name. */
  readonly fixed: Partition[] = [];
  /** Each field that a row has for a value of its partition, with that value's name. */
  readonly fields: [field: string, name: string][];
  private readonly homes: Partition[] = [];
  private readonly places: number[] = [];
  private readonly byParent: Partition[] = [];
  private readonly byName = new Map<string, Partition>();
  private readonly bySelection = new Map<string, Partition>();
  private indexed = 0;

  constructor(
    private readonly spec: StreamSpec,
    private readonly parents: Parents | undefined,
  ) {
    const { partitions, idFields, data, parent, profile, selectors } = spec;
    for (const values of parent ? [] : partitions.length > 0 ? partitions : [{}]) {
      this.fixed.push(this.add(values, Object.values(values).join('/')));
    }
    // A real API often leaves out of a row what its path has said, so a field is filled in only where one is expected.
    const isExpected = (field: string): boolean =>
      idFields.includes(field) || Boolean(data?.some((row) => isId(getPath(row, field))));
    this.fields = selectors.flatMap(({ name, param }): [string, string][] => {
      if (name === 'parent' && parent?.field) return [[parent.field, name]];
      const field = profile.filters.find((filter) => filter.param === param)?.field ?? name;
      return isExpected(field) && field !== profile.fields.id ? [[field, name]] : [];
    });
  }

  /** The partition of row number `n`. */
  of(n: number): Partition {
    return this.homes[n] as Partition;
  }

  isPlaced(n: number): boolean {
    return n < this.homes.length;
  }

  /** How many rows were in that partition before it. */
  placeOf(n: number): number {
    return this.places[n] ?? n;
  }

  place(n: number, partition: Partition): void {
    this.homes[n] = partition;
    this.places[n] = partition.size++;
  }

  /** The listing of the children of the parent with row number `n`. */
  under(n: number): Partition {
    this.catchUp();
    return this.byParent[n] as Partition;
  }

  selected(values: Record<string, Id | undefined>): Partition | undefined {
    this.catchUp();
    return this.bySelection.get(this.selectionOf(values));
  }

  named(name: string): Partition {
    this.catchUp();
    const found = this.byName.get(name);
    if (found) return found;
    const known = this.fixed.map((it) => it.name).join(', ');
    const what = this.spec.parent
      ? `no parent "${clip(name)}" in ${this.spec.parent.stream.name}`
      : `no partition "${clip(name)}"`;
    throw new InputError(
      'unknown-partition',
      `The stream ${this.spec.name} has ${what}.${known && ` It has: ${clip(known, 200)}.`}`,
    );
  }

  /** The partition that a user's row says it is in. Undefined where the row does not say. */
  statedBy(row: Row): Partition | undefined {
    const stated = this.fields.map(([field, name]) => [name, getPath(row, field)]).filter(([, value]) => isId(value));
    if (stated.length === 0) return undefined;
    const values: Record<string, Id> = Object.fromEntries(stated);
    const agrees = (it: Partition): boolean =>
      Object.entries(values).every(([name, value]) => String(it.values[name]) === String(value));
    if (this.spec.parent && values.parent === undefined) return undefined;
    return (
      this.selected(values) ??
      this.fixed.find(agrees) ??
      this.named(String(values.parent ?? Object.values(values).join('/')))
    );
  }

  private selectionOf(values: Record<string, Id | undefined>): string {
    return this.spec.selectors.map(({ name }) => values[name]).join('\0');
  }

  private add(values: Partition['values'], name: string, parent?: number): Partition {
    const added: Partition = { values, name, parent, versions: [], size: 0 };
    this.byName.set(name, added);
    this.bySelection.set(this.selectionOf(values), added);
    return added;
  }

  /** Gives each parent that was added since the last call its listing. */
  private catchUp(): void {
    const { parents } = this;
    const link = this.spec.parent;
    if (!parents || !link) return;
    for (; this.indexed < parents.versions.length; this.indexed++) {
      const version = parents.versions[this.indexed] as Version;
      if (version.previous) continue;
      const key = parents.valueAt(version, link.key);
      const values = childSelection(link, parents.partitions.of(version.n).values, key);
      const name = String(link.key === link.stream.profile.fields.id ? parents.keyOf(version) : key);
      this.byParent[version.n] = this.add(values, name, version.n);
    }
  }
}
