// A client may change a file that only its code names. confine_files.py keeps that change from the user's file, and
// the next view is made wide enough to hold it.
import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { escapeRegExp, InputError, someOf } from '#shared';
import { probeKernel } from '../kernel.js';
import { ownFolders } from '../watcher.js';
import { mayBeState } from './clean-start.js';
import { type Layout, type LayoutSettings, layOut } from './layout.js';
import { below, isWithin, isWithinAny, outermost, realPath, statOf } from './paths.js';
import { CACHES, isOwnFolder, STATE_WORD, SYSTEM } from './survey.js';

/** Neither a run nor its user depends on what these hold. */
const IGNORED = /\.(log|lock|pid|pyc)(\.\d+)?$|\/(__pycache__|site-packages|node_modules|\.java|telemetry)(\/|$)/;

export interface Stray {
  /** The user's file or folder. */
  path: string;
  /** What the client has made of it. A bookmark that it has only read has none. */
  twin?: string;
}

/** The words for confine.py. Where files come and go, only an output or what is called a bookmark is guarded. */
export function writeRules(layout: Layout, ours: string[]): Record<string, string[]> {
  if (layout.inPlace) return {};
  const temporary = [realPath(tmpdir()), '/tmp', '/var/tmp', '/var/log', '/var/cache', '/run']
    .map(escapeRegExp)
    .join('|');
  const caches = ['.cache', ...CACHES].map(escapeRegExp).join('|');
  return {
    writable: ['/dev', '/proc', '/sys', ...ours, ...layout.overlaid, ...layout.shared, ...layout.logs],
    output: layout.outputs,
    ignored: [IGNORED.source],
    passing: [`^(${temporary})(/|$)|/(${caches})(/|$)`],
    state: [STATE_WORD.source],
  };
}

const pathsIn = (list: string): string[] =>
  existsSync(list) ? readFileSync(list, 'utf8').split('\0').slice(0, -1) : [];

/** All that the clients of one view have changed outside it. */
export const straysIn = (home: string): Stray[] =>
  pathsIn(join(home, 'strayed.paths')).map((path) => ({ path, twin: below(join(home, 'strayed'), path) }));

/** The user's files that they have opened as one opens a bookmark. `tree` holds their copies. */
export function bookmarksReadIn(home: string, tree: string, { shared }: Layout): string[] {
  const paths = pathsIn(join(home, 'read.paths')).map((it) => (isWithin(it, tree) ? it.slice(tree.length) : it));
  const isUsers = (path: string): boolean => !SYSTEM.test(path) && !isWithinAny(path, [...shared, ...ownFolders()]);
  return [...new Set(paths)].filter((path) => isUsers(path) && statOf(path)?.isFile() && mayBeState(path));
}

const nearestFolder = (path: string): string =>
  statOf(dirname(path))?.isDirectory() ? dirname(path) : nearestFolder(dirname(path));

/** A layout that holds the strays too, or undefined if this one is as wide as can be. */
export async function widened(layout: Layout, strays: Stray[], settings: LayoutSettings): Promise<Layout | undefined> {
  const { home, workingFolder } = layout;
  const paths = outermost(strays.map(({ path }) => path));
  const { overlays } = await probeKernel([...new Set(paths.map(nearestFolder))].filter((it) => it !== dirname(it)));
  const [folders, named] = [[...layout.folders, ...overlays], new Map(layout.named)];
  const left = strays.filter(({ path }) => paths.includes(path) && !overlays.includes(nearestFolder(path)));
  for (const { path, twin } of left) {
    const folder = nearestFolder(path);
    const isJobs =
      isOwnFolder(folder, home) && !isWithin(workingFolder, folder) && !statOf(twin ?? path)?.isDirectory();
    if (isJobs) folders.push(folder);
    else named.set(path, path);
  }
  const movesHome = layout.movesHome || left.some(({ path }) => home !== undefined && isWithin(path, home));
  const wider = { ...layOut({ ...layout, folders, named }, [...layout.overlaid, ...overlays], settings), movesHome };
  const reach = (it: Layout): string => JSON.stringify([it.overlaid, it.copied, it.movesHome === true]);
  return reach(wider) === reach(layout) ? undefined : wider;
}

export function notPrivate(paths: string[]): InputError {
  const problem = `The client changes ${someOf(paths, 3)}, and this machine cannot give it a private copy under that path.`;
  const cure = 'Give it the path as an argument or in a variable, or let it change your real files with --in-place.';
  return new InputError('not-private', `${problem} Nothing there was changed. ${cure}`);
}
