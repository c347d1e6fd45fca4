import { brotliDecompressSync, LIMITS, messageOf, unzipSync } from '#shared';
import type { ApiRequest, Handler } from '#wire/handler.js';
import { Refusal } from '#wire/refusal.js';
import { remembering } from '../model/memo.js';
import type { Source } from '../source/source.js';

function decompressed(request: ApiRequest): ApiRequest {
  const encoding = request.headers['content-encoding'];
  if (!request.body || !encoding || encoding === 'identity') return request;
  const decompress = encoding === 'br' ? brotliDecompressSync : unzipSync;
  try {
    return { ...request, body: decompress(request.body, { maxOutputLength: LIMITS.dataBodyBytes }) };
  } catch (cause) {
    const status = (cause as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? 413 : 400;
    throw new Refusal(status, 'bad-request', `The body cannot be decompressed: ${messageOf(cause)}.`);
  }
}

/** Spelling a date is slow, and thousands of pages share a second. */
const httpDate = remembering((second) => new Date(second * 1000).toUTCString());

/** A source as HTTP sees it: it takes compressed bodies, and dates its answers by its own clock. */
export function sourceHandler(source: Source): Handler {
  return (request) => {
    const reply = source.handle(decompressed(request));
    reply.headers.Date = httpDate(Math.floor(source.clock.now() / 1000));
    return reply;
  };
}
