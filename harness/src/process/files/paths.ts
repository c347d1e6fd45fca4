import {
  chmodSync,
  type Dirent,
  existsSync,
  lstatSync,
  readdirSync,
  realpathSync,
  rmSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join, parse, resolve, sep } from 'node:path';
import { orUndefined } from '#shared';

const INSTALLED = ['node_modules', 'site-packages', '.git', '.hg', '.tox'];
const SOURCE = /\.(py|[cm]?[jt]s|sh|rb|php|pl|go|java|jar|rs|R)$/;

export const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(folder + sep);

export const isWithinAny = (path: string, folders: string[]): boolean => folders.some((it) => isWithin(path, it));

export const isSource = (path: string): boolean => SOURCE.test(path);

export const isEnvironment = (folder: string): boolean =>
  ['pyvenv.cfg', 'conda-meta'].some((sign) => existsSync(join(folder, sign)));

/** Libraries and version control, where no client keeps its state, and which are too large to copy. */
export const isInstalled = (folder: string): boolean => INSTALLED.includes(basename(folder)) || isEnvironment(folder);

export const statOf = (path: string): Stats | undefined => orUndefined(() => statSync(path));

/** The one spelling of a path, of which the end need not exist. */
export function realPath(path: string): string {
  const full = resolve(path);
  if (existsSync(full)) return realpathSync(full);
  return dirname(full) === full ? full : join(realPath(dirname(full)), basename(full));
}

/** Where a path lies in a tree that stands for the whole disk. */
export const below = (tree: string, path: string): string => join(tree, path.slice(parse(path).root.length));

/** Those of the paths that lie within no other. */
export const outermost = (paths: string[]): string[] =>
  [...new Set(paths)].filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));

/** A folder that cannot be read has no entries, for the client too. */
export function entriesOf(folder: string): [path: string, entry: Dirent][] {
  const entries = orUndefined(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.map((entry) => [join(folder, entry.name), entry]);
}

/** All below a folder, each folder before its content. */
export function* walk(folder: string, enters: (path: string) => boolean): Generator<[path: string, entry: Dirent]> {
  for (const [path, entry] of entriesOf(folder)) {
    yield [path, entry];
    if (entry.isDirectory() && enters(path)) yield* walk(path, enters);
  }
}

/** A client may leave a folder that even its owner cannot write to. */
export function remove(path: string): void {
  const unlock = (folder: string): boolean => {
    chmodSync(folder, 0o700);
    return true;
  };
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() && unlock(path)) Array.from(walk(path, unlock));
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}
