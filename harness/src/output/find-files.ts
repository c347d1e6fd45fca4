import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fileError, formatCount, InputError } from '#shared';
import { isAnyFormat, type PathLocation } from './location.js';
import { listNames } from './text/rows.js';

const MAX_FILES = 10_000;

export interface FoundFile {
  path: string;
  /** The path below the folder that was searched, with `/` between its parts. */
  below: string;
  bytes: number;
  /** What `{stream}` stood for in the path. */
  stream?: string;
}

export interface Found {
  /** In the order in which they were last written. */
  files: FoundFile[];
  /** The file or folder that the path names before its first wildcard. */
  base: string;
  /** What the path has from there on. It is empty for one file. */
  pattern: string;
}

/** Made on first use, since that takes a tenth of a short command's time. */
let collator: Intl.Collator | undefined;

function naturally(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b);
}

function streamMatcher(pattern: string): RegExp {
  const wildcards: Record<string, string> = { '{stream}': '([^/]+?)', '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*' };
  const source = pattern.replace(/\{stream\}|\*\*\/?|\W/g, (token) => wildcards[token] ?? `\\${token}`);
  return new RegExp(`^${source}(?:/|$)`);
}

async function search(base: string, pattern: string): Promise<FoundFile[]> {
  const { escapePath, glob } = await import('tinyglobby');
  // Only `*` is a wildcard, since brackets and braces are common in folder names.
  const escaped = pattern.replaceAll('{stream}', '*').replace(/[^*/]+/g, escapePath);
  const names = await glob(escaped, { cwd: base, expandDirectories: false });
  if (names.length > MAX_FILES) {
    throw new InputError(
      'too-large',
      `${join(base, pattern)} has more than the limit of ${formatCount(MAX_FILES)} files.`,
    );
  }
  const matcher = streamMatcher(pattern);
  const dated = await Promise.all(
    names.map(async (below) => {
      const path = join(base, below);
      const { size, mtimeMs } = await stat(path).catch((cause) => Promise.reject(fileError('read', path, cause)));
      return { path, below, bytes: size, stream: matcher.exec(below)?.[1], mtimeMs };
    }),
  );
  return dated.sort((a, b) => a.mtimeMs - b.mtimeMs || naturally(a.below, b.below));
}

export async function searchFolder(base: string): Promise<Found> {
  return { base, pattern: '**/*', files: await search(base, '**/*') };
}

/** Finds what a path names: one file, all below a folder, or the matches of `*`, `**` and `{stream}`. */
export async function findFiles(
  location: PathLocation,
  expand: (text: string) => string,
  pathOf = (base: string): string => base,
): Promise<Found> {
  const { path } = location;
  const asFolder = isAnyFormat(location);
  const [, fixed = path, wild] = /^(.*?)([^/\\]*(?:\*|\{stream\}).*)$/s.exec(path) ?? [];
  const base = resolve(pathOf(expand(fixed)));
  if (wild === undefined) {
    if (asFolder) return searchFolder(base);
    const stats = await stat(base).catch(() => undefined);
    return { base, pattern: '', files: stats ? [{ path: base, below: basename(base), bytes: stats.size }] : [] };
  }
  const given = expand(wild).replaceAll('\\', '/');
  const pattern = asFolder && !given.endsWith('*') ? `${given.replace(/\/$/, '')}/**/*` : given;
  return { base, pattern, files: await search(base, pattern) };
}

/** No file means no rows. What is there in its place often shows a misspelt name. */
export async function whyNoFile({ base, pattern }: Found): Promise<string> {
  const beside = async (folder: string) => listNames(await readdir(folder).catch(() => [])) || 'nothing';
  if (pattern === '') return `There is no file ${basename(base)}. Its folder holds: ${await beside(dirname(base))}.`;
  const folder = (await stat(base).catch(() => undefined)) ? base : dirname(base);
  return `No file of rows matches ${join(base, pattern)}. ${basename(folder)} holds: ${await beside(folder)}.`;
}
