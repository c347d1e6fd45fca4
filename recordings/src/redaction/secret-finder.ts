import { isUtf8 } from 'node:buffer';
import type { Exchange } from '../messages/exchange.js';
import { Place } from '../messages/place.js';
import { type DetailKind, detailKindOf, namesPerson } from './details.js';
import { EchoScope, isLabel, scopeOf } from './echo-scope.js';
import { isEmail, replaceEmails } from './emails.js';
import { ExchangeWalker, type Visitor } from './exchange-walker.js';
import { isSetting, Names, type RedactionOptions } from './names.js';
import { hasPlaceholder, isPlaceholder, type PlaceholderKind, Placeholders } from './placeholders.js';
import { isJwt, randomRuns, secretsByShape, UUID } from './shapes.js';

export interface Secret {
  kind: PlaceholderKind;
  /** Set for a personal detail, which gets a stand-in. */
  detail?: DetailKind;
  scope: EchoScope;
  /** The words of the field in which the server first gave it, if it did. A client may send such a value back. */
  issuedAs?: string;
  /** Whether an answer holds it, so that a client may parse its placeholder. */
  isInAnswer?: boolean;
  /** Where it was first found, in words for the user. */
  where: string;
}

export const GIVEN = 'given by value';

/** What a credential is made of: the halves of `user:password`, also in base64, or the values of `a="…", b="…"`. */
function piecesOf(value: string, place: Place): [text: string, isAmbiguous: boolean][] {
  const [, token] = /^(?:bearer|token|basic) +(\S+)$/i.exec(value) ?? [];
  if (token) return [[token, false], ...piecesOf(token, place)];
  if (!/authorization( secret)?$|^user info/.test(place.words)) return [];
  const decoded = Buffer.from(value, 'base64');
  const pair = value.includes(':') || !isUtf8(decoded) ? value : decoded.toString();
  const [, user, password = ''] = /^([^:]*):(.*)$/s.exec(pair) ?? [];
  // Some APIs take the key as the user name.
  if (user !== undefined)
    return [
      [pair, false],
      [password, false],
      [user, user.length < 16],
    ];
  const values = [...value.matchAll(/(\w{1,50})="?([^",\s=]+)/g)];
  return values.map(([, name = '', text = '']) => [text, !/token|key|signature|credential/i.test(name)]);
}

function looksRandom(value: string): boolean {
  return !/\s|:\/\//.test(value) && /\d/.test(value) && scopeOf(value, false) === EchoScope.Everywhere;
}

/** True for a `token` in a `Link` header, in `next` or in `links[].body`, but not for one in `links.download`. */
function leadsToPage({ parent }: Place): boolean {
  const around: string[] = [];
  for (let at = parent; at?.name; at = at.parent) around.push(at.words);
  if (around.some((words) => /(^| )(next|prev|previous|paging|pagination|cursor)( |$)/.test(words))) return true;
  return around.some((words) => /^links?$/.test(words)) && around.every((words) => /^(links?|href|body)$/.test(words));
}

/** Whoever has a webhook's address can post to it, so its random part is a credential. */
function webhookKeysIn(text: string, { words, parent }: Place): string[] {
  if (!text.startsWith('http')) return [];
  const isHook =
    /hook|callback/.test(words) ||
    (/hook/.test(parent?.words ?? '') && /^(target|endpoint|address)/.test(words)) ||
    /^https?:\/\/(web)?hooks?\./.test(text);
  const segments = isHook
    ? text
        .replace(/[?#].*/s, '')
        .split('/')
        .slice(3)
    : [];
  return segments.filter((it) => !hasPlaceholder(it) && (UUID.test(it) || randomRuns(it)[0] === it));
}

const CURSOR =
  /(cursor|after|before|marker|continuation)$|^(next|prev|previous|page|offset|next page|page info)$|(page|next|sync|skip|delta|continuation) ?token$/;

/** The first pass over a recording: it learns which values are sensitive, and changes none. */
export class SecretFinder implements Visitor {
  readonly secrets = new Map<string, Secret>();
  /** Values of a plain `token`, and JWTs, that the server gave as the way to the next page. */
  readonly #pagingTokens = new Set<string>();
  /** The values of each plain `name`, until the rest of their rows has shown whether they are people's. */
  readonly #plainNames: [value: string, place: Place][] = [];
  /** The values that may be followed beyond their own field, in the order in which that was found. */
  readonly echoing: string[];
  /** The secrets that the user gave by value. */
  readonly given: string[];
  readonly names: Names;

  constructor(
    options: RedactionOptions = {},
    readonly placeholders = new Placeholders(),
  ) {
    this.names = new Names(options);
    this.given = options.redactValues ?? [];
    this.echoing = [...this.given];
    for (const value of this.given)
      this.secrets.set(value, { kind: 'secret', scope: EchoScope.Everywhere, where: GIVEN });
  }

  read(exchange: Exchange): void {
    if (exchange.request.body.includes('$')) this.names.learnVariables(exchange.request.body.toString());
    new ExchangeWalker(this).exchange(exchange);
    this.#settleNames();
  }

  /** Reads a log, a URL or any other text that is no part of an exchange. */
  readText(text: string): void {
    new ExchangeWalker(this).value(text, new Place(true));
    this.#settleNames();
  }

  /** Whether the name of the place marks the value as sensitive. */
  isSensitive(value: string, place: Place): boolean {
    const sensitivity = this.names.of(place);
    // An OAuth code is long; a country's or a product's is not.
    const isCode = sensitivity === 'none' && place.words === 'code' && place.carrier === 'param' && value.length >= 20;
    if ((sensitivity === 'none' && !isCode) || sensitivity === 'kept' || value === '' || isPlaceholder(value))
      return false;
    if (sensitivity === 'personal') return true;
    if (place.carrier === 'cookie' && isSetting(place.words) && isLabel(value)) return false;
    if (sensitivity === 'if-random') return looksRandom(value);
    if (sensitivity === 'if-key') return randomRuns(value)[0] === value;
    const isCount = place.words.endsWith('tokens') && /^\d+$/.test(value);
    return !isCount && !this.#isPagingToken(value, place);
  }

  #isPagingToken(value: string, place: Place): boolean {
    return place.words === 'token' && this.#pagingTokens.has(value) && !this.secrets.has(value);
  }

  whole(value: string, place: Place, isNumber?: boolean): string | undefined {
    this.placeholders.reserve(value);
    const known = isNumber ? this.secrets.get(value) : undefined;
    if (known?.where === GIVEN) known.kind = 'number';
    if (place.words === 'token' && !place.inRequest && leadsToPage(place)) this.#pagingTokens.add(value);
    if (CURSOR.test(place.words) && isJwt(value)) this.#pagingTokens.add(value);
    // The pieces of a paging token such as `next:a1b2` are no credentials either.
    if (!this.isSensitive(value, place)) {
      this.#findDetail(value, place);
      return this.#isPagingToken(value, place) ? value : undefined;
    }
    const sensitivity = this.names.of(place);
    const isAmbiguous = sensitivity === 'ambiguous';
    const kind = isNumber ? 'number' : isEmail(value) ? 'email' : sensitivity === 'personal' ? 'value' : 'secret';
    const issuedAs = place.inRequest || isAmbiguous ? undefined : place.words;
    this.#note(value, place, { kind, scope: scopeOf(value, isAmbiguous), issuedAs });
    if (kind === 'secret') this.#noteShapes(value, place);
    for (const [part, isAmbiguous] of piecesOf(value, place)) {
      this.#note(part, place, { kind: isEmail(part) ? 'email' : 'secret', scope: scopeOf(part, isAmbiguous) });
    }
    return value;
  }

  text(text: string, place: Place): string {
    if (this.names.of(place) === 'kept') return text;
    this.#noteShapes(text, place);
    for (const key of webhookKeysIn(text, place))
      this.#note(key, place, { kind: 'secret', scope: EchoScope.Everywhere });
    return replaceEmails(text, (address) => {
      this.#note(address, place, { kind: 'email', scope: EchoScope.WholeWords });
      return address;
    });
  }

  binary(bytes: string, place: Place): string {
    this.#noteShapes(bytes, place);
    return bytes;
  }

  origin(origin: string): string {
    return origin;
  }

  /** Notes a secret that was found some other way, as in the client's settings. */
  known({ value, where }: { value: string; where: string }): void {
    if (isPlaceholder(value) || this.#pagingTokens.has(value)) return;
    const older = this.secrets.get(value);
    const scope = Math.max(scopeOf(value, false), older?.scope ?? 0);
    this.secrets.set(value, older && !older.detail ? { ...older, scope } : { kind: 'secret', scope, where });
    this.echoing.push(value);
  }

  #findDetail(value: string, place: Place): void {
    const detail = detailKindOf(value, place);
    if (!detail || this.names.of(place) === 'kept' || hasPlaceholder(value)) return;
    if (detail === 'name') this.#plainNames.push([value, place]);
    else this.#noteDetail(value, place, detail);
  }

  #settleNames(): void {
    const people = new Set([...new Set(this.#plainNames.map(([, place]) => place))].filter(namesPerson));
    for (const [value, place] of this.#plainNames.splice(0))
      if (people.has(place)) this.#noteDetail(value, place, 'name');
  }

  #noteDetail(value: string, place: Place, detail: DetailKind): void {
    const scope = Math.min(scopeOf(value, false), EchoScope.WholeWords);
    const issuedAs = place.inRequest ? undefined : place.words;
    if (!this.secrets.has(value)) this.#note(value, place, { kind: 'value', detail, scope, issuedAs });
  }

  #noteShapes(text: string, place: Place): void {
    for (const value of secretsByShape(text)) {
      if (this.#pagingTokens.has(value)) continue;
      this.#note(value, place, { kind: 'secret', scope: EchoScope.Everywhere });
      if (place.inRequest || !isJwt(value)) continue;
      // Its placeholder keeps the claims, so they are searched too.
      for (const part of value.split('.', 2))
        new ExchangeWalker(this).claims(Buffer.from(part, 'base64url').toString());
    }
  }

  #note(value: string, place: Place, found: Omit<Secret, 'where'>): void {
    const older = this.secrets.get(value);
    if (found.scope > (older?.scope ?? EchoScope.OwnField)) this.echoing.push(value);
    // What is a credential anywhere gets no stand-in.
    const secret = older && !older.detail ? older : { ...found, where: place.description };
    secret.scope = Math.max(found.scope, older?.scope ?? EchoScope.OwnField);
    secret.isInAnswer ||= !place.inRequest;
    if (found.kind === 'number') secret.kind = 'number';
    this.secrets.set(value, secret);
  }
}
