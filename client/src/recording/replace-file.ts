import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fileError, SyncproofError } from '#shared';

/** Writes piece by piece, so the whole text is never in memory, and then renames. A failure leaves the old file. */
export async function replaceFile(file: string, pieces: Iterable<string>): Promise<void> {
  const target = await realpath(file).catch(() => file);
  const temporary = `${target}.${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(target), { recursive: true });
    await writeFile(temporary, pieces, { flush: true });
    await rename(temporary, target);
  } catch (cause) {
    await rm(temporary, { force: true }).catch(() => {});
    throw cause instanceof SyncproofError ? cause : fileError('write', file, cause);
  }
}
