import {
  clip,
  DAY,
  formatCount,
  type Id,
  InputError,
  isTombstone,
  LIMITS,
  type Profile,
  type Random,
  type Row,
} from '#shared';
import { Amounts, type Size } from './amounts.js';
import { BatchStamps, type Dating, type Insert } from './batch-stamps.js';
import { MISWRITTEN } from './datasets/dataset.js';
import { withHardValue } from './datasets/hard-values.js';
import { cleared, outOfFilter } from './edits.js';
import { idOf } from './given.js';
import { type Content, isLive, type Version } from './log.js';
import { noteChangedSamples, restampedFields, timesAskedFor } from './own-stamps.js';
import type { Partition } from './streams/partitions.js';
import type { Placer } from './streams/placer.js';
import type { StreamLog } from './streams/stream-log.js';
import type { Timeline } from './timeline.js';
import type { Write } from './writes.js';

/** The rows behind the page being answered, and ahead of it. */
export type Sides = Record<'served' | 'unserved', Version[]>;

/** What a writer needs to know of the scenario. */
export type WriterPlan = Size & Dating;

/** Turns writes into versions in the log. The writes of one batch share a tick. */
export class Writer {
  private withheld: number[] = [];
  private readonly amounts: Amounts;
  private readonly stamps: BatchStamps;
  /** Whether some row's id did not come from the dataset, which may then offer the same one. */
  private foreignIds = false;
  private changedRows = false;

  constructor(
    private readonly log: StreamLog,
    private readonly placer: Placer,
    timeline: Timeline,
    private readonly profile: Profile,
    plan: WriterPlan,
    private readonly random: Random,
  ) {
    this.amounts = new Amounts(plan, log);
    this.stamps = new BatchStamps(timeline, plan, log.dataset, profile);
  }

  /** Refuses the whole batch before any of it is written. `isFirst` is for the rows that a source starts with. */
  apply(batch: Write[], pageSize: number, sides: Sides | undefined, isFirst: boolean): void {
    // A scenario may start from rows that were edited, which a log never has.
    const possible = this.profile.appendOnly
      ? batch.filter(({ update, exact }) => exact || update === undefined)
      : batch;
    const writes = this.placer.plan(possible, pageSize, isFirst);
    this.refuseImpossible(writes, pageSize);
    const from = this.log.length;
    const counted = (write: Write): Insert => ({ write, count: this.amounts.inserted(write, pageSize) });
    this.stamps.begin(isFirst ? writes.map(counted) : undefined);
    for (const write of writes) {
      const deal = this.placer.dealer(write, isFirst);
      const side = write.among && sides?.[write.among];
      const among = (): Version[] => this.placer.rowsFor(write) ?? side ?? this.log.live();
      if (write.among && !side && write.partition === undefined)
        this.log.notes.add('"among" holds only in a write fault, so all rows were picked from.');
      if (write.insert !== undefined) this.insert(counted(write), deal);
      if (write.update !== undefined) this.updateSome(write, among());
      if (write.delete !== undefined) for (const old of this.pick(write, among())) this.delete(old, write);
      if (write.restore !== undefined) this.restoreSome(write);
      for (const row of write.put ?? []) this.put(row, write, deal);
      for (const id of write.remove ?? []) this.delete(this.log.find(id, write.partition), write);
      if (write.release) for (const n of this.found(write, this.withheld.splice(0))) this.add(n, write);
      if (write.correct) {
        const miswritten = this.log.live().filter(({ revision }) => revision === MISWRITTEN);
        for (const old of this.found(write, miswritten)) this.update(old, write, 0);
      }
    }
    this.stamps.end();
    noteChangedSamples(this.log, from, this.profile, this.stamps.whySamplesAreRedated);
  }

  refuseImpossible(writes: Write[], pageSize: number): void {
    const put = new Set<string>();
    let versions = this.log.length;
    for (const write of writes) {
      for (const [index, row] of (write.put ?? []).entries()) {
        const id = idOf(row, this.profile, `Row ${index + 1} of put`);
        timesAskedFor(row, this.log.find(id, write.partition), this.log, this.profile);
        put.add(String(id));
      }
      const unknown = write.remove?.find((id) => !put.has(String(id)) && !isLive(this.log.find(id, write.partition)));
      if (unknown !== undefined)
        throw new InputError('unknown-id', `No live row has the id "${clip(String(unknown))}".`);
      versions += (write.put ?? write.remove)?.length ?? 0;
      versions += this.amounts.inserted(write, pageSize) + Math.min(versions, this.amounts.picked(write));
    }
    if (versions > LIMITS.versions) {
      throw new InputError('too-large', `A source holds at most ${formatCount(LIMITS.versions)} row versions.`);
    }
  }

  private insert({ write, count }: Insert, deal: () => Partition): void {
    const { dataset } = this.log;
    const perTick = this.stamps.rowsPerTick({ write, count });
    const withheld = this.amounts.within(write.withhold, write);
    const miswritten = this.amounts.within(write.miswrite, write);
    for (let k = 0; k < count; k++) {
      if (k > 0 && k % perTick === 0) this.stamps.nextTick();
      const n = this.log.reserve(deal());
      if (withheld(k)) this.withheld.push(n);
      else if (write.hardValues)
        this.addHard(n, withHardValue(dataset.row(n), k, dataset.hardFields, this.profile.fields.id), write);
      else this.add(n, write, miswritten(k) ? MISWRITTEN : 0);
    }
  }

  private add(n: number, write: Write, revision = 0): void {
    const id = this.log.dataset.id(n);
    if (this.foreignIds && this.isTaken(id, n)) return;
    const { stamp, born } = this.stamps.ofNewRow(n, write);
    this.log.append(n, id, 'insert', stamp, revision, undefined, born);
  }

  private addHard(n: number, row: Row, write: Write): void {
    const id: Id = idOf(row, this.profile, 'A row');
    this.foreignIds = true;
    if (!this.isTaken(id, n)) this.log.append(n, id, 'insert', this.stamps.of(write), 0, { row, origin: 'hard-value' });
  }

  private isTaken(id: Id, n: number): boolean {
    return this.log.find(id, this.log.partitions.of(n).name) !== undefined;
  }

  private put(row: Row, write: Write, deal: () => Partition): void {
    const { log, profile } = this;
    const id = idOf(row, profile, 'A row');
    const old = log.find(id, write.partition);
    const asked = timesAskedFor(row, old, log, profile);
    const now = this.stamps.of(write);
    const stamp = this.stamps.redate(now, asked.modified);
    const born = this.stamps.redate(asked.modified ? stamp : now, asked.created);
    const content: Content = { row: isLive(old) ? { ...log.rowOf(old), ...row } : row, origin: 'put' };
    const op = isTombstone(row, profile) ? 'delete' : isLive(old) ? 'update' : 'insert';
    const n = old?.n ?? log.reserve(deal());
    this.foreignIds = true;
    // A row of an API with no modified time shows only when it was created, so that is the time which can be odd.
    log.append(n, old?.id ?? id, op, !old && !profile.fields.modified ? born : stamp, 0, content, born);
    const replaced = restampedFields(row, log.rowOf(log.latest[n] as Version), profile).join(' and ');
    if (replaced) log.notes.add(`A put had the ${replaced} of an earlier version. The source stamped the row anew.`);
  }

  private updateSome(write: Write, all: Version[]): void {
    const { log, profile } = this;
    const dayOf = ({ born }: Version): number => Math.floor(born.time / DAY);
    const newest = (): number => all.reduce((max, it) => Math.max(max, dayOf(it)), 0);
    const day = write.daysOld === undefined ? undefined : newest() - write.daysOld;
    const among = day === undefined ? all : all.filter((it) => dayOf(it) === day);
    if (!write.clear && !write.leaveFilter) {
      for (const old of this.pick(write, among)) this.update(old, write);
      return;
    }
    const edit = (row: Row): Row => (write.clear ? cleared(row, log.dataset) : outOfFilter(row, log.dataset, profile));
    const isChanged = (row: Row): boolean => edit(row) !== row;
    for (const old of this.pick(
      write,
      among.filter((version) => isChanged(log.rowOf(version))),
    )) {
      this.update(old, write, 0, { row: edit(log.rowOf(old)), origin: 'edit' });
    }
  }

  private update(old: Version, write: Write, revision = Math.max(0, old.revision) + 1, content = old.content): void {
    this.log.append(old.n, old.id, 'update', write.silent ? old.stamp : this.stamps.shownBy(write), revision, content);
  }

  private delete(old: Version | undefined, write: Write): void {
    if (!isLive(old)) return;
    const op = write.hard || !this.profile.fields.deleted ? 'purge' : 'delete';
    this.log.append(old.n, old.id, op, this.stamps.of(write), old.revision, old.content);
  }

  private restoreSome(write: Write): void {
    const gone = this.log.latest.filter((it): it is Version => it !== undefined && !isLive(it));
    const unmarked = gone.filter(({ content }) => !content || !isTombstone(content.row, this.profile));
    for (const { n, id, revision, content, born } of this.pick(write, unmarked)) {
      this.log.append(n, id, 'insert', this.stamps.of(write), revision, content, born);
    }
  }

  /** A seeded choice of rows, in the order of their numbers. Rows that this batch has written are left out. */
  private pick(write: Write, among: Version[]): Version[] {
    const isFit = (version: Version): boolean => isLive(version) === (write.restore === undefined) && !version.next;
    const pool = among.filter(
      (version) => isFit(version) && (write.delete === 'all' || version.stamp !== this.stamps.current),
    );
    let wanted = this.amounts.picked(write);
    if (wanted === 0) return [];
    const picked = pool.filter((_, index) => this.random() * (pool.length - index) < wanted && wanted-- > 0);
    return this.found(
      write,
      picked.sort((a, b) => a.n - b.n),
    );
  }

  /** Notes a scenario none of whose changes to rows found a row to change. */
  private found<Item>(write: Write, rows: Item[]): Item[] {
    if (write.exact) return rows;
    this.changedRows ||= rows.length > 0;
    const why = write.clear
      ? 'No value could be cleared: no field is set in one sample and null or empty in another.'
      : "None of the scenario's writes found a row to change.";
    this.log.idleWrite = this.changedRows ? undefined : why;
    return rows;
  }
}
