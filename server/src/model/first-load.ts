import { DAY, getPath, type Profile, parseTime, type Row } from '#shared';
import type { Dataset } from './datasets/dataset.js';
import { isDailyReport } from './shape.js';
import { FIRST_TIME, MINUTE, monthOfTick, type Stamp, type Timeline } from './timeline.js';

/** Over two years, so that a client's date windows and its start date are tested. */
const HISTORY = 800 * DAY;
/** Samples that are older than this show where the user's own history begins. */
const YEAR = 365 * DAY;
/** Of each ten rows, one was last changed a moment ago, and one halfway between its creation and now. */
const EDITED = { of: 10, lately: 3, halfway: 7 };

export interface FirstLoadPlan {
  ticks: number;
  /** So many of the last ticks lie a minute apart, so that a write which is some ticks late is only minutes late. */
  recentTicks: number;
  /** A tick takes the first of these times that lies between its own and the next one's. */
  including: number[];
  keepsSampleTimes: boolean;
}

/** A time that a row brings in one of its fields. */
export function timeIn(row: Row, field: string | undefined, { time }: Profile): number | undefined {
  return field === undefined ? undefined : parseTime(getPath(row, field), time.format, time.zone);
}

/** Dates the rows that a source starts with. */
export class FirstLoad {
  private readonly own: ({ born: number; modified: number } | undefined)[] = [];
  private readonly stamps: Stamp[] = [];
  private readonly start: number;
  private readonly editsRows: boolean;
  private readonly isDaily: boolean;

  constructor(
    private readonly timeline: Timeline,
    private readonly plan: FirstLoadPlan,
    dataset: Dataset,
    profile: Profile,
  ) {
    const { fields } = profile;
    const { wall, startedAt } = timeline;
    let [oldest, newest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    // A feed of events lists the writes as they were made, so their times must rise.
    const hasEvents = [profile, ...profile.also].some(({ events }) => events);
    for (const [n, row] of ((plan.keepsSampleTimes && !profile.events && dataset.ownSamples) || []).entries()) {
      const born = timeIn(row, fields.created, profile) ?? timeIn(row, fields.modified, profile);
      if (born === undefined) continue;
      const modified = timeIn(row, fields.modified, profile) ?? born;
      // Later writes carry real time, so a sample from the future would put them behind every client's bookmark.
      if (wall && Math.max(born, modified) > startedAt) continue;
      this.own[n] = { born, modified };
      [oldest, newest] = [Math.min(oldest, born), Math.max(newest, modified)];
    }
    if (wall) this.start = oldest < startedAt - YEAR ? oldest : Math.floor((startedAt - HISTORY) / DAY) * DAY;
    else this.start = Math.max(FIRST_TIME, (Math.floor(newest / DAY) + 1) * DAY);
    this.isDaily = isDailyReport(profile);
    // Where rows show their tick, they are listed by it, and a scenario's counts for each tick must hold.
    this.editsRows = wall && fields.modified !== undefined && fields.tick === undefined && !hasEvents;
  }

  /** The stamp of the load's `index`th tick, from 0. */
  stampAt(index: number): Stamp {
    this.stamps[index] ??= this.timeline.past(this.timeAt(index));
    return this.stamps[index];
  }

  /** When row `n`, which is inserted at the load's `index`th tick, was created and last changed. */
  datesOf(n: number, index: number): { born: Stamp; stamp: Stamp } {
    const own = this.own[n];
    if (own) return { born: this.timeline.past(own.born), stamp: this.timeline.past(own.modified) };
    const last = this.plan.ticks - 1;
    let editedAt = index;
    if (this.editsRows && n % EDITED.of === EDITED.lately)
      editedAt = Math.max(index, last - (n % this.plan.recentTicks));
    if (this.editsRows && n % EDITED.of === EDITED.halfway) editedAt = Math.ceil((index + last) / 2);
    return { born: this.stampAt(index), stamp: this.stampAt(editedAt) };
  }

  private timeAt(index: number): number {
    const { wall, monthly, startedAt, unit } = this.timeline;
    if (!wall) return monthly ? monthOfTick(index + 1) : this.start + index * DAY;
    const { ticks, recentTicks } = this.plan;
    // A report has rows for each of its last days.
    const daysAgo = this.isDaily ? ticks - index - 1 : 0;
    if (ticks - index <= recentTicks)
      return (Math.floor((startedAt - daysAgo * DAY - (ticks - index) * MINUTE) / unit) + 1) * unit;
    const step = (startedAt - recentTicks * (this.isDaily ? DAY : MINUTE) - this.start) / (ticks - recentTicks);
    const time = this.start + index * step;
    const wanted = this.plan.including.find((it) => it >= time && it < time + step);
    if (wanted !== undefined) return wanted;
    // The first rows of a day lie at its very start, which is where one window of dates ends and the next begins.
    const midnight = Math.floor(time / DAY) * DAY;
    return time - midnight < step && midnight >= this.start ? midnight : Math.floor(time / 1000) * 1000;
  }
}
