import { LRUCache } from 'lru-cache';
import { LIMITS, stringifyJson } from '#shared';
import type { Version } from './log.js';
import type { Span } from './spans.js';
import type { StreamLog } from './streams/stream-log.js';

const BLOCK_ROWS = 64;

/** Consecutive versions as JSON, each followed by a comma. Row `i` lies between `starts[i]` and `starts[i + 1]`. */
interface Block {
  bytes: Buffer;
  starts: number[];
}

/** Serialises each version once. Blocks, because a Buffer for each row would weigh more than the row. */
export class RowBytes {
  private readonly blocks = new LRUCache<number, Block>({
    maxSize: LIMITS.rowCacheBytes,
    sizeCalculation: (block) => block.bytes.length,
  });

  constructor(
    private readonly log: StreamLog,
    private readonly shown: (version: Version) => unknown,
  ) {}

  /** The rows with commas between them, in pieces. */
  pieces(spans: readonly Span[]): Buffer[] {
    const pieces: Buffer[] = [];
    for (const [first, last] of spans) {
      for (let index = first - 1; index < last; ) {
        const base = index - (index % BLOCK_ROWS);
        const end = Math.min(last, base + BLOCK_ROWS);
        const { bytes, starts } = this.block(base, end);
        pieces.push(bytes.subarray(starts[index - base], starts[end - base]));
        index = end;
      }
    }
    const final = pieces.pop();
    return final ? [...pieces, final.subarray(0, -1)] : pieces;
  }

  private block(base: number, end: number): Block {
    const kept = this.blocks.get(base);
    if (kept && kept.starts.length > end - base) return kept;
    const texts = this.log.versions.slice(base, base + BLOCK_ROWS).map((it) => `${stringifyJson(this.shown(it))},`);
    const starts = [0];
    for (const text of texts) starts.push((starts.at(-1) as number) + Buffer.byteLength(text));
    // A slice of Node's shared pool would keep the pages that lie beside it in memory.
    const block = { bytes: Buffer.alloc(starts.at(-1) as number), starts };
    block.bytes.write(texts.join(''));
    this.blocks.set(base, block);
    return block;
  }
}
