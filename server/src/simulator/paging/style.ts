import type { Profile } from '#shared';
import type { Page } from '../../model/page.js';
import type { Order, Position } from '../../model/query.js';
import type { StreamLog } from '../../model/streams/stream-log.js';

export interface PagingContext {
  profile: Profile;
  log: StreamLog;
  cursors: {
    /** Cursors hold `+`, `/` and `=`. */
    awkward: boolean;
    /** Cursors from an earlier era have expired. */
    era: number;
    countDepth: boolean;
  };
}

/** `param` is the parameter that is being read, and `partition` the listing that was asked for. */
export type ReadingContext = PagingContext & { order: Order; limit: number; param: string; partition?: string };

export interface PagingStyle {
  /** `text` is the value of a paging parameter. */
  read(text: string, context: ReadingContext): Position;
  /** The value for that parameter which gives the page after this one. */
  next(page: Page, context: PagingContext): string | number;
}
