import { compareIds } from '#shared';
import type { ChangeLog, Version } from './log.js';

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

/** The listed versions that pass a test, ascending by (key, id). It catches up with the log when it is read. */
export class View {
  private sorted: Version[] = [];
  private applied = 0;

  constructor(
    private readonly log: ChangeLog,
    private readonly keyOf: (version: Version) => number,
    private readonly accepts: (version: Version) => boolean,
  ) {}

  rows(): readonly Version[] {
    if (this.applied === this.log.length) return this.sorted;
    const written = this.log.versions.slice(this.applied);
    this.applied = this.log.length;
    const added = written.filter((version) => !version.next && version.op !== 'purge' && this.accepts(version));
    if (written.length > SPLICE_LIMIT) {
      this.sorted = this.sorted
        .filter((version) => !version.next)
        .concat(added)
        .sort(this.compare);
      return this.sorted;
    }
    for (const { previous } of written) {
      const index = previous ? this.indexOf(previous) : -1;
      if (previous && this.sorted[index] === previous) this.sorted.splice(index, 1);
    }
    for (const version of added) this.sorted.splice(this.indexOf(version), 0, version);
    return this.sorted;
  }

  private readonly compare = (a: Version, b: Version): number =>
    this.keyOf(a) - this.keyOf(b) || compareIds(a.id, b.id);

  private indexOf(version: Version): number {
    return firstIndex(0, this.sorted.length, (index) => this.compare(this.sorted[index] as Version, version) >= 0);
  }
}
