import { DAY, type Profile } from '#shared';
import type { Dataset } from './datasets/dataset.js';
import { FirstLoad } from './first-load.js';
import type { Stamp, Timeline } from './timeline.js';
import type { Write } from './writes.js';

/** What a scenario needs of its rows' times. */
export interface Dating {
  /** The most ticks by which any write is late. */
  mostLate: number;
  needsTies: boolean;
}

export interface Insert {
  write: Write;
  count: number;
}

/** With `spread`, rows come in pairs, so that ties stay, up to this many ticks. */
const SPREAD_TICKS = 1200;
const FUTURE = 400 * DAY;

/** Hands out the stamps for one batch of writes after another. */
export class BatchStamps {
  /** The stamp that the batch's writes share, once one of them has needed it. */
  current: Stamp | undefined;
  /** Set while the rows that the source starts with are written. `tick` counts from 0. */
  private load: { dates: FirstLoad; tick: number } | undefined;
  private isFirst = false;

  constructor(
    private readonly timeline: Timeline,
    private readonly dating: Dating,
    private readonly dataset: Dataset,
    private readonly profile: Profile,
  ) {}

  get whySamplesAreRedated(): string {
    if (!this.isFirst) return 'this scenario writes them after its first run';
    if (this.dating.needsTies) return 'this scenario needs rows that share a time';
    return 'it is empty, lies in the future, or does not fit api.time.format';
  }

  /** `firstLoad` is given for the rows that the source starts with. */
  begin(firstLoad: Insert[] | undefined): void {
    this.current = undefined;
    this.isFirst = firstLoad !== undefined;
    if (!firstLoad) return;
    const { mostLate, needsTies } = this.dating;
    const rows = firstLoad.reduce((sum, { count }) => sum + count, 0);
    const plan = {
      ticks: firstLoad.reduce((sum, it) => sum + Math.max(0, Math.ceil(it.count / this.rowsPerTick(it)) - 1), 1),
      recentTicks: Math.max(2, mostLate) + 1,
      including: firstLoad.flatMap(({ write }) => write.including ?? []).map(Date.parse),
      keepsSampleTimes: !needsTies || (this.dataset.ownSamples?.length ?? 0) <= rows / 10,
    };
    this.load = { dates: new FirstLoad(this.timeline, plan, this.dataset, this.profile), tick: 0 };
  }

  end(): void {
    if (this.load) this.timeline.endPast();
    this.load = undefined;
  }

  rowsPerTick({ write: { spread, ticks = 1 }, count }: Insert): number {
    const spreads = spread && this.isFirst && this.timeline.wall && this.profile.fields.tick === undefined;
    return spreads ? Math.max(2, Math.ceil(count / SPREAD_TICKS)) : Math.max(1, Math.ceil(count / ticks));
  }

  nextTick(): void {
    this.current = undefined;
    if (this.load) this.load.tick++;
  }

  /** When a write happens. */
  of({ late }: Write): Stamp {
    const { load, timeline } = this;
    if (late !== undefined) return load ? load.dates.stampAt(Math.max(0, load.tick - late)) : timeline.behind(late);
    this.current ??= load ? load.dates.stampAt(load.tick) : timeline.next();
    return this.current;
  }

  /** The stamp that a write's rows show, which its `time` can make another than that of the write. */
  shownBy(write: Write): Stamp {
    const stamp = this.of(write);
    return this.redate(stamp, write.time && (write.time === 'future' ? stamp.time + FUTURE : null));
  }

  ofNewRow(n: number, write: Write): { stamp: Stamp; born: Stamp } {
    const { load } = this;
    if (load && write.late === undefined && !write.time) return load.dates.datesOf(n, load.tick);
    const stamp = this.shownBy(write);
    return { stamp, born: write.time === 'absent' ? this.of(write) : stamp };
  }

  /** The stamp of a write at `now` whose row shows another time, or with null none. */
  redate(now: Stamp, time: number | null | undefined): Stamp {
    if (time === undefined) return now;
    const odd = time === null ? 'absent' : time > now.time ? 'future' : undefined;
    const own: Stamp = { tick: now.tick, time: time ?? 0, odd };
    if (this.load) this.timeline.shareTick(own, now);
    return own;
  }
}
