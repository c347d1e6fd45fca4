// What stands between a client's secrets and all that syncproof prints or writes.
import { escape as percentEncode } from 'node:querystring';
import type { Exchange } from '../messages/exchange.js';
import { Place } from '../messages/place.js';
import { EchoScope, scopeOf } from './echo-scope.js';
import { ExchangeWalker } from './exchange-walker.js';
import { type KnownSecret, secretsOfCommand, secretsOfEnvironment, secretsOfFiles } from './known-secrets.js';
import type { RedactionOptions } from './names.js';
import { Replacer } from './replacer.js';
import { SecretFinder } from './secret-finder.js';

/** A piece of a command's word: plain text, or a secret and the name by which it was given. */
export type Piece = string | { secret: string; name: string };

/** The words of a report that programs read. They are syncproof's own, whatever a password happens to be. */
const OWN_WORDS = new Set(['name', 'status', 'cause', 'kind', 'outcome', 'trial', 'repeat']);

/** Learns secrets from settings and from traffic, and takes them out of text. It reads nothing until it must. */
export class Redactor {
  #options: RedactionOptions = {};
  readonly #commands: { words: string[]; env: Record<string, string | undefined> }[] = [];
  /** Lists that may still grow, and how much of each has been read. */
  readonly #traffic = new Map<readonly { exchange: Exchange }[], number>();
  #state?: { finder: SecretFinder; replacer: Replacer; commands: number };

  /** Takes the user's flags. Call it before anything is redacted. */
  configure(options: RedactionOptions): void {
    this.#options = options;
    this.#state = undefined;
  }

  /** Notes a command, with the variables that it gets beside this process's own, and the config files that it names. */
  learnCommand(words: string[], env: Record<string, string | undefined> = {}): void {
    this.#commands.push({ words, env });
  }

  /** Learns from these exchanges, and from those that are added to the list later. */
  follow(traffic: readonly { exchange: Exchange }[]): void {
    this.#traffic.set(traffic, 0);
  }

  /** The secrets of the environment and of each command so far. */
  known(): KnownSecret[] {
    return [
      ...secretsOfEnvironment(process.env),
      ...this.#commands.flatMap(({ words, env }) => [
        ...secretsOfEnvironment(env),
        ...secretsOfCommand(words),
        ...secretsOfFiles([...words, ...Object.values(env).map(String)]),
      ]),
    ];
  }

  /** Reads all that it was told. Large answers take seconds, so a caller may choose when. */
  catchUp(): { finder: SecretFinder; replacer: Replacer } {
    if (!this.#state) {
      const finder = new SecretFinder(this.#options);
      this.#state = { finder, replacer: new Replacer(finder), commands: -1 };
    }
    const state = this.#state;
    if (state.commands < this.#commands.length) for (const secret of this.known()) state.finder.known(secret);
    state.commands = this.#commands.length;
    for (const [traffic, read] of this.#traffic) {
      for (const { exchange } of traffic.slice(read)) state.finder.read(exchange);
      this.#traffic.set(traffic, traffic.length);
    }
    return state;
  }

  /** For text that comes from a client or an API: a log, a URL, a row. It loses what it gives away itself, too. */
  text(text: string): string {
    if (text === '' || this.#options.redact === false) return text;
    const { finder, replacer } = this.catchUp();
    // A line of JSON in a log is taken apart as JSON.
    const pieces = text.split(/^(\{.*\})$/m);
    for (const piece of pieces) finder.readText(piece);
    const walker = new ExchangeWalker(replacer);
    return pieces.map((piece) => walker.value(piece, new Place(true))).join('');
  }

  /** For syncproof's own messages and reports, which may quote anything: each known credential is taken out. */
  hide<T>(value: T): T {
    if (this.#options.redact === false) return value;
    const { replacer } = this.catchUp();
    const visit = (item: unknown): unknown => {
      if (typeof item === 'string') return replacer.credentials(item);
      if (Array.isArray(item)) return item.map(visit);
      if (item?.constructor !== Object) return item;
      return Object.fromEntries(Object.entries(item).map(([key, it]) => [key, OWN_WORDS.has(key) ? it : visit(it)]));
    };
    return visit(value) as T;
  }

  /** Splits each word of a command at its secrets, so that a line to paste can take them from the environment. */
  split(words: string[]): Piece[][] {
    if (this.#options.redact === false) return words.map((word) => [word]);
    const { finder } = this.catchUp();
    const given = finder.given.map((value) => ({ value, name: 'value' }));
    const heard = [...finder.secrets].flatMap(([value, { kind, scope }]) =>
      kind !== 'value' && scope >= EchoScope.WholeWords ? { value, name: kind === 'email' ? kind : 'value' } : [],
    );
    const long = [...this.known().filter(({ value }) => scopeOf(value, false) > EchoScope.OwnField), ...heard];
    return words.map((word, index) => {
      // A short password is a secret behind its own flag, and nowhere else.
      const flag = words[index - 1]?.match(/^-[\w.-]+$/) ?? [];
      const own = [...secretsOfCommand([...flag, word]), ...given];
      const spelled = [...own, ...long].flatMap(({ value, name }) =>
        [value, percentEncode(Buffer.from(value).toString())]
          .filter((it) => word.includes(it))
          .map((secret) => ({ secret, name })),
      );
      return spelled.sort((a, b) => b.secret.length - a.secret.length).reduce(splitAt, [word]);
    });
  }
}

function splitAt(pieces: Piece[], found: Exclude<Piece, string>): Piece[] {
  return pieces.flatMap((piece) =>
    typeof piece === 'string'
      ? piece.split(found.secret).flatMap((text, i) => (i > 0 ? [found, text] : [text]))
      : [piece],
  );
}

/** A process has one terminal and one set of reports, and so one redactor. */
export const redactor = new Redactor();
