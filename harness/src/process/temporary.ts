import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileError } from '#shared';
import { realPath, remove as removeLocked } from './files/paths.js';
import { endWithUs } from './watcher.js';

export interface TemporaryFolder {
  folder: string;
  remove(): void;
}

/** A new folder, which is removed even if syncproof is killed. `fill` puts its first content in. */
export function temporaryFolder(purpose: string, fill?: (folder: string) => void): TemporaryFolder {
  try {
    const folder = mkdtempSync(join(realPath(tmpdir()), `syncproof-${purpose}-`));
    const forget = endWithUs({ folder });
    fill?.(folder);
    const remove = (): void => {
      try {
        rmSync(folder, { recursive: true, force: true });
      } catch {
        removeLocked(folder);
      }
      forget();
    };
    return { folder, remove };
  } catch (cause) {
    throw fileError('make a folder in', tmpdir(), cause);
  }
}
