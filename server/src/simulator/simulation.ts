import { type Clock, clip, type Profile, type StreamSpec, seededRandom, stringifyJson, systemClock } from '#shared';
import { type ApiRequest, jsonReply, type Reply } from '#wire/handler.js';
import { Refusal } from '#wire/refusal.js';
import { ArmedFaults } from '../faults/armed.js';
import { type Call, hasFailed, type Supervisor } from '../faults/fault.js';
import type { FaultSpec } from '../faults/index.js';
import { standingHeaders } from '../handler/quota.js';
import { type Entry, Journal } from '../model/journal.js';
import type { Page } from '../model/page.js';
import { Timeline } from '../model/timeline.js';
import { byHand, type Write } from '../model/writes.js';
import type { Scenario } from '../scenarios/schema.js';
import { trapOf } from '../scenarios/traps.js';
import { stepOf } from '../scenarios/zone.js';
import { Auth } from './auth.js';
import { detailReply, sideReply } from './beside.js';
import { buildStreams } from './build.js';
import type { Question } from './dialects/dialect.js';
import { type Arrival, entryOf } from './entry.js';
import { ignoredInputs } from './ignored-inputs.js';
import { type Plan, planOf, type SourceOptions } from './options.js';
import { routeOf, type SideRoute } from './routes.js';
import type { Stream } from './stream.js';
import { aimedByHand, faultsAimedByHand } from './streams/by-hand.js';
import { streamFor } from './streams/router.js';

function addHeaders(reply: Reply, call: Pick<Call, 'now' | 'quota' | 'retryAt'>, profile: Profile): void {
  Object.assign(reply.headers, standingHeaders(call, profile));
  // A client cannot be blamed for coming back before a time that it was not told.
  if (!reply.headers['Retry-After']) call.retryAt = undefined;
}

/** One isolated, simulated API: a clock, faults and a journal over its streams. It knows nothing of HTTP. */
export class Simulation {
  readonly plan: Plan;
  readonly scenario: Scenario;
  readonly clock: Clock;
  readonly timeline: Timeline;
  /** Each after its parent. A source with no `streams` has one, with no name. */
  readonly streams: [Stream, ...Stream[]];
  readonly specs: StreamSpec[];
  readonly journal = new Journal();
  readonly faults: ArmedFaults;
  run = 0;
  attempt = 1;
  trapSprung = false;
  supervisor: Supervisor = {};
  onRequest: ((entry: Entry) => void) | undefined;

  private readonly auth: Auth;
  private clockOffset = 0;
  /** The URL that the last request called, for the links in nested lists. */
  private base = 'http://localhost';

  constructor(options: SourceOptions = {}) {
    this.plan = planOf(options);
    const { streams, played, seed, monthly, faults } = this.plan;
    this.scenario = played;
    this.specs = streams.map(({ spec }) => spec);
    const profiles = this.specs.map(({ profile }) => profile);
    const clock = options.clock ?? systemClock;
    this.clock = { now: () => clock.now() + this.clockOffset, sleep: (ms, signal) => clock.sleep(ms, signal) };
    this.timeline = new Timeline(profiles, this.clock, monthly, stepOf(played));
    this.streams = buildStreams(this.plan, this.timeline, () => this.base) as [Stream];
    this.auth = new Auth(this.streams[0].profile.auth);
    this.faults = new ArmedFaults(seededRandom(~seed));
    this.addFaults(faults);
    this.advance();
  }

  /** Applies the writes before the next run, and arms its faults. Runs past the scenario's last are calm. */
  advance(): void {
    const { writes = [], faults = [] } = this.scenario.runs[this.run] ?? {};
    this.writeTogether(writes, (stream, own) => (this.run === 0 ? stream.load(own) : stream.write(own)));
    this.run++;
    for (const stream of this.streams)
      stream.startRun({ run: this.run, requests: this.journal.requests, during: false });
    this.faults.endRun();
    this.faults.arm(faults, false);
    this.attempt = 0;
    this.restart();
  }

  /** Marks a new start of the client within the run. */
  restart(): void {
    this.attempt++;
    for (const stream of this.streams) stream.startAttempt();
    this.faults.endAttempt();
    this.auth.reset();
  }

  write(writes: Write[]): void {
    const aimed = aimedByHand(writes.map(byHand), this.specs);
    this.writeTogether(aimed, (stream, own) => stream.write(own));
    this.endBatch(this.streams.some(({ listingOpen }) => listingOpen));
  }

  /** Arms faults that outlast the run. */
  addFaults(faults: FaultSpec[]): void {
    this.faults.arm(faultsAimedByHand(faults, this.specs), true);
  }

  moveClock(ms: number): void {
    this.clockOffset += ms;
  }

  /** Waits until the newest write lies in the past. It takes no time on the simulated clock. */
  async settle(): Promise<void> {
    const wait = this.timeline.unsettledMs();
    if (wait > 0) await this.clock.sleep(wait + 1);
  }

  /** Takes a request through route, query, page, faults and reply, and writes it in the journal. */
  handle(request: ApiRequest): Reply {
    const { run, attempt, streams } = this;
    const stream = (streams.length > 1 && streamFor(request, streams)) || streams[0];
    this.base = request.base;
    const arrival: Arrival = {
      request: this.journal.requests + 1,
      run,
      attempt,
      time: this.clock.now(),
      method: request.method,
      url: clip(request.path, 500),
      logLength: stream.log.length,
    };
    try {
      const route = routeOf(request, stream.profile, streams);
      if (!('feed' in route)) return this.answerPlainly(stream, this.replyBeside(stream, route, request), arrival);
      arrival.stream = stream.name;
      const question = stream.dialect.read(request, route.feed);
      if (!('query' in question)) return this.answerPlainly(stream, question, { ...arrival, stream: undefined });
      arrival.url = question.description;
      arrival.ignored = ignoredInputs(request, question.ignored, stream.profile);
      const query = stream.queryOf(question, request, (name) => Object.assign(arrival, { partition: name }));
      return this.answerPage(stream, request, question, stream.pageFor(query), arrival);
    } catch (error) {
      if (error instanceof Refusal) return this.refuse(stream, error, arrival);
      throw error;
    }
  }

  private replyBeside(stream: Stream, route: SideRoute, request: ApiRequest): Reply {
    if ('id' in route) return detailReply(route.id, stream);
    if ('token' in route) return jsonReply(Buffer.from(stringifyJson(this.auth.issue())));
    this.auth.sawSideCall(route.side.path);
    return sideReply(route.side, (template) => stream.filled(template, request));
  }

  private answerPlainly(stream: Stream, reply: Reply, arrival: Arrival): Reply {
    Object.assign(reply.headers, standingHeaders({ now: arrival.time }, stream.profile));
    this.record(entryOf(arrival, reply));
    return reply;
  }

  /** A wrong request counts against a rate limit too, and is told where it stands. */
  private refuse(stream: Stream, refusal: Refusal, arrival: Arrival): Reply {
    const call: Pick<Call, 'now' | 'instead' | 'quota' | 'retryAt'> = { now: arrival.time, instead: refusal };
    const faults = this.faults.applyLimits(call, this.attempt);
    const reply = stream.dialect.refuse(call.instead as Refusal);
    addHeaders(reply, call, stream.profile);
    this.record(entryOf(arrival, reply, call, faults));
    return reply;
  }

  private answerPage(stream: Stream, request: ApiRequest, question: Question, first: Page, arrival: Arrival): Reply {
    const call: Call = {
      now: arrival.time,
      page: first,
      instead: this.auth.check(request),
      writes: [],
      laterWrites: [],
      stream,
      supervisor: this.supervisor,
      bytes: () => stream.bytesOf(call.page),
      linger: (effect) => this.faults.linger(effect),
      persist: (effect) => this.faults.linger(effect, true),
      expire: (what) => (what === 'token' ? this.auth.expire() : stream.expireCursors()),
    };
    const faults = this.faults.apply(call, this.attempt);
    const { page, instead } = call;
    const reply =
      instead instanceof Refusal
        ? stream.dialect.refuse(instead)
        : (instead ?? question.reply(page, call.withoutRecords ? undefined : call.bytes()));
    reply.delivery = call.delivery;
    // An SDK that retries without reading the error's body would otherwise be kept from exiting by the open socket.
    if (instead && reply.status >= 400) reply.headers.Connection = 'close';
    addHeaders(reply, call, stream.profile);
    const entry = entryOf(arrival, reply, call, faults);

    if (call.writes.length > 0) {
      const served = page.listing.slice(0, hasFailed(call) ? page.start : page.end);
      const sides = { served, unserved: page.listing.slice(served.length) };
      for (const writes of [call.writes, call.laterWrites]) {
        this.writeTogether(writes, (it, own) => it.write(own, it === stream ? sides : undefined), stream);
        this.endBatch(true);
      }
      // Real time must pass the write, or a client that marks its place by its own clock would get away with it.
      reply.waitMs = this.timeline.unsettledMs(true);
    }
    if (entry.delivered) {
      stream.delivered(page, entry.logLength);
      if (this.faults.needsProgress) stream.progress.delivered(page.rows);
      if (this.scenario.trap) this.trapSprung ||= trapOf(this.scenario.trap).sprung(page);
    }
    this.record(entry);
    return reply;
  }

  /** A write that names no stream is for `usual`. */
  private writeTogether(writes: Write[], apply: (stream: Stream, own: Write[]) => void, usual = this.streams[0]): void {
    const shares = this.streams.map((stream) => ({
      stream,
      own: writes.filter((it) => (it.stream ?? usual.name) === stream.name),
    }));
    for (const { stream, own } of shares) stream.vet(own, writes);
    this.timeline.together(shares, ({ stream, own }) => apply(stream, own));
  }

  private endBatch(during: boolean): void {
    for (const stream of this.streams) stream.endBatch({ run: this.run, requests: this.journal.requests, during });
  }

  private record(entry: Entry): void {
    this.journal.add(entry);
    this.onRequest?.(entry);
  }
}
