import { createReadStream, readFileSync, statSync } from 'node:fs';
import { mkdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf, orUndefined, SyncproofError } from './errors.js';

export const MIB = 1024 * 1024;

/** Turns a failed file operation into a message such as "Cannot write out.json: no space left on device". */
export function fileError(action: string, file: string, cause: unknown): InputError {
  const { errno, code } = cause as NodeJS.ErrnoException;
  const known = code === 'EISDIR' ? 'it is a folder' : getSystemErrorMap().get(errno ?? 0)?.[1];
  return new InputError('file-error', `Cannot ${action} ${file}: ${known ?? messageOf(cause)}.`, { cause });
}

/** Decodes UTF-8, with or without a BOM. `name` says in a message where the bytes came from. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new InputError('not-utf8', `${name} is not UTF-8 text. Save it as UTF-8.`, { cause });
  }
}

export async function readBytes(file: string, maxBytes: number): Promise<Buffer> {
  const failed = (cause: unknown): never => {
    throw fileError('read', file, cause);
  };
  const stats = await stat(file).catch(failed);
  const { size } = stats;
  if (size > maxBytes) {
    throw new InputError('too-large', `${file} is ${Math.ceil(size / MIB)} MiB; the limit is ${maxBytes / MIB} MiB.`);
  }
  if (stats.isFile()) return readFile(file).catch(failed);
  // A pipe has no size, so it is read until it passes the limit.
  const bytes = await buffer(createReadStream(file, { end: maxBytes })).catch(failed);
  if (bytes.length <= maxBytes) return bytes;
  throw new InputError('too-large', `${file} is over the limit of ${maxBytes / MIB} MiB.`);
}

export async function readText(file: string, maxBytes: number): Promise<string> {
  return decodeText(await readBytes(file, maxBytes), file);
}

/** Undefined for anything but a file that can be read and is no larger. */
export const smallFile = (file: string, maxBytes: number): Buffer | undefined =>
  orUndefined(() => {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= maxBytes ? readFileSync(file) : undefined;
  });

/**
 * Replaces the file in one step, making its folder if need be. A failure or an abort leaves the old file.
 * Not write-file-atomic, which takes a short write on a full disk for a whole one.
 */
export async function writeText(file: string, text: string | Iterable<string>, signal?: AbortSignal): Promise<void> {
  const old = await stat(file).catch(() => undefined);
  const target = await realpath(file).catch(() => file);
  const temporary = `${target}.${crypto.randomUUID()}.tmp`;
  try {
    // A device or a pipe, such as /dev/stdout, is written to and never replaced.
    if (old && !old.isFile()) return await writeFile(file, text);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(temporary, text, { flush: true, mode: old?.mode, signal });
    signal?.throwIfAborted();
    await rename(temporary, target);
  } catch (cause) {
    await rm(temporary, { force: true }).catch(() => {});
    signal?.throwIfAborted();
    throw cause instanceof SyncproofError ? cause : fileError('write', file, cause);
  }
}
