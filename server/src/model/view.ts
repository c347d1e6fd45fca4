import type { Version } from './log.js';

/** Up to this many writes are spliced in one by one. Past it, one merge is cheaper. */
const SPLICE_LIMIT = 32;

/** The first index in [from, to) at which `reached` holds, given that it then holds to the end. */
export function firstIndex(from: number, to: number, reached: (index: number) => boolean): number {
  let [low, high] = [from, to];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The listed versions that pass a test, in the order of `compare`. It catches up with the log when it is read. */
export class View {
  private sorted: Version[] = [];
  private applied = 0;

  constructor(
    private readonly written: readonly Version[],
    private readonly compare: (a: Version, b: Version) => number,
    private readonly accepts: (version: Version) => boolean,
  ) {}

  rows(): readonly Version[] {
    const from = this.applied;
    this.applied = this.written.length;
    if (this.applied - from > SPLICE_LIMIT) this.merge(from);
    else if (this.applied > from) this.splice(this.written.slice(from));
    return this.sorted;
  }

  private readonly lists = (version: Version): boolean =>
    !version.next && version.op !== 'purge' && this.accepts(version);

  /** New rows mostly come in order, and seeing so takes far less than a sort, which copies them all. */
  private merge(from: number): void {
    const rows = this.sorted.filter((version) => !version.next);
    let inOrder = true;
    for (let index = from; index < this.written.length; index++) {
      const version = this.written[index] as Version;
      if (!this.lists(version)) continue;
      inOrder &&= rows.length === 0 || this.compare(rows[rows.length - 1] as Version, version) <= 0;
      rows.push(version);
    }
    this.sorted = inOrder ? rows : rows.sort(this.compare);
  }

  private splice(written: Version[]): void {
    for (const { previous } of written) {
      const index = previous ? this.indexOf(previous) : -1;
      if (previous && this.sorted[index] === previous) this.sorted.splice(index, 1);
    }
    for (const version of written.filter(this.lists)) this.sorted.splice(this.indexOf(version), 0, version);
  }

  private indexOf(version: Version): number {
    return firstIndex(0, this.sorted.length, (index) => this.compare(this.sorted[index] as Version, version) >= 0);
  }
}
