import { type MatchOptions, type MatchRules, matchRules } from '#recordings/matching/rules.js';
import type { Exchange, Recording } from '#recordings/messages/exchange.js';
import type { Entry, ParsedRequest } from '#recordings/player/entry.js';
import { Player } from '#recordings/player/player.js';
import { Session } from '#recordings/player/session.js';
import { redactor } from '#recordings/redaction/redactor.js';
import type { HttpRequest } from '#shared';
import type { Origins } from '../../network/origins.js';
import { type LiveApi, mayPass } from './live-api.js';
import { Replies } from './replies.js';
import { type KnownRequest, type SessionKind, SweepSession } from './session.js';

/** A recording says when it began, but not how long it took. */
const RECORDING_MS = 3_600_000;
/** The API's patience is the user's too, so a request that it keeps failing is given up for all trials. */
const MOST_TRIES = 3;

/** It has either a live API or a recording. */
export interface UpstreamSettings {
  live?: LiveApi;
  recording?: Recording;
  origins: Origins;
  matching: MatchOptions;
}

/** Where a sweep's answers come from: a recording, or the real API behind a player of what it has answered. */
export class Upstream {
  readonly player: Player;
  readonly replies: Replies;
  /** The entries that a fault-free attempt got. */
  readonly reference = new Set<Entry>();
  readonly #distrusted = new Set<Entry>();
  readonly #fetching = new Map<string, Promise<Entry | Exchange>>();
  readonly #failures = new Map<string, number>();
  /** Discovery and the first attempt read a recording one after the other. */
  readonly #firstSession: Session;
  #knowsHeaders: boolean;

  /** `older` is set where these are fresh reads, to confirm what its answers showed. */
  constructor(
    readonly settings: UpstreamSettings,
    private readonly older?: Upstream,
  ) {
    const { recording, origins } = settings;
    this.player = new Player(older?.player.rules ?? this.#rulesFor(recording), older?.player.volatile);
    this.replies = new Replies(origins);
    redactor.follow(this.player.entries);
    this.#firstSession = new Session(this.player);
    this.#knowsHeaders = Boolean(older ?? recording);
    const from = recording?.recordedAt ? Date.parse(recording.recordedAt) : 0;
    for (const exchange of recording?.exchanges ?? []) this.player.add(exchange, [from, from + RECORDING_MS]);
  }

  /** What a recording of the sweep holds: discovery, the first attempt, and the requests of recoveries. */
  exchanges(): Exchange[] {
    const kept = this.player.entries.filter((it) => this.reference.has(it) || !this.#distrusted.has(it));
    return kept.map((it) => (this.reference.has(it) ? it.exchange : { ...it.exchange, optional: true }));
  }

  session(kind: SessionKind): SweepSession {
    const isFirst = kind === 'first' || kind === 'discovery';
    if (!isFirst && !this.#knowsHeaders) {
      // A header of unknown meaning counts once it is seen to select the answer.
      this.#knowsHeaders = true;
      this.player.setRules(this.#rulesFor({ exchanges: this.exchanges() }));
    }
    // Trials run side by side and against the clock, so none of them should wait for this.
    if (kind === 'fault-free') redactor.catchUp();
    const writes = this.older?.session(isFirst ? 'fault-free' : kind);
    return new SweepSession(this, kind, isFirst ? this.#firstSession : new Session(this.player), writes);
  }

  /** The same API with no memory of its reads. Undefined for a recording. */
  afresh(): Upstream | undefined {
    return this.settings.live && new Upstream(this.settings, this);
  }

  /** Keeps new answers that did not agree with the reference's out of a saved recording. */
  distrust(requests: KnownRequest[]): void {
    for (const { entry } of requests) this.#distrusted.add(entry);
  }

  hasGivenUp(parsed: ParsedRequest): boolean {
    return (this.#failures.get(this.player.keyOf(parsed)) ?? 0) >= MOST_TRIES;
  }

  /** Asks the API once, however many trials want the answer. A failure that may pass is given bare, and not kept. */
  fetch(live: LiveApi, request: HttpRequest, parsed: ParsedRequest): Promise<Entry | Exchange> {
    const key = this.player.keyOf(parsed);
    const keep = (exchange: Exchange): Entry | Exchange => {
      this.#fetching.delete(key);
      if (!mayPass(exchange)) return this.player.add(exchange, parsed.window);
      this.#failures.set(key, (this.#failures.get(key) ?? 0) + 1);
      return exchange;
    };
    const fetching = this.#fetching.get(key) ?? live.send(request).then(keep);
    this.#fetching.set(key, fetching);
    return fetching;
  }

  #rulesFor(traffic = { exchanges: [] as Exchange[] }): MatchRules {
    return { ...matchRules(traffic, this.settings.matching), byOrigin: true };
  }
}
