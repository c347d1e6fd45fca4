import type { HttpRequest } from '#shared';
import { Bindings } from '../matching/bindings.js';
import { keyOf, partsOf } from '../matching/parts.js';
import type { MatchRules } from '../matching/rules.js';
import type { Exchange } from '../messages/exchange.js';
import {
  hasPlaceholder,
  placeholdersIn,
  standsForCredential,
  withPlainPlaceholders,
} from '../redaction/placeholders.js';
import { type Entry, Lists, type ParsedRequest } from './entry.js';
import { RedactedIndex } from './redacted-index.js';
import type { Window } from './times.js';
import { Volatile } from './volatile.js';

/** Entries that a request may match, and the test that each of them must still pass. */
export interface Candidates {
  entries: readonly Entry[];
  fits(entry: Entry): boolean;
}

/** The credentials that earlier answers of a redacted recording gave out, or else the client's own. */
function accountOf({ headers }: HttpRequest): string {
  const values = withPlainPlaceholders(Object.values(headers).join('\n'));
  const issued = placeholdersIn(values).filter(standsForCredential);
  const { authorization = '', cookie = '', 'x-api-key': key = '' } = headers;
  return issued.length > 0 ? String(issued.sort()) : `${authorization} ${cookie} ${key}`;
}

const emptyIndex = () => ({ size: 0, byKey: new Lists(), byAccount: new Lists(), redacted: new RedactedIndex() });

/** Holds exchanges and finds those that a request matches. A `Session` hands them out to one client. */
export class Player {
  readonly entries: Entry[] = [];
  readonly bindings = new Bindings();
  /** Most requests come back spelled as they were recorded, and taking one apart costs more than answering it. */
  readonly #parsed = new Map<string, Pick<ParsedRequest, 'parts' | 'exact'>>();
  #index = emptyIndex();
  #indexedVersion = 0;

  constructor(
    public rules: MatchRules,
    readonly volatile = new Volatile(),
  ) {}

  /** `window` is when the client can have made the request. */
  parse(request: HttpRequest, window: Window = [0, 0]): ParsedRequest {
    const { parts, exact } = this.#parsed.get(this.#textOf(request)) ?? this.#takeApart(request);
    return { parts, exact, account: accountOf(request), window };
  }

  add(exchange: Exchange, window?: Window): Entry {
    const entry = { ...this.parse(exchange.request, window), number: this.entries.length + 1, exchange };
    this.entries.push(entry);
    this.#parsed.set(this.#textOf(exchange.request), entry);
    this.volatile.hear(exchange);
    return entry;
  }

  /** Matches by other rules from now on. */
  setRules(rules: MatchRules): void {
    this.rules = rules;
    this.#parsed.clear();
    this.#index = emptyIndex();
    for (const entry of this.entries) {
      Object.assign(entry, this.#takeApart(entry.exchange.request));
      this.#parsed.set(this.#textOf(entry.exchange.request), entry);
    }
  }

  /** Equal for the same request. It changes when one of the request's values is found to be volatile. */
  keyOf(request: ParsedRequest): string {
    this.#indexed();
    return this.volatile.mask(request).key;
  }

  /** The entries that the request's own account made, to the letter. */
  own({ account, exact }: ParsedRequest): readonly Entry[] {
    return this.#indexed().byAccount.get(account + exact);
  }

  same(request: ParsedRequest): readonly Entry[] {
    return this.#indexed().byKey.get(this.keyOf(request));
  }

  /** The entries with placeholders for which the request may have sent a value. */
  redacted(request: ParsedRequest): Candidates[] {
    const { redacted } = this.#indexed();
    return redacted.candidates(this.volatile.mask(request).parts).map(({ labels, entries }) => ({
      entries,
      fits: ({ parts }) => labels.every((label) => this.bindings.fits(parts.get(label), request.parts.get(label))),
    }));
  }

  /** The entries that the request matches, in order. Of each list with placeholders, the last `most` are tried. */
  find(request: ParsedRequest, most = Infinity): readonly Entry[] {
    const same = this.same(request);
    if (same.length > 0) return same;
    const fitting = this.redacted(request).flatMap(({ entries, fits }) => entries.slice(-most).filter(fits));
    return fitting.sort((a, b) => a.number - b.number);
  }

  #textOf({ method, url, headers, body }: HttpRequest): string {
    let text = `${method} ${url}\n`;
    for (const name in headers) if (this.rules.matchesHeader(name.toLowerCase())) text += `${name}: ${headers[name]}\n`;
    return body.length > 0 ? `${text}\n${body.toString('latin1')}` : text;
  }

  #takeApart(request: HttpRequest): Pick<ParsedRequest, 'parts' | 'exact'> {
    const parts = partsOf(request, this.rules);
    return { parts, exact: keyOf(parts) };
  }

  #indexed(): ReturnType<typeof emptyIndex> {
    if (this.#indexedVersion !== this.volatile.version) this.#index = emptyIndex();
    this.#indexedVersion = this.volatile.version;
    const index = this.#index;
    for (; index.size < this.entries.length; index.size++) {
      const entry = this.entries[index.size] as Entry;
      const { parts, key } = this.volatile.settle(entry);
      index.byKey.add(key, entry);
      index.byAccount.add(entry.account + entry.exact, entry);
      if (hasPlaceholder(key)) index.redacted.add(entry, parts);
    }
    return index;
  }
}
