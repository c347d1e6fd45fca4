import { mkdir, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { InputError, messageOf } from './errors.js';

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

export async function readText(file: string, maxBytes: number): Promise<string> {
  const failed = (cause: unknown): never => {
    throw fileError('read', file, cause);
  };
  const { size } = await stat(file).catch(failed);
  if (size > maxBytes) {
    throw new InputError('too-large', `${file} is ${Math.ceil(size / MIB)} MiB; the limit is ${maxBytes / MIB} MiB.`);
  }
  return decodeText(await readFile(file).catch(failed), file);
}

/** Replaces the file in one step, making its folder if need be. A failure leaves the old file. */
export async function writeText(file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFileAtomic(file, text);
  } catch (cause) {
    throw fileError('write', file, cause);
  }
}
