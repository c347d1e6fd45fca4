import { join, relative } from 'node:path';
import { isInstalled, statOf, walk } from './files/paths.js';

/** Files that hold neither rows nor a bookmark, or not yet. */
const PASSING = /(^|[^a-z])(te?mp|logs?|lock|pid|part|partial|journal|shm|pyc)([^a-z]|$)/i;
/** Looking at a large folder takes at most a fifth of the time. */
const PAUSE_FACTOR = 4;

function versionOf(file: string): string | undefined {
  const stats = statOf(file);
  return stats?.isFile() && stats.size > 0 ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : undefined;
}

/** What SQLite has written is not saved until its journal is gone. */
function savedFiles(folder: string): { name: string; file: string; version: string | undefined }[] {
  const names = new Set([...walk(folder, (it) => !isInstalled(it))].map(([path]) => relative(folder, path)));
  return [...names]
    .filter(
      (name) => !PASSING.test(name) && !(names.has(`${name}-journal`) && versionOf(join(folder, `${name}-journal`))),
    )
    .map((name) => ({ name, file: join(folder, name), version: versionOf(join(folder, name)) }));
}

/**
 * Tells of each file that is written below the folders, within a millisecond or so, until the returned function is
 * called. Files that differ only in a counter or a time get the same name.
 */
export function watchSavedFiles(folders: string[], onSave: (name: string) => unknown): () => void {
  const known = new Map(folders.flatMap(savedFiles).map(({ file, version }) => [file, version]));
  const look = (): void => {
    const startedAt = performance.now();
    for (const { name, file, version } of folders.flatMap(savedFiles)) {
      if (version !== undefined && version !== known.get(file)) onSave(name.replace(/[\da-f]*\d[\da-f]*/g, '0'));
      known.set(file, version);
    }
    timer = setTimeout(look, PAUSE_FACTOR * (performance.now() - startedAt));
  };
  let timer = setTimeout(look);
  return () => clearTimeout(timer);
}
