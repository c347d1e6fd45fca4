import { getPath, type Id, InputError, isId, type Json, type Row, type StreamSpec, withPath } from '#shared';
import type { Dataset } from '../datasets/dataset.js';
import { type Content, isLive, type Version } from '../log.js';
import { Stamper } from '../stamper.js';
import type { Stamp } from '../timeline.js';
import type { Parents, Partition, Partitions } from './partitions.js';

/**
 * Every write that a stream has had. Pages, the change feed, the truth and the verdict all derive from it. It keeps
 * each row in its partition, and a parent in step with its children.
 */
export class StreamLog implements Parents {
  readonly versions: Version[] = [];
  /** The newest version of each row, by its number. A row that is withheld has none yet. */
  readonly latest: (Version | undefined)[] = [];
  /** What the source was asked to write and could not write as asked, for the report. */
  readonly notes = new Set<string>();
  /** Set where a write of the scenario found nothing to act on, so that its trap was never laid. */
  idleWrite: string | undefined;
  hasNumericIds = false;
  /** The log's length before the batch that is being written. Undefined until the first rows are all there. */
  batchStart: number | undefined;
  /** The fields that hold the first page of a row's children, and how to make each. */
  readonly nested: [field: string, pageFor: (version: Version) => Json][] = [];
  private readonly stamper: Stamper;
  private readonly isComposite: boolean;
  private numbers: Map<string, number> | undefined;
  private readonly keys: string[] = [];
  private readonly touches = new Set<number>();
  private readonly byKey = new Map<string, number>();
  private readonly withinPartition = new Map<string, number>();

  constructor(
    readonly spec: StreamSpec,
    readonly dataset: Dataset,
    readonly partitions: Partitions,
    readonly parents: StreamLog | undefined,
    /** Whether a write to a child raises its parent's modified time. */
    private readonly touchesParent: boolean,
  ) {
    this.stamper = new Stamper(dataset, spec.profile);
    this.isComposite = spec.idFields.length > 1;
  }

  get length(): number {
    return this.versions.length;
  }

  /** Takes the number for a new row of a listing. */
  reserve(partition: Partition): number {
    const n = this.latest.push(undefined) - 1;
    this.partitions.place(n, partition);
    return n;
  }

  append(n: number, id: Id, op: Version['op'], at: Stamp, revision = 0, content?: Content, born = at): void {
    const previous = this.latest[n];
    const partition = this.partitions.of(n);
    const parent = this.parentOf(n);
    const loading = this.batchStart === undefined;
    const isGiven = content?.origin === 'given';
    // A new child is never older than its parent, and the first children leave their parents' times as they are.
    const isSample = this.spec.data !== undefined && n < (this.dataset.samples?.length ?? 0);
    const mayBeOlder = loading ? !isGiven && !isSample : parent !== undefined && parent.stamp.tick > at.tick;
    const followsParent = parent && op === 'insert' && !at.odd && !parent.stamp.odd && mayBeOlder;
    const stamp = followsParent ? parent.stamp : at;
    const version: Version = {
      seq: this.versions.length + 1,
      n,
      id,
      op,
      stamp,
      born: previous && op !== 'insert' ? previous.born : followsParent ? stamp : born,
      revision,
      content,
      previous,
      next: undefined,
    };
    if (previous) previous.next = version;
    this.versions.push(version);
    partition.versions.push(version);
    this.latest[n] = version;
    this.numbers?.set(String(id), n);
    this.hasNumericIds ||= typeof id !== 'string';
    if (this.isComposite && !previous) this.index(version, partition);
    if (isLive(parent) && !loading) this.touch(parent, stamp);
  }

  /** The newest version of an id. Where ids repeat from listing to listing, `partition` says which is meant. */
  find(id: Id, partition = '*'): Version | undefined {
    if (this.isComposite) {
      const n = this.withinPartition.get(`${partition}\0${id}`) ?? this.byKey.get(String(id));
      return this.latest[n ?? -1];
    }
    // The table is made on first use, which keeps start-up quick.
    if (!this.numbers) {
      this.numbers = new Map();
      for (const version of this.latest) if (version) this.numbers.set(String(version.id), version.n);
    }
    return this.latest[this.numbers.get(String(id)) ?? -1];
  }

  /** The row's version when the log had `length` entries. */
  asOf(n: number, length: number): Version | undefined {
    let version = this.latest[n];
    while (version && version.seq > length) version = version.previous;
    return version;
  }

  /** What tells a row from all others of its stream. */
  keyOf(version: Version): Id {
    return this.keys[version.n] ?? version.id;
  }

  /** A row's key, or undefined where one of its id fields is not an id. */
  keyIn(row: Row): Id | undefined {
    const { idFields } = this.spec;
    if (this.isComposite) {
      const parts = idFields.map((field) => getPath(row, field));
      return parts.every(isId) ? parts.join('/') : undefined;
    }
    const id = getPath(row, idFields[0] as string);
    return isId(id) ? id : undefined;
  }

  /** Whether a version is there only because a child was written. */
  isTouch({ seq }: Version): boolean {
    return this.touches.has(seq);
  }

  /** The children of a deleted parent are out of any client's reach. */
  live(): Version[] {
    return this.latest.filter(isLive).filter(({ n }) => this.isReachable(n));
  }

  isReachable(n: number): boolean {
    const parent = this.parentOf(n);
    return !parent || (isLive(parent) && Boolean(this.parents?.isReachable(parent.n)));
  }

  parentOf(n: number): Version | undefined {
    return this.parents?.latest[this.partitions.of(n).parent ?? -1];
  }

  /** The row as the API shows it. */
  rowOf(version: Version): Row {
    let row = this.ownRowOf(version);
    if (this.nested.length === 0 || !isLive(version)) return row;
    for (const [field, pageFor] of this.nested) row = withPath(row, field, pageFor(version));
    return row;
  }

  /** A time as the API spells it. */
  spell(ms: number): string | number {
    return this.stamper.spell(ms);
  }

  valueAt(version: Version, field: string): Id {
    const value = field === this.spec.profile.fields.id ? version.id : getPath(this.ownRowOf(version), field);
    if (isId(value)) return value;
    throw new InputError(
      'bad-row',
      `Row ${version.id} of ${this.spec.name} has no "${field}" for its children to name it by.`,
    );
  }

  private ownRowOf(version: Version): Row {
    const { n, revision, content, previous } = version;
    let row = content?.row ?? this.dataset.row(n);
    if (revision !== 0) row = this.dataset.revise(row, revision);
    const isOwn = content !== undefined || n < (this.dataset.ownSamples?.length ?? 0);
    if (content?.origin !== 'given' || previous) row = this.stamper.stamped(row, version, isOwn);
    if (!content) return row;
    const { values } = this.partitions.of(n);
    for (const [field, name] of this.partitions.fields) {
      if (getPath(row, field) === undefined) row = withPath(row, field, values[name] as Id);
    }
    return row;
  }

  private index(version: Version, { name }: Partition): void {
    const key = String(this.keyIn(this.ownRowOf(version)) ?? version.id);
    this.keys[version.n] = key;
    this.byKey.set(key, version.n);
    for (const within of [name, '*']) this.withinPartition.set(`${within}\0${version.id}`, version.n);
  }

  private touch(parent: Version, stamp: Stamp): void {
    const raised = this.touchesParent && !stamp.odd && parent.stamp.tick < stamp.tick;
    // A row's bytes are kept by its version, so a parent that shows its children needs a new one when they change.
    const showsChildren = this.spec.parent?.nestedAt !== undefined;
    if (!raised && !showsChildren) return;
    this.parents?.touches.add(this.parents.length + 1);
    this.parents?.append(parent.n, parent.id, 'update', raised ? stamp : parent.stamp, parent.revision, parent.content);
  }
}
