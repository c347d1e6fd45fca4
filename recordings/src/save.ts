import { z } from 'zod';
import { InputError, writeText } from '#shared';
import { writeNative } from './formats/native.js';
import {
  digestOf,
  distinguishingHeaders,
  isNegotiation,
  isReadable,
  isSelector,
  varyingHeaders,
} from './matching/headers.js';
import { lookalikeWarning } from './matching/lookalikes.js';
import { decompress } from './messages/compression.js';
import type { Exchange, Recording } from './messages/exchange.js';
import { mapHeaders, pickHeaders, storedResponseHeaders } from './messages/headers.js';
import { Place } from './messages/place.js';
import { Names, type RedactionOptions } from './redaction/names.js';
import { type Redacted, redact } from './redaction/recording.js';
import { describeRedacted, redactionWarnings } from './redaction/summary.js';

export interface SaveOptions extends RedactionOptions {
  /** Told after saving what still looks like a secret, and of a name or value to redact that nothing has. */
  onWarning?: (message: string) => void;
  /** Told after saving how many values were redacted, and where. */
  onRedacted?: (summary: string) => void;
}

interface InternalOptions extends SaveOptions {
  /** Aborting leaves the older file as it was. */
  signal?: AbortSignal;
  redacted?: Redacted;
}

const listener = z.custom((value) => typeof value === 'function', 'expected a function').optional();
// A custom check, because the message of any other would quote the secret.
const isSecretList = (values: unknown): boolean =>
  Array.isArray(values) && values.every((value) => typeof value === 'string' && value.trim() !== '');

export const saveOptions = {
  redact: z.union([z.array(z.string()), z.literal(false)], 'expected a list of names, or false').optional(),
  redactValues: z.custom(isSecretList, 'expected a list of texts, none of them empty or undefined').optional(),
  keep: z.array(z.string()).optional(),
  onWarning: listener,
  onRedacted: listener,
};

export function refuseContradiction({ redact, redactValues }: RedactionOptions): void {
  if (redact !== false || !redactValues?.length) return;
  throw new InputError('invalid', 'Values to redact are given, but redaction is switched off. Drop one of the two.');
}

function tidy(exchange: Exchange, isStored: (header: string) => boolean, place: string): Exchange {
  const url = new URL(exchange.request.url);
  url.hash = '';
  const sent = decompress(exchange.request, place);
  const request = { ...sent, url: url.href, headers: pickHeaders(sent.headers, isStored) };
  if (!exchange.response) return { ...exchange, request };
  const response = decompress(exchange.response, place);
  return { ...exchange, request, response: { ...response, headers: storedResponseHeaders(request.method, response) } };
}

function withDigests(exchange: Exchange, names: Set<string>): Exchange {
  const headers = mapHeaders(exchange.request.headers, (name, value) => (names.has(name) ? digestOf(value) : value));
  return { ...exchange, request: { ...exchange.request, headers } };
}

function prepare(recording: Recording, options: InternalOptions): { stored: Recording; report(): void } {
  refuseContradiction(options);
  const names = new Names(options);
  const root = new Place(true);
  const isNamed = (header: string): boolean => names.of(root.child('header', header)) !== 'none';
  // Another tool's file may be a browser's, whose headers the client that replays it does not send.
  const varying = recording.partialHeaders ? [] : varyingHeaders(recording.exchanges);
  const distinguishing = new Set([...distinguishingHeaders(recording.exchanges), ...varying]);
  const isStored = (name: string): boolean =>
    isNegotiation(name) || isNamed(name) || isSelector(name) || distinguishing.has(name);
  const exchanges = recording.exchanges.map((exchange, i) => tidy(exchange, isStored, `Exchange ${i + 1}`));
  if (options.redact === false) return { stored: { ...recording, exchanges }, report: () => {} };

  const unknown = new Set([...distinguishing].filter((name) => !isReadable(name) && !isNamed(name)));
  const redaction = redact({ ...recording, exchanges }, options, options.redacted);
  const stored = {
    ...redaction.recording,
    exchanges: redaction.recording.exchanges.map((one) => withDigests(one, unknown)),
  };
  const suspects = redaction.suspects.filter(({ where }) => !unknown.has(where.replace(/^header /, '')));
  const report = (): void => {
    options.onRedacted?.(describeRedacted(redaction));
    if (!options.onWarning) return;
    for (const warning of [...redactionWarnings({ ...redaction, suspects }), ...lookalikeWarning(stored.exchanges)]) {
      options.onWarning(warning);
    }
  };
  return { stored, report };
}

/** The recording as it may reach the disk: tidied, and redacted unless the options say otherwise. */
export function storable(recording: Recording, options: RedactionOptions): Recording {
  return prepare(recording, options).stored;
}

/** Redacts in memory, replaces the file in one step, and then tells the options' listeners what was redacted. */
export async function saveRecording(file: string, recording: Recording, options: InternalOptions): Promise<void> {
  const { stored, report } = prepare(recording, options);
  await writeText(file, writeNative(stored, file), options.signal);
  report();
}
