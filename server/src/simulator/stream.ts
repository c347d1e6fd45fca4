import { LRUCache } from 'lru-cache';
import {
  fillIn,
  formatCount,
  getPath,
  type Id,
  type Json,
  type Profile,
  type Random,
  type Row,
  type StreamSpec,
} from '#shared';
import type { ApiRequest } from '#wire/handler.js';
import { Refusal } from '#wire/refusal.js';
import type { CalledStream, Target } from '../faults/fault.js';
import type { Batch } from '../model/batch.js';
import { loadGiven } from '../model/given.js';
import { Listings } from '../model/listing.js';
import { isLive, type Version } from '../model/log.js';
import { cached } from '../model/memo.js';
import { type Page, pageOf } from '../model/page.js';
import { Progress } from '../model/progress.js';
import { type Feed, orderOf, type Query } from '../model/query.js';
import { RowBytes } from '../model/row-bytes.js';
import { pageSizeOf, type Shape } from '../model/shape.js';
import { spansOf } from '../model/spans.js';
import type { Partition } from '../model/streams/partitions.js';
import { Placer } from '../model/streams/placer.js';
import type { StreamLog } from '../model/streams/stream-log.js';
import type { Timeline } from '../model/timeline.js';
import { type Sides, Writer } from '../model/writer.js';
import type { Write } from '../model/writes.js';
import { unhonouredSettings } from '../scenarios/fit.js';
import { withWindowOf } from '../scenarios/real-window.js';
import { writerPlanOf } from '../scenarios/schema.js';
import { readingIn } from '../scenarios/zone.js';
import type { Dialect, DialectContext, Question } from './dialects/dialect.js';
import { dialectOf } from './dialects/index.js';
import { pageCapOf } from './page-cap.js';
import { syncToken } from './paging/cursor.js';
import type { StreamPlan } from './streams/plan.js';
import { isSelector, refuseDeletedParent, selectPartition } from './streams/selection.js';

/** When a batch of writes happens: the run, and how many requests the source has had. */
type Moment = Pick<Batch, 'run' | 'requests' | 'during'>;

/** A client is at the end of a stream when a listing ends and it has been given this share of the rows. */
const NEAR_THE_END = 0.85;
/** The most listings that a fault writes to at once. */
const MOST_TARGETS = { top: 50, children: 3 };

/** One stream of an API: its rows and their history, and how far the client has read them. It has a listing for each partition, or for each parent. */
export class Stream implements CalledStream {
  readonly name: string;
  readonly spec: StreamSpec;
  readonly shape: Shape;
  readonly profile: Profile;
  readonly dialect: Dialect;
  readonly batches: Batch[] = [];
  /** The log's length when this attempt began. */
  attemptStart = 0;
  progress: Progress;
  /** Whether the client is between two pages of a listing. */
  listingOpen = false;

  private readonly writer: Writer;
  private readonly placer: Placer;
  private readonly views = new LRUCache<Partition, Listings>({ max: 256 });
  /** The listings that the client has read to the end in this attempt. */
  private readonly finished = new Set<Partition | undefined>();
  /** The newest tick that the client has been given in this attempt, for each listing. */
  private readonly newest = new Map<Partition | undefined, number>();
  private readonly listings: Listings;
  private readonly bytes: Record<Feed, RowBytes>;
  private readonly cursors: DialectContext['cursors'];
  private pageSize: number;
  /** The log's length when the last batch was noted. */
  private noted = 0;
  /** The log's length before the writes that a client has yet to read: those of this run, or since its last listing. */
  private unreadFrom = 0;

  constructor(
    private readonly plan: StreamPlan,
    readonly log: StreamLog,
    /** Every stream of the source. It is filled as they are made. */
    private readonly all: Stream[],
    private readonly timeline: Timeline,
    random: Random,
  ) {
    const { spec, scenario, rows } = plan;
    const { profile } = spec;
    const { awkwardCursors, resultWindow, pageCap } = scenario.source;
    this.name = spec.name;
    this.spec = spec;
    this.shape = plan.shape;
    this.profile = profile;
    this.placer = new Placer(log, plan.placing, random);
    this.writer = new Writer(log, this.placer, timeline, profile, writerPlanOf(scenario, rows), random);
    for (const note of unhonouredSettings(scenario, profile)) log.notes.add(note);
    this.listings = new Listings(log);
    this.bytes = {
      rows: new RowBytes(log, (version) => log.rowOf(version)),
      changes: new RowBytes(log, (version) => {
        const [op, record] = isLive(version) ? [version.op, log.rowOf(version)] : ['delete', null];
        return { seq: version.seq, op, id: version.id, record };
      }),
    };
    this.cursors = { awkward: awkwardCursors, era: 0, countDepth: resultWindow !== undefined };
    this.dialect = dialectOf({
      profile: readingIn(scenario.source.zone, profile),
      log,
      cursors: this.cursors,
      grant: pageCapOf(pageCap, plan.lowCap),
      now: () => timeline.now(),
      headTick: () => timeline.head?.tick ?? 0,
    });
    this.progress = new Progress(log, 0, 0);
    this.pageSize = pageSizeOf(profile, profile.limit.default);
  }

  /** Refuses writes that cannot be made, so that no stream has any of a batch that another refuses. */
  vet(writes: Write[], batch: Write[]): void {
    const link = this.spec.parent;
    const parentPuts = batch.flatMap(({ stream, put = [] }) => (stream === link?.stream.name ? put : []));
    const comingParents = new Set(parentPuts.map((row) => String(getPath(row, link?.key ?? ''))));
    // The parents that this batch adds are not there yet, so their children are checked as they are written.
    const waits = (name: Json | undefined): boolean =>
      link !== undefined && (this.log.parents?.length === 0 || comingParents.has(String(name)));
    for (const write of writes) {
      if (waits(write.partition)) continue;
      if (write.partition !== undefined) this.log.partitions.named(write.partition);
      for (const row of write.put ?? []) if (!waits(getPath(row, link?.field ?? ''))) this.placer.homeOf(row, write);
    }
    this.writer.refuseImpossible(writes, this.pageSize);
  }

  /** Writes the rows that the source starts with. */
  load(writes: Write[]): void {
    if (this.plan.given) loadGiven(this.plan.given, this.log, this.timeline, this.placer.dealer({}, true));
    else this.write(writes, undefined, true);
  }

  write(writes: Write[], sides?: Sides, isFirst = false): void {
    this.writer.apply(writes, this.pageSize, sides, isFirst);
  }

  /** Takes what was written since the last batch for a run's new rows. */
  startRun(moment: Moment): void {
    this.unreadFrom = this.noted;
    this.endBatch(moment);
  }

  /** Writes in mid-listing are excused for this attempt. Any others are part of what the client must hold. */
  endBatch(moment: Moment): void {
    const { length } = this.log;
    if (length > this.noted) this.batches.push({ from: this.noted, to: length, ...moment });
    this.noted = length;
    this.log.batchStart = length;
    if (moment.during) return;
    this.attemptStart = length;
    this.progress = new Progress(this.log, this.unreadFrom, length);
  }

  startAttempt(): void {
    this.attemptStart = this.log.length;
    this.listingOpen = false;
    this.finished.clear();
    this.newest.clear();
  }

  /** What a request asks of this stream. */
  queryOf(question: Question, { path }: ApiRequest, noteListing: (name: string) => void): Query {
    const { log, spec } = this;
    const byParameter = spec.selectors.some(({ param }) => param);
    // A position can name a row by an id that other listings have too, so the listing has to be known first.
    const partition = selectPartition(log, path, byParameter ? question.query().bounds : []);
    noteListing(partition.name);
    refuseDeletedParent(log, partition);
    return this.queryIn(partition, question);
  }

  queryIn(partition: Partition, question: Question): Query {
    const query = question.query(partition.name);
    return { ...query, bounds: query.bounds.filter((bound) => !isSelector(this.spec, bound)), partition };
  }

  /** The page that answers a query, before any fault. */
  pageFor(asked: Query): Page {
    const query = withWindowOf(this.plan.scenario, this.plan.rows, asked);
    const { feed, position } = query;
    const window = query.window?.silent ? undefined : query.window?.rows;
    if (feed === 'rows' && window !== undefined && (position.offset ?? position.depth ?? 0) >= window) {
      const message = `Only the first ${formatCount(window)} rows of a query can be paged. Start a narrower query.`;
      throw new Refusal(400, 'result-window', message);
    }
    const listing = this.listingsFor(query).find(query);
    const { pastEnd } = this.profile.paging;
    if (pastEnd && position.offset && position.offset >= listing.length) {
      throw new Refusal(pastEnd, 'past-end', 'There is no such page, since the listing ends before it.');
    }
    return pageOf(query, listing);
  }

  /** Most nested children come inside their parents, so faults are placed among those that take a request. */
  progressWith(page: Page): number {
    return Math.min(1, this.progress.with(page.rows) / this.plan.askedShare);
  }

  endsWith(page: Page): boolean {
    if (page.more) return false;
    return this.spec.selectors.length === 0 || (page.rows.length > 0 && this.progressWith(page) >= NEAR_THE_END);
  }

  /** A page's rows as JSON with commas between them, in pieces. */
  bytesOf({ query, rows }: Page): Buffer[] {
    return this.bytes[query.feed].pieces(spansOf(rows));
  }

  /** Notes that a page arrived whole. `logLength` is the log's length when the page was made. */
  delivered(page: Page, logLength: number): void {
    this.pageSize = pageSizeOf(this.profile, page.query.limit);
    this.listingOpen = page.more;
    if (!page.more) this.unreadFrom = logLength;
    const { partition } = page.query;
    if (!page.more) this.finished.add(partition);
    if (this.spec.parent || !this.shape.hasChildren) return;
    this.newest.set(
      partition,
      page.rows.reduce((max, it) => Math.max(max, it.stamp.tick), this.newest.get(partition) ?? 0),
    );
  }

  /** A side call's body with its placeholders filled in. */
  filled(body: Json, { base }: ApiRequest): Json {
    const { profile, log, cursors } = this;
    // A client that asks for the zone must be told the one in which its times are read.
    const zone = this.plan.scenario.source.zone ?? profile.time.zone;
    const values = { base, zone, syncToken: syncToken(undefined, { profile, log, cursors }) };
    return fillIn(body, (name) => new Map(Object.entries(values)).get(name));
  }

  expireCursors(): void {
    this.cursors.era++;
  }

  /** The live rows now, in the API's own order. */
  truth(): Row[] {
    const listing = this.listings.find({ order: orderOf(this.profile), bounds: [] });
    return listing
      .slice(0)
      .filter((version) => isLive(version) && this.log.isReachable(version.n))
      .map((version) => this.log.rowOf(version));
  }

  unreadBeside({ query: { partition } }: Page): Target[] {
    const isUnread = (stream: Stream, it: Partition): boolean => it !== partition && !stream.finished.has(it);
    const { parents, partitions } = this.log;
    if (parents) {
      const unread = parents
        .live()
        .map(({ n }) => partitions.under(n))
        .filter((it) => isUnread(this, it));
      return unread.slice(-MOST_TARGETS.children).map(({ name }) => ({ stream: this.name, partition: name }));
    }
    const unread = this.all.flatMap((stream) =>
      stream.log.partitions.fixed
        .filter((it) => isUnread(stream, it))
        .map(({ name }) => ({ stream: stream.name, partition: name })),
    );
    return unread.slice(0, MOST_TARGETS.top);
  }

  hasNewerParent(listing: Partition | undefined): boolean {
    const above = this.all.find(({ log }) => log === this.log.parents);
    const parent = above?.log.latest[listing?.parent ?? -1];
    if (!above || !parent) return false;
    const home = above.log.partitions.of(parent.n);
    return above.spec.parent ? above.hasNewerParent(home) : (above.newest.get(home) ?? 0) > parent.stamp.tick;
  }

  deletableParentOn({ rows, more }: Page): Id | undefined {
    const children = this.all.filter(({ log }) => log.parents === this.log);
    const hasChildren = ({ n }: Version): boolean => children.some(({ log }) => log.partitions.under(n).size > 0);
    const [parent, later] = rows.filter((row) => isLive(row) && !row.next && hasChildren(row));
    // A page's only row is also its last, from which the next page may have to be found.
    const isAlone = rows.length === 1 && more && (this.shape.counted || !this.shape.losesPlace);
    return parent && (later || isAlone) ? this.log.keyOf(parent) : undefined;
  }

  private listingsFor({ partition }: Query): Listings {
    if (!partition || this.spec.selectors.length === 0) return this.listings;
    return cached(this.views, partition, () => new Listings(this.log, partition.versions));
  }
}
