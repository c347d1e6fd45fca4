import { InputError, MIB } from '#shared';
import { MAX_OUTPUT_BYTES } from './store.js';

/** Keeps what a command prints, up to a limit over all its starts. */
export class Capture {
  #chunks: Buffer[] = [];
  #bytes = 0;

  constructor(private readonly name: string) {}

  get excess(): InputError | undefined {
    if (this.#bytes <= MAX_OUTPUT_BYTES) return undefined;
    return new InputError('too-large', `${this.name} is over the limit of ${MAX_OUTPUT_BYTES / MIB} MiB.`);
  }

  add(chunk: Buffer): void {
    this.#bytes += chunk.length;
    if (this.#bytes > MAX_OUTPUT_BYTES) this.#chunks = [];
    else this.#chunks.push(chunk);
  }

  /** What came since the last call. */
  take(): Buffer {
    if (this.excess) throw this.excess;
    return Buffer.concat(this.#chunks.splice(0));
  }
}
