import type { Version } from './log.js';
import type { StreamLog } from './streams/stream-log.js';

/**
 * How far a client has got through a run's new rows. It counts rows, not places, so it means the same for any page
 * size, order or strategy.
 */
export class Progress {
  private awaited: Set<number> | undefined;
  private total = 0;

  /** The new rows are those written between the two lengths of the log. With none, all rows count. */
  constructor(
    private readonly log: StreamLog,
    private readonly from: number,
    private readonly to: number,
  ) {}

  with(page: readonly Version[]): number {
    const awaited = this.rows();
    const gained = page.filter(({ n }) => awaited.has(n)).length;
    return this.total === 0 ? 1 : (this.total - awaited.size + gained) / this.total;
  }

  delivered(page: readonly Version[]): void {
    const awaited = this.rows();
    for (const { n } of page) awaited.delete(n);
  }

  private rows(): Set<number> {
    if (!this.awaited) {
      const fresh = this.log.versions.slice(this.from, this.to).filter(({ op }) => op !== 'purge');
      this.awaited = new Set((fresh.length > 0 ? fresh : this.log.live()).map(({ n }) => n));
      this.total = this.awaited.size;
    }
    return this.awaited;
  }
}
