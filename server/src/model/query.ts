import type { Id, OrderBy, Profile } from '#shared';
import type { Bound } from './bound.js';
import type { Partition } from './streams/partitions.js';

/** A stream can be read as a listing of its rows, or as a feed of its changes. */
export type Feed = 'rows' | 'changes';

/** What the cursors of one listing remember of its first request. */
export interface Chain {
  /** The log's length then. */
  began?: number;
  /** The log's length that its sync token stood for. */
  since?: number;
  /** Its parameters, and which of the profile's listings it was for. */
  params?: [string, string][];
  listing?: number;
}

/** Where a page starts. With neither `after` nor `offset`, at the top. */
export interface Position {
  /** A sort key and an id. With no id, all rows at that key are passed over; with an empty one, none. */
  after?: { key: number; id?: Id };
  /** The page ends just before this place. */
  before?: Position['after'];
  offset?: number;
  /** The cursor as it was sent, and how many rows its chain has covered. */
  cursor?: string;
  depth?: number;
  nonce?: number;
  chain?: Chain;
}

export interface Order {
  /** A change feed, and the rows since a sync token, are in the order of the log. */
  by: OrderBy | 'tick' | 'seq';
  descending: boolean;
  /** Among tied rows, the ids run against the direction. */
  reversesTies?: boolean;
}

/** A request for a page, in terms that no longer depend on the API's shape. */
export interface Query {
  feed: Feed;
  order: Order;
  /** The page size that was asked for, and the one granted. */
  asked: number;
  limit: number;
  position: Position;
  bounds: Bound[];
  /** Whether tombstones are listed, or nothing else. Default: true. */
  tombstones?: boolean | 'only';
  /** The most rows that the client wants of the whole listing. */
  total?: number;
  /** The most rows that the API lets one query reach. A silent window looks like the end. */
  window?: { rows: number; silent: boolean };
  /** For a snapshot: the log's length when it was taken. */
  asOf?: number;
  /** The next position is a time, so a page must reach past the time that it starts at. */
  pagesByTime?: boolean;
  /** Set by the stream, where it has several listings. */
  partition?: Partition;
}

/** Where an API has ticks, they order its rows more finely than its modified times do. */
export function orderOf({ order, fields }: Profile, by = order.by, descending = order.direction === 'desc'): Order {
  const key = by === 'modified' && fields.tick ? 'tick' : by;
  return order.ties === 'reversed' && by !== 'id'
    ? { by: key, descending, reversesTies: true }
    : { by: key, descending };
}
