import type { Harness } from './client.js';

/** Runs cases on warm starts of the client where it can. No finding rests on one. */
export class WarmStart {
  private warm: Promise<Harness | undefined> | undefined;

  /** `holdsTheRows` makes a fault-free attempt, and says whether it ends with the rows of a cold one. */
  constructor(
    private readonly cold: Harness,
    private readonly holdsTheRows: (warm: Harness) => Promise<boolean>,
  ) {}

  /** A case that is not clean is run again cold. If it is clean then, no case is started warm again. */
  async run<T>(play: (harness: Harness) => Promise<T>, isClean: (result: T) => boolean): Promise<T> {
    this.warm ??= this.cold.warmed?.()?.then((it) => this.verified(it));
    const warm = await this.warm;
    if (!warm) return play(this.cold);
    const first = await play(warm);
    if (isClean(first)) return first;
    const second = await play(this.cold);
    if (isClean(second)) this.warm = Promise.resolve(undefined);
    return second;
  }

  /** Whatever goes wrong here would not have gone wrong cold, or will show there. */
  private async verified(warm: Harness | undefined): Promise<Harness | undefined> {
    return warm && (await this.holdsTheRows(warm).catch(() => false)) ? warm : undefined;
  }
}
