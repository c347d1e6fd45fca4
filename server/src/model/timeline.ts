import { type Clock, DAY, HOUR, type Profile } from '#shared';
import { cached } from './memo.js';

/** One moment of the source's logical clock, shared by the rows written at it. */
export interface Stamp {
  tick: number;
  time: number;
  /** Set where the time is not that of the write: it lies in the future, or the row shows none. */
  odd?: 'future' | 'absent';
}

export const FIRST_TIME = Date.UTC(2026, 1, 1);
export const MINUTE = 60_000;

/** The first twelve ticks of the readings end the months of their year. Later ones lie a day apart. */
export const monthOfTick = (tick: number): number =>
  Date.UTC(2026, Math.min(tick, 12), 1) + Math.max(0, tick - 12) * DAY;

/** Hands out ticks, and for each a time that is strictly later at the precision that the API shows. */
export class Timeline {
  /** The smallest step of time that the API shows, in milliseconds. */
  readonly unit: number;
  readonly wall: boolean;
  readonly startedAt: number;
  private stamps: Stamp[] = [];
  /** The stamps of the rows that the source starts with, by their time. */
  private readonly earlier = new Map<number, Stamp>();
  private readonly sharing: [follower: Stamp, leader: Stamp][] = [];
  private readonly hasExclusiveEnd: boolean;
  /** How many of the stamps have been handed out. It is less than all only within `together`. */
  private given = 0;

  /** With `monthly`, the first twelve ticks are the months of the readings' year. */
  constructor(
    profiles: Profile[],
    private readonly clock: Clock,
    readonly monthly: boolean,
    /** The simulated time from one tick to the next. */
    private readonly stepMs = DAY,
  ) {
    this.startedAt = clock.now();
    const coarse = profiles
      .flatMap((profile) => [profile.time, profile.where, ...profile.filters])
      .some((it) => it?.precision === 's' || it?.format === 'epoch-s');
    this.unit = coarse ? 1000 : 1;
    this.wall = profiles.some(({ clock }) => clock === 'wall');
    this.hasExclusiveEnd = profiles.some(
      ({ filters, where }) => where?.ops.lt ?? filters.some(({ op }) => op === 'lt'),
    );
  }

  get head(): Stamp | undefined {
    return this.stamps[this.given - 1];
  }

  /** The stamp `ticks` behind the newest, as far as there are any. */
  behind(ticks: number): Stamp {
    return this.stamps[this.given - 1 - ticks] ?? this.stamps[0] ?? this.next();
  }

  /** Continues after a stamp that came with a user's own rows. */
  resume(stamp: Stamp): void {
    const { tick, time } = this.stamps.at(-1) ?? stamp;
    this.given = this.stamps.push({ tick: Math.max(tick, stamp.tick), time: Math.max(time, stamp.time) });
  }

  /** Runs the writes of several streams at the same ticks, so that real time need not pass for each stream. */
  together<Share>(shares: Share[], write: (share: Share) => void): void {
    const start = this.given;
    for (const share of shares) {
      this.given = start;
      try {
        write(share);
      } finally {
        this.given = this.stamps.length;
      }
    }
  }

  /** The stamp for a time before the source started. Such times come in any order, so `endPast` gives it its tick. */
  past(time: number): Stamp {
    return cached(this.earlier, time, () => ({ tick: 0, time }));
  }

  /** Has `endPast` give a stamp with an odd time the tick of the write that it stands for. */
  shareTick(follower: Stamp, leader: Stamp): void {
    this.sharing.push([follower, leader]);
  }

  /** Numbers the past stamps of all streams so far, in the order of their times. */
  endPast(): void {
    const resumed = this.stamps.filter((stamp) => this.earlier.get(stamp.time) !== stamp);
    this.stamps = [...this.earlier.values()].sort((a, b) => a.time - b.time);
    for (const [index, stamp] of this.stamps.entries()) stamp.tick = index + 1;
    for (const [follower, leader] of this.sharing) follower.tick = leader.tick;
    this.given = this.stamps.length;
    for (const stamp of resumed) this.resume(stamp);
  }

  next(): Stamp {
    if (this.given < this.stamps.length) return this.stamps[this.given++] as Stamp;
    const tick = (this.head?.tick ?? 0) + 1;
    const stamp = { tick, time: this.wall ? this.realTime() : this.simulatedTime(tick) };
    this.given = this.stamps.push(stamp);
    return stamp;
  }

  /** The source's time: after every write so far, and before the next. */
  now(): number {
    return this.wall ? this.clock.now() : (this.head?.time ?? FIRST_TIME - DAY) + HOUR;
  }

  /**
   * How long until a client that asks for rows "up to now" is given the newest write. With `past`, until its
   * clock reads later than that write, at the API's precision.
   */
  unsettledMs(past = false): number {
    if (!this.wall || !this.head) return 0;
    const exclusive = past || this.hasExclusiveEnd;
    const wait = this.head.time + (exclusive ? this.unit : 1) - this.clock.now();
    // Rows that a user dated far ahead are not worth waiting for.
    return wait > MINUTE ? 0 : Math.max(0, wait);
  }

  private simulatedTime(tick: number): number {
    if (this.monthly && tick <= 12) return monthOfTick(tick);
    return this.head ? this.head.time + this.stepMs : FIRST_TIME;
  }

  private realTime(): number {
    // Rounded up: a write must come after any marker that a client has already taken from its own clock.
    const after = Math.max(this.clock.now(), this.head?.time ?? 0);
    return (Math.floor(after / this.unit) + 1) * this.unit;
  }
}
