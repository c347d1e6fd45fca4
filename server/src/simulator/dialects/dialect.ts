import type { Profile } from '#shared';
import type { ApiRequest, Reply } from '#wire/handler.js';
import type { Refusal } from '#wire/refusal.js';
import type { Page } from '../../model/page.js';
import type { Feed, Query } from '../../model/query.js';
import type { PagingContext } from '../paging/style.js';

/** What a dialect may know of the stream that it speaks for. */
export interface DialectContext extends PagingContext {
  /** The page size that the source allows a client that asks for so many rows. */
  grant(asked: number, listing: Profile): number;
  headTick(): number;
  /** The source's time. */
  now(): number;
}

/** One request, as a dialect has read it. */
export interface Question {
  /** The request as the journal shows it. */
  description: string;
  /** The parameters that were accepted and had no effect. */
  ignored: [name: string, value: string][];
  /** Throws a `Refusal` where the request asks for something that the API does not have. Ids are those of `partition`. */
  query(partition?: string): Query;
  /** `rows` is the page's rows as JSON with commas between them, in pieces. Without it, the reply lacks its records. */
  reply(page: Page, rows: Buffer[] | undefined): Reply;
}

/** A wire format. Faults and the verdict see only the queries that it reads and the pages that it is given. */
export interface Dialect {
  /** Throws a `Refusal` where the request cannot be read at all. A request that asks for no rows gets its reply. */
  read(request: ApiRequest, feed: Feed): Question | Reply;
  refuse(refusal: Refusal): Reply;
}
