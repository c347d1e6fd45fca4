import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fileError, isRow, type Json, MIB, objectIn, type Row, smallFile, stringifyJson, writeText } from '#shared';
import type { CommandContext } from './context.js';
import { type TemporaryFolder, temporaryFolder } from './temporary.js';
import { valuesOf, withValues } from './words.js';

const FLAGS = ['--config', '-c'];
const MAX_CONFIG_BYTES = 16 * MIB;
const STARTS_WITH_URL = /(:\s*")\{url\}/g;

const textOf = (file: string): string | undefined => smallFile(file, MAX_CONFIG_BYTES)?.toString();

/** `own` with the changes that turned `before` into `after`. */
function withChanges(own: Json | undefined, before: Json | undefined, after: Json): Json {
  if (isDeepStrictEqual(before, after) && own !== undefined) return own;
  if (!isRow(own) || !isRow(before) || !isRow(after)) return after;
  const changed = Object.entries(after).map(([key, value]) => [key, withChanges(own[key], before[key], value)]);
  return { ...own, ...Object.fromEntries(changed) };
}

interface Copy {
  original: string;
  file: string;
  /** What the copy held when it was last in step with the original. */
  known: Row;
}

/**
 * Fills in `{url}` in a config. Where the client has no private view of the file, as under `record`, it gets a copy,
 * and what it changes there is handed back.
 */
export class PrivateConfig {
  readonly #copies = new Map<string, Copy>();
  #temporary: TemporaryFolder | undefined;

  async copy(argv: string[], context: CommandContext): Promise<void> {
    for (const value of valuesOf(argv, FLAGS)) {
      const original = resolve(context.expand(value));
      const own = context.view?.toWrite(original) ?? original;
      const text = original.startsWith(context.dir + sep) ? undefined : textOf(own);
      const filled = text?.replace(STARTS_WITH_URL, (_, before) => before + context.expand('{url}'));
      const known = objectIn(filled);
      if (!known || filled === undefined || filled === text) continue;
      if (own !== original) await writeText(own, filled);
      else this.#copies.set(value, { original, known, file: await this.#write(original, filled) });
    }
  }

  /** The command, with the copies in place of the user's files. */
  apply(argv: string[]): string[] {
    return withValues(argv, FLAGS, (value) => this.#copies.get(value)?.file ?? value);
  }

  /** Writes what the command changed in a copy to the user's file. */
  async handBack(): Promise<void> {
    for (const copy of this.#copies.values()) {
      const now = objectIn(textOf(copy.file));
      if (!now || isDeepStrictEqual(now, copy.known)) continue;
      const merged = withChanges(objectIn(textOf(copy.original)), copy.known, now);
      await writeText(copy.original, `${stringifyJson(merged, 2)}\n`);
      copy.known = now;
    }
  }

  remove(): void {
    this.#temporary?.remove();
  }

  /** The copy holds credentials, so it lies outside the folders that `--keep` keeps. */
  async #write(original: string, text: string): Promise<string> {
    this.#temporary ??= temporaryFolder('config');
    const folder = join(this.#temporary.folder, String(this.#copies.size));
    try {
      await mkdir(folder);
      await writeFile(join(folder, basename(original)), text, { mode: 0o600 });
      return join(folder, basename(original));
    } catch (cause) {
      throw fileError('copy', original, cause);
    }
  }
}
