// The one change that gets out of a client's private files: a credential that a real server has replaced.
import { closeSync, ftruncateSync, mkdirSync, mkdtempSync, openSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { fileError, smallFile, warn } from '#shared';
import { statOf } from './paths.js';

/** A name and its value, as JSON, YAML, TOML, a .env file and a form all write them. */
const SETTING = /([\w.-]{0,80}(?:token|refresh|secret|key))["']?[ \t]*[:=][ \t]*["']?([^\s"',&{}[\]]+)/gi;
const REFRESH_NAME = /refresh.?token$|^refresh$/i;
/** These come with a new refresh token, and may be all that works after it. */
const COMPANION_NAME = /access.?token$/i;
const POSITION_NAME = /page|next|sync|delta|continu/i;
/** Anything shorter could stand in a file by chance. */
const SHORTEST = 8;
const MOST_BYTES = 256 * 1024;
/** These may quote a token, but no client reads its own from them. */
const RECORDS = /\.(log|md|jsonl|har)$|-wal$/;

/** One byte is one character, so that a file of any encoding is written back as it was. */
const textOf = (file: string): string | undefined =>
  RECORDS.test(file) ? undefined : smallFile(file, MOST_BYTES)?.toString('latin1');

/** In place and in one write, so that the file keeps its owner and its links, and no kill leaves a stray file. */
function save(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    const fd = openSync(file, statOf(file) ? 'r+' : 'w', 0o600);
    writeFileSync(fd, text, 'latin1');
    ftruncateSync(fd, text.length);
    closeSync(fd);
  } catch (cause) {
    throw fileError('save a rotated credential in', file, cause);
  }
}

const settingsIn = (text = ''): [name: string, value: string][] =>
  /token|refresh|secret|key/i.test(text) ? [...text.matchAll(SETTING)].map(([, name = '', it = '']) => [name, it]) : [];

/** The same for a request or an answer, whose values are escaped as JSON or as a form. */
const valuesIn = (text: string): [name: string, value: string][] =>
  settingsIn(text).map(([name, it]) => [name, text.includes('{') ? it.replaceAll('\\/', '/') : percentDecode(it)]);

const isToken = (value: string): boolean => value.length >= SHORTEST && !/REDACTED|^undefined$/.test(value);

const plainName = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

export const holdsRefreshToken = (file: string): boolean => /refresh.?token|"refresh"/i.test(textOf(file) ?? '');

/** The same, but not for a mere mention, as in a schema or a redacted recording. */
export const holdsLiveToken = (file: string): boolean =>
  holdsRefreshToken(file) &&
  settingsIn(textOf(file)).some(([name, value]) => REFRESH_NAME.test(name) && isToken(value));

/** Keeps the user's files up with the credentials that real servers issue, and free of all others. */
export class Credentials {
  /** What the real API has replaced, and by what, in order. */
  readonly #rotated: [old: string, next: string][] = [];
  /** Every value that is no news: it was in the user's files, or in an answer that passed through syncproof. */
  readonly #seen = new Set<string>();
  readonly #saved = new Set<string>();
  /** The client keeps its token in a form of its own, in which one of syncproof's would not be recognised. */
  #mayMislead = false;

  /** `files` are where a credential is looked for before the client has shown where it keeps one. */
  constructor(private readonly files: string[]) {}

  /** Notes what these files of the user's hold now, which a client may write back long after it has been replaced. */
  remember(files: string[]): void {
    for (const file of files) for (const [, value] of settingsIn(textOf(file))) this.#seen.add(value);
  }

  /** Looks for credentials in one more file, from now on. */
  add(file: string): void {
    if (!this.files.includes(file)) this.files.push(file);
    this.remember([file]);
    this.#update(file);
  }

  /** Hears a token call before the client gets its answer, so that no kill comes between a rotation and its saving. */
  hear(asked: string, answer: string, isReal: boolean): void {
    const sent = new Map(valuesIn(asked).map(([name, value]) => [plainName(name), value]));
    for (const [name, value] of sent) this.#mayMislead ||= !isReal && REFRESH_NAME.test(name) && !this.#seen.has(value);
    for (const [name, next] of valuesIn(answer)) {
      const old = sent.get(plainName(name)) ?? '';
      const isNew = isReal && !POSITION_NAME.test(name) && old !== next && !this.#seen.has(next);
      if (isNew && Math.min(old.length, next.length) >= SHORTEST) this.#rotated.push([old, next]);
      this.#seen.add(next);
    }
    if (isReal) for (const file of this.files) this.#update(file);
  }

  /** Looks at a file that the client has written in place of the user's. A login at another host shows only here. */
  takeFrom(own: string, file: string): void {
    const written = textOf(own);
    if (written === undefined) return;
    this.#update(file);
    const unsaved = this.#unsaved.filter((token) => written.includes(token));
    // The client's file is new, or is not text. A database holds more than the token, and is not taken whole.
    const isTokenFile = !statOf(file) || written.includes('\0') || holdsRefreshToken(file);
    if (unsaved.length > 0 && isTokenFile && !written.startsWith('SQLite')) {
      save(file, written);
      for (const token of unsaved) this.#saved.add(token);
    }
    if (!this.#mayMislead && /refresh/i.test(written)) this.#takeTokens(written, file);
  }

  /** The client may keep its token in a place that it could not reach, such as a vault on another host. */
  rescue(): void {
    const token = this.#unsaved.at(-1);
    if (token === undefined) return;
    const file = join(mkdtempSync(join(tmpdir(), 'rotated-credential-')), 'credential.txt');
    save(file, `${token}\n`);
    warn(`The real API rotated a credential that no file of yours holds as text. The new one is in ${file}.`);
  }

  get #unsaved(): string[] {
    const isReplaced = (token: string): boolean => this.#rotated.some(([old]) => old === token);
    return this.#rotated.map(([, next]) => next).filter((token) => !this.#saved.has(token) && !isReplaced(token));
  }

  #update(file: string): void {
    const before = this.#rotated.length > 0 ? textOf(file) : undefined;
    if (before === undefined) return;
    let text = before;
    for (const [old, next] of this.#rotated) {
      if (!text.includes(old) || (text.includes('\0') && old.length !== next.length)) continue;
      if (!text.includes(next)) text = text.replaceAll(old, () => next);
      this.#saved.add(next);
    }
    if (text !== before) save(file, text);
  }

  /** Only the tokens are taken, since the same file may hold a bookmark. */
  #takeTokens(written: string, file: string): void {
    const before = textOf(file);
    const tokens = settingsIn(written).filter(([name]) => REFRESH_NAME.test(name) || COMPANION_NAME.test(name));
    const isNews = (value: string): boolean => !this.#seen.has(value) && !before?.includes(value) && isToken(value);
    if (before === undefined || !tokens.some(([name, value]) => REFRESH_NAME.test(name) && isNews(value))) return;
    this.remember([file]);
    const text = before.replace(SETTING, (whole, name: string, old: string) => {
      const at = tokens.findIndex(([it]) => it === name);
      const [, next = ''] = at < 0 ? [] : (tokens.splice(at, 1)[0] ?? []);
      return isNews(next) ? whole.slice(0, -old.length) + next : whole;
    });
    if (text !== before) save(file, text);
    this.remember([file]);
  }
}
