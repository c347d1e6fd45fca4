import type { StreamLog } from './streams/stream-log.js';
import type { Amount, Write } from './writes.js';

export interface Size {
  rows: number;
  /** How many times the scenario's own number of rows the source has. */
  scale: number;
}

/** Turns the numbers and shares of a write into rows of this source. */
export class Amounts {
  constructor(
    private readonly size: Size,
    private readonly log: StreamLog,
  ) {}

  inserted(write: Write, pageSize: number): number {
    const { insert = 0, hardValues } = write;
    if (insert === 'page') return pageSize;
    if (insert === 'fill') return pageSize - (this.log.live().length % pageSize);
    // Scaled down, a batch of hard values would lack some of them.
    return Math.max(this.count(insert, write), hardValues && typeof insert === 'number' ? insert : 0);
  }

  /** How many rows an update, a delete or a restore is for. */
  picked(write: Write): number {
    const amount = write.update ?? write.delete ?? write.restore ?? 0;
    return amount === 'all' ? Number.POSITIVE_INFINITY : this.count(amount, write);
  }

  /** Gives a test of whether the `k`th row of an insert lies in the slice. */
  within(slice: Write['withhold'], write: Write): (k: number) => boolean {
    const from = slice ? this.count(slice.from, write) : 0;
    const to = slice ? from + this.count(slice.count, write) : 0;
    return (k) => k >= from && k < to;
  }

  private count(amount: Amount, { exact }: Write): number {
    const { rows, scale } = this.size;
    const count = typeof amount === 'number' ? amount * (exact ? 1 : scale) : (Number.parseFloat(amount) * rows) / 100;
    return count > 0 ? Math.max(1, Math.round(count)) : 0;
  }
}
