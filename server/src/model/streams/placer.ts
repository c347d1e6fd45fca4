import { clip, getPath, InputError, isId, type Random, type Row } from '#shared';
import { isLive, type Version } from '../log.js';
import type { Write } from '../writes.js';
import type { Partition } from './partitions.js';
import type { StreamLog } from './stream-log.js';

export interface PlacerRules {
  /** The children of a parent that has several pages of them. */
  longList: number;
  /** Set where a correct client would never learn that an old parent has a new child. */
  onlyNewParents: boolean;
  /** The last partition gets none of the first rows, and every row that is written late. */
  latePartition: boolean;
}

/** So many children go to parents that the seed picks before, and between, the long lists. */
const SCATTERED = 4;
/** Where the parents with long lists stand among all. Neither is the first or the last that a client reads. */
const LONG_LISTS_AT = [0.4, 0.75];

const liveIn = ({ versions }: Partition): Version[] => versions.filter((it) => !it.next && isLive(it));

/** Says which of a stream's listings each write lands in. */
export class Placer {
  private turn = 0;

  constructor(
    private readonly log: StreamLog,
    private readonly rules: PlacerRules,
    private readonly random: Random,
  ) {}

  /** The same writes, split so that each of them that is about one listing names it. */
  plan(writes: Write[], pageSize: number, isFirst: boolean): Write[] {
    if (this.log.spec.selectors.length === 0) return writes;
    return writes.flatMap((write): Write[] => {
      if (write.put) return write.put.map((row) => ({ ...write, put: [row], partition: this.homeOf(row, write) }));
      if (write.insert === undefined) return [write];
      if (write.partition === undefined && this.log.parents && this.parentKinds(isFirst).length === 0) return [];
      if (write.insert !== 'page' && write.insert !== 'fill') return [write];
      const { partitions } = this.log;
      const own = write.partition === undefined ? undefined : [partitions.named(write.partition)];
      const listings = own ?? (this.log.parents ? [this.dealer(write, isFirst)()] : partitions.fixed);
      return listings.map((it) => {
        const insert = pageSize - (write.insert === 'fill' ? liveIn(it).length % pageSize : 0);
        return { ...write, insert, partition: it.name };
      });
    });
  }

  /** The rows that a write can pick from, where it names a listing. */
  rowsFor({ partition }: Write): Version[] | undefined {
    return partition === undefined ? undefined : liveIn(this.log.partitions.named(partition));
  }

  /** The partition of a row that a user puts. A row cannot move, and a new one must say where it belongs. */
  homeOf(row: Row, { partition }: Write): string {
    const { log } = this;
    const { partitions, spec } = log;
    const key = log.keyIn(row);
    const old = key === undefined ? undefined : log.find(key);
    const homes = [
      old && partitions.of(old.n),
      partitions.statedBy(row),
      partition === undefined ? undefined : partitions.named(partition),
    ];
    const [home, other] = new Set(homes.filter((it) => it !== undefined));
    const id = getPath(row, spec.profile.fields.id);
    const what = `The row ${isId(id) ? `"${clip(String(id))}" ` : ''}of ${spec.name}`;
    if (home && other)
      throw new InputError('bad-row', `${what} is under "${home.name}", and cannot move to "${other.name}".`);
    const only = partitions.fixed.length === 1 ? partitions.fixed[0] : undefined;
    if (home ?? only) return ((home ?? only) as Partition).name;
    const fields = partitions.fields.map(([field]) => `"${field}"`).join(' and ');
    throw new InputError(
      'bad-row',
      `${what} is new, so say where it belongs: ${fields && `give it ${fields}, or `}give the write a "partition".`,
    );
  }

  /** The parents that can get children: the old ones, and those that this batch added. */
  private parentKinds(isFirst: boolean): Version[][] {
    const parents = this.log.parents as StreamLog;
    const isNew = ({ n }: Version): boolean => isFirst || parents.asOf(n, parents.batchStart ?? 0) === undefined;
    const live = parents.live();
    const old = this.rules.onlyNewParents ? [] : live.filter((it) => !isNew(it));
    return [old, live.filter(isNew)].filter((kind) => kind.length > 0);
  }

  /** Partitions take new rows in turn. Most parents get no children or a few, and two get a long list each. */
  dealer({ late, partition }: Write, isFirst: boolean): () => Partition {
    const { partitions, parents, spec } = this.log;
    if (partition !== undefined) return () => partitions.named(partition);
    const { longList, latePartition } = this.rules;
    if (!parents) {
      const { fixed } = partitions;
      const isSplit = latePartition && fixed.length > 1;
      const among = isSplit && isFirst ? fixed.slice(0, -1) : isSplit && late !== undefined ? fixed.slice(-1) : fixed;
      return () => among[this.turn++ % among.length] as Partition;
    }
    let kinds: Version[][] | undefined;
    let dealt = 0;
    return () => {
      kinds ??= this.parentKinds(isFirst);
      const k = dealt++;
      const round = Math.floor(k / (SCATTERED + longList));
      const at = k % (SCATTERED + longList) < SCATTERED ? undefined : LONG_LISTS_AT[round];
      const among = kinds[(at === undefined ? k : round) % kinds.length] ?? [];
      const parent = among[Math.floor((at ?? this.random()) * among.length)];
      if (!parent)
        throw new InputError(
          'bad-row',
          `${spec.name} has rows, but ${parents.spec.name} has none to be their parents.`,
        );
      return partitions.under(parent.n);
    };
  }
}
