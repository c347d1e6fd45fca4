import { Place } from '../messages/place.js';
import { detailKindsOf, mayBeOtherData } from './details.js';
import { EchoScope, isInScope } from './echo-scope.js';
import { Echoes, isWord, SHORTEST_ECHO } from './echoes.js';
import { replaceEmails } from './emails.js';
import { ExchangeWalker, type Visitor } from './exchange-walker.js';
import { inShapeOf, type PlaceholderKind, splitAtPlaceholders } from './placeholders.js';
import { GIVEN, type Secret, type SecretFinder } from './secret-finder.js';
import type { Suspects } from './suspects.js';

export interface ReplacerOptions {
  /** Is shown what is left of each text. */
  suspects?: Suspects;
  /** By personal detail. One that has none gets a placeholder. */
  standIns?: Map<string, string>;
  /** Gives what to write in the place of a placeholder, for text that is only shown. */
  mask?: (value: string, kind: PlaceholderKind) => string;
}

/** So many personal values are looked for in base64, hex and other escapes too. Credentials always are. */
const MOST_ENCODED = 10_000;
const LOOSE_TEXT = new Place(true);

const lastWord = (words: string): string => words.slice(words.lastIndexOf(' ') + 1);

/** The second pass: it replaces what the first found, wherever it shows up. */
export class Replacer implements Visitor {
  /** The secrets that it has replaced at least once. */
  readonly replaced = new Set<string>();
  readonly #echoes = new Echoes();

  #echoesIndexed = 0;
  /** Whether a personal detail was first in a request. The client then has it itself, and will send no stand-in. */
  readonly #isClients = new Map<string, boolean>();
  readonly #standIns: Set<string>;

  constructor(
    readonly finder: SecretFinder,
    readonly options: ReplacerOptions = {},
  ) {
    this.#standIns = new Set(options.standIns?.values());
  }

  whole(value: string, place: Place, isNumber?: boolean): string | undefined {
    const secret = this.finder.secrets.get(value);
    if (!secret) return undefined;
    if (secret.detail) return this.#wholeDetail(value, place, isNumber);
    const isEcho = isNumber && (secret.where === GIVEN || (secret.scope >= EchoScope.WholeWords && !place.holdsId));
    const replaces = isEcho || this.finder.isSensitive(value, place) || this.#isSentBack(value, place);
    return replaces ? this.#placeholder(value) : undefined;
  }

  text(text: string, place: Place): string {
    // Echoes come before addresses: a password may hold an @.
    const echoless = this.#withoutShortValues(this.binary(text, place));
    if (this.finder.names.of(place) === 'kept') return echoless;
    const edited = replaceEmails(echoless, (address) => this.#placeholder(address, 'email'));
    this.options.suspects?.look(edited, place);
    if (!place.inRequest) return edited;
    // As in `$filter=name eq 'Bob'`.
    return edited.replace(/(['"])([^'"]+)\1/g, (quoted, quote, value) =>
      this.#isSentBack(value, place) ? quote + this.#replacement(value, place) + quote : quoted,
    );
  }

  binary(text: string, place: Place): string {
    return this.#withoutEchoes(text, place, () => true);
  }

  /** Takes credentials out of text, and leaves all else. */
  credentials(text: string): string {
    return this.#withoutEchoes(text, LOOSE_TEXT, ({ kind }) => kind === 'secret');
  }

  #withoutEchoes(text: string, place: Place, isWanted: (secret: Secret) => boolean): string {
    const { echoing, secrets } = this.finder;
    for (; this.#echoesIndexed < echoing.length; this.#echoesIndexed++) {
      const value = echoing[this.#echoesIndexed] as string;
      const { kind, scope = EchoScope.OwnField } = secrets.get(value) ?? {};
      if (value.length < SHORTEST_ECHO || scope === EchoScope.OwnField) continue;
      if (kind === 'secret' || this.#echoesIndexed < MOST_ENCODED) this.#echoes.add(value);
      else this.#echoes.addPlain(value);
    }
    return this.#echoes.replace(text, (echo) => {
      const secret = secrets.get(echo.value);
      // A stand-in that happens to be someone's real detail is not replaced a second time.
      if (!secret || !isWanted(secret) || this.#standIns.has(echo.value)) return undefined;
      const { kind, scope } = secret;
      if (kind !== 'secret' && this.finder.names.of(place) === 'kept') return undefined;
      if (!(kind === 'email' ? echo.isWord || echo.isEncoded : isInScope(scope, place, echo))) return undefined;
      this.replaced.add(echo.value);
      if (echo.isEncoded) return this.#placeholder(echo.written, kind === 'secret' ? 'secret' : 'value');
      const placeholder = this.#replacement(echo.value, place);
      return echo.written === echo.value ? placeholder : encodeURIComponent(placeholder);
    });
  }

  /** Only what the user gave is taken out of a host name, which is in lower case. */
  origin(origin: string): string {
    const [scheme, host = ''] = origin.split('//');
    const labels = host.split('.').map((label) => {
      const value = this.finder.given.find((one) => one.toLowerCase() === label);
      return value === undefined ? label : this.#placeholder(value).toLowerCase();
    });
    return `${scheme}//${labels.join('.')}`;
  }

  /** A detail is replaced wherever it is a whole value, so that joins and cursors still work. */
  #wholeDetail(value: string, place: Place, isNumber?: boolean): string | undefined {
    if (this.finder.names.of(place) === 'kept' || place.carrier === 'key') return undefined;
    const isOwnField = detailKindsOf(place).length > 0;
    const isCursor =
      !/^[\d.]+$/.test(value) && !place.inRow && (place.isPaging || /^(since|from|start)/.test(place.words));
    if (!isOwnField && mayBeOtherData(value) && !isCursor) return undefined;
    return this.#replacement(value, place, isOwnField, isNumber);
  }

  #replacement(value: string, place: Place, isOwnField = false, isNumber = false): string {
    if (!this.finder.secrets.get(value)?.detail) return this.#placeholder(value);
    if (!this.#isClients.has(value)) this.#isClients.set(value, place.inRequest);
    const takesStandIn = !this.#isClients.get(value) || (isOwnField && !place.inRequest);
    const standIn = takesStandIn ? this.options.standIns?.get(value) : undefined;
    this.replaced.add(value);
    if (standIn !== undefined) return standIn;
    return isNumber && !this.options.mask ? this.finder.placeholders.for(value, 'number') : this.#placeholder(value);
  }

  /** A given value that is too short for an echo is replaced where it is a whole word. */
  #withoutShortValues(text: string): string {
    return this.finder.given.reduce((edited, value) => {
      if (value.length >= SHORTEST_ECHO || !edited.includes(value)) return edited;
      const pieces = splitAtPlaceholders(edited).map((piece, i) =>
        i % 2
          ? piece
          : piece.replaceAll(value, (_, at) =>
              isWord(piece, at, at + value.length) ? this.#placeholder(value) : value,
            ),
      );
      return pieces.join('');
    }, text);
  }

  /** On replay the client gets a placeholder and sends that back, so the request must hold it too, however short. */
  #isSentBack(value: string, place: Place): boolean {
    const { issuedAs, detail } = this.finder.secrets.get(value) ?? {};
    if (detail && this.#standIns.has(value)) return false;
    if (issuedAs === undefined || !place.inRequest || ['header', 'key'].includes(place.carrier)) return false;
    if (this.finder.names.of(place) === 'kept') return false;
    // A small number is more likely a limit or a position, unless it goes by the same name.
    return !/^\d{1,4}$/.test(value) || place.carrier === 'path' || lastWord(issuedAs) === lastWord(place.words);
  }

  #placeholder(value: string, otherwise: 'secret' | 'value' | 'email' = 'secret'): string {
    const { kind = otherwise, isInAnswer, where } = this.finder.secrets.get(value) ?? {};
    this.replaced.add(value);
    if (this.options.mask) return this.options.mask(value, kind);
    const placeholder = this.finder.placeholders.for(value, kind);
    if (kind !== 'secret' || !isInAnswer || where === GIVEN) return placeholder;
    return inShapeOf(value, placeholder, (claims) => new ExchangeWalker(this).claims(claims));
  }
}
