// A client that finds the user's own bookmark would skip rows. This finds out which files are its state, by what it does.
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MIB, smallFile } from '#shared';
import { holdsRefreshToken } from './credentials.js';
import { entriesOf, isSource, statOf } from './paths.js';
import { STATE_WORD } from './survey.js';

/** No run depends on what these held, nor on a file in these folders unless it is called a bookmark. */
const IRRELEVANT = /\.(log|lock|pid|pyc|tsbuildinfo|md|gitignore)$/i;
const IRRELEVANT_FOLDER = /[/\\](\.cache|_logs)[/\\]/i;

/** Equal for files that differ only in a counter or a time. */
const seriesOf = (file: string): string => join(dirname(file), basename(file).replace(/\d+/g, '0'));

const isDatabase = (file: string): boolean => smallFile(file, 256 * MIB)?.toString('latin1', 0, 6) === 'SQLite';

function isSame(one: string, other: string): boolean {
  const size = statOf(one)?.size ?? 0;
  return size === statOf(other)?.size && size < 16 * MIB && readFileSync(one).equals(readFileSync(other));
}

export function mayBeState(file: string): boolean {
  const isCached = IRRELEVANT_FOLDER.test(file) && !STATE_WORD.test(basename(file));
  return !IRRELEVANT.test(file) && !isCached && !isSource(file) && !holdsRefreshToken(file);
}

/** Ends a case that has shown that it began with the wrong files. */
export class WrongStart extends Error {}

/** A file is state if the client changes it, and makes it anew where it is missing. */
export class CleanStart {
  /** Hidden on suspicion, until a client has made it or has failed to. */
  readonly #suspected = new Set<string>();
  readonly #state = new Set<string>();
  readonly #needed = new Set<string>();
  /** Needed, and changed too. */
  readonly carried = new Set<string>();

  /** A client that finds nothing new leaves its bookmark alone, so these are hidden before it has written them. */
  suspect(files: string[]): void {
    const series = new Set(files.map(seriesOf));
    const beside = [...new Set(files.map(dirname))].flatMap(entriesOf).filter(([, entry]) => entry.isFile());
    const alike = beside.map(([path]) => path).filter((path) => series.has(seriesOf(path)));
    for (const file of [...files, ...alike].filter(mayBeState)) {
      if (!this.#state.has(file) && !this.#needed.has(file)) this.#suspected.add(file);
    }
  }

  get hidden(): string[] {
    return [...this.#state, ...this.#suspected];
  }

  /** Takes what a client wrote, by the user's paths, while `hidden` were hidden from it. */
  learn(written: Map<string, string>, hidden: Set<string>, hasSucceeded: boolean): void {
    const before = this.key;
    const made = new Set([...written.keys()].map(seriesOf));
    for (const file of this.#suspected) {
      if (!hidden.has(file)) continue;
      this.#suspected.delete(file);
      // SQLite makes any file that it is asked to open, but not the tables that the client may count on.
      const isMade = made.has(seriesOf(file)) && (hasSucceeded || !isDatabase(file));
      (isMade ? this.#state : this.#needed).add(file);
    }
    for (const [file, own] of written) {
      if (hidden.has(file) || !statOf(file)?.isFile() || !mayBeState(file) || isSame(file, own)) continue;
      if (this.#needed.has(file)) this.carried.add(file);
      else if (!this.#state.has(file)) this.#suspected.add(file);
    }
    if (before !== this.key) throw new WrongStart();
  }

  get key(): string {
    return this.hidden.sort().join('\0');
  }
}
