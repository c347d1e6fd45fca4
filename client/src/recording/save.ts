import { writeText } from '#shared';
import type { Exchange, Recording } from './exchange.js';
import { decompress } from './formats/compression.js';
import { headersFrom } from './formats/fields.js';
import { writeNative } from './formats/native.js';
import { storedRequestHeaders, storedResponseHeaders } from './headers.js';
import { Names, type RedactionOptions } from './redaction/names.js';
import { redact } from './redaction/redact.js';

function tidy(exchange: Exchange, names: Names, place: string): Exchange {
  const url = new URL(exchange.request.url);
  url.hash = '';
  const given = { ...exchange.request, url: url.href, headers: headersFrom(Object.entries(exchange.request.headers)) };
  const sent = decompress(given, place);
  const request = { ...sent, headers: storedRequestHeaders(sent, (name) => names.isSensitiveHeader(name)) };
  if (!exchange.response) return { ...exchange, request };
  const got = decompress(
    { ...exchange.response, headers: headersFrom(Object.entries(exchange.response.headers)) },
    place,
  );
  return { request, response: { ...got, headers: storedResponseHeaders(got) } };
}

export async function saveRecording(file: string, recording: Recording, options: RedactionOptions): Promise<void> {
  const names = new Names(options);
  const exchanges = recording.exchanges.map((exchange, i) => tidy(exchange, names, `Exchange ${i + 1}`));
  const tidied = { ...recording, exchanges };
  await writeText(file, writeNative(options.redact === false ? tidied : redact(tidied, names), file));
}
