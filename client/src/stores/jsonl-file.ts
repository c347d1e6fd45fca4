import { createHash } from 'node:crypto';
import { type FileHandle, open } from 'node:fs/promises';
import { SyncproofError } from '#shared';

const TAIL_BYTES = 256;
const BLOCK_BYTES = 65_536;

/** The end of a file at some moment. It tells a file that has only grown since from one that was cut or swapped. */
export interface Seal {
  bytes: number;
  tail: string;
}

export async function withFile<T>(file: string, flags: string, use: (handle: FileHandle) => Promise<T>): Promise<T> {
  const handle = await open(file, flags);
  try {
    return await use(handle);
  } finally {
    await handle.close();
  }
}

async function before(handle: FileHandle, end: number, length: number): Promise<Buffer> {
  const start = Math.max(0, end - length);
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(end - start), 0, end - start, start);
  return buffer.subarray(0, bytesRead);
}

export async function sealAt(handle: FileHandle, bytes: number): Promise<Seal> {
  const digest = createHash('sha256').update(await before(handle, bytes, TAIL_BYTES));
  return { bytes, tail: digest.digest('hex').slice(0, 16) };
}

/** Where the last line that has its line break ends. */
export async function endOfLines(handle: FileHandle, size: number): Promise<number> {
  for (let end = size; end > 0; end -= BLOCK_BYTES) {
    const block = await before(handle, end, BLOCK_BYTES);
    if (block.includes('\n')) return end - block.length + block.lastIndexOf('\n') + 1;
  }
  return 0;
}

/** Appends to a file that is `bytes` long, and flushes. It opens by name, so a file that was moved away is noticed. */
export function append(file: string, bytes: number, text: string): Promise<Seal> {
  return withFile(file, 'r+', async (handle) => {
    if ((await handle.stat()).size !== bytes) {
      throw new SyncproofError('output-changed', `Something else changed ${file} during the sync.`);
    }
    const data = Buffer.from(text);
    try {
      for (let done = 0; done < data.length; ) {
        done += (await handle.write(data, done, data.length - done, bytes + done)).bytesWritten;
      }
      await handle.datasync();
    } catch (error) {
      // A full disk takes part of a page. Readers must not find half a line.
      await handle.truncate(bytes);
      throw error;
    }
    return sealAt(handle, bytes + data.length);
  });
}
