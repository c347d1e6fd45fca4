// These calls are synchronous: a page takes a dozen, and a trip through the thread pool costs more than any of them.
import { createHash } from 'node:crypto';
import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { SyncproofError } from '#shared';

const TAIL_BYTES = 256;
const BLOCK_BYTES = 65_536;

/** The end of a file at some moment. It tells a file that has only grown since from one that was cut or swapped. */
export interface Seal {
  bytes: number;
  tail: string;
}

/** It opens by name each time, so a file that was moved away is noticed. */
export function withFile<T>(file: string, use: (fd: number, size: number) => T): T {
  const fd = openSync(file, 'r+');
  try {
    return use(fd, fstatSync(fd).size);
  } finally {
    closeSync(fd);
  }
}

function before(fd: number, end: number, length: number): Buffer {
  const buffer = Buffer.alloc(Math.min(end, length));
  return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, end - buffer.length));
}

export function sealAt(fd: number, bytes: number): Seal {
  const digest = createHash('sha256').update(before(fd, bytes, TAIL_BYTES));
  return { bytes, tail: digest.digest('hex').slice(0, 16) };
}

/** Where the last line that has its line break ends. */
export function endOfLines(fd: number, size: number): number {
  for (let end = size; end > 0; end -= BLOCK_BYTES) {
    const block = before(fd, end, BLOCK_BYTES);
    if (block.includes('\n')) return end - block.length + block.lastIndexOf('\n') + 1;
  }
  return 0;
}

/** Appends to a file that is `bytes` long, and flushes. */
export function append(file: string, bytes: number, text: string): Seal {
  return withFile(file, (fd, size) => {
    if (size !== bytes) throw new SyncproofError('output-changed', `Something else changed ${file} during the sync.`);
    const data = Buffer.from(text);
    try {
      for (let done = 0; done < data.length; ) done += writeSync(fd, data, done, data.length - done, bytes + done);
      fdatasyncSync(fd);
    } catch (error) {
      // A full disk takes part of a page. Readers must not find half a line.
      ftruncateSync(fd, bytes);
      throw error;
    }
    return sealAt(fd, bytes + data.length);
  });
}
