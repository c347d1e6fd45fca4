import { readFile, stat } from 'node:fs/promises';
import { fileError } from '#shared';
import { tooLarge } from '../limits.js';

export async function readBytes(file: string, limit: number): Promise<Buffer> {
  const failed = (cause: unknown): never => {
    throw fileError('read', file, cause);
  };
  if ((await stat(file).catch(failed)).size > limit) throw tooLarge(file, limit);
  return readFile(file).catch(failed);
}
