// JSON is handled as bytes here, never as parsed values: that keeps each number's spelling and the order of keys,
// and a large recording needs little more memory than its size.
import { isUtf8 } from 'node:buffer';
import { MAX_NESTING, orUndefined } from '#shared';
import { compactJson } from './compact-json.js';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

export enum Token {
  Scalar,
  Text,
  Space,
  Open,
  Close,
  Comma,
  Colon,
}

const TOKENS = new Uint8Array(256);
for (const [token, chars] of ['', '"', ' \t\r\n', '{[', '}]', ',', ':'].entries()) {
  for (const char of chars) TOKENS[char.charCodeAt(0)] = token;
}

export function tokenAt(bytes: Buffer, at: number): Token {
  return TOKENS[bytes[at] as number] as Token;
}

export function tokenEnd(bytes: Buffer, start: number): number {
  const token = tokenAt(bytes, start);
  let at = start + 1;
  if (token === Token.Text) {
    while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
    return Math.min(at + 1, bytes.length);
  }
  if (token === Token.Scalar || token === Token.Space) while (at < bytes.length && tokenAt(bytes, at) === token) at++;
  return at;
}

function nestsTooDeep(bytes: Buffer): boolean {
  for (let at = 0, depth = 0; at < bytes.length; at = tokenEnd(bytes, at)) {
    const token = tokenAt(bytes, at);
    if (token === Token.Close) depth--;
    else if (token === Token.Open && ++depth > MAX_NESTING) return true;
  }
  return false;
}

/** Whether the bytes begin like a JSON object or array. JSON Lines and cut bodies do too. */
export function startsLikeJson(bytes: Buffer): boolean {
  return /^\uFEFF?(\)\]\}',?)?\s*[[{]/.test(bytes.toString('utf8', 0, 256));
}

export function isJsonDocument(bytes: Buffer): boolean {
  if (!startsLikeJson(bytes) || !isUtf8(bytes) || nestsTooDeep(bytes)) return false;
  return orUndefined(() => JSON.parse(bytes.toString())) !== undefined;
}

/** A JSON document without the white space between its tokens. */
export function minify(bytes: Buffer): Buffer {
  return compactJson(Buffer.from(bytes), 0).json;
}

/** Lays minified JSON out for a diff: each member and each element of an array has a line, so a row is one line. */
export function layOut(bytes: Buffer, indent: string): string {
  const pieces: string[] = [];
  const inArray: boolean[] = [];
  const line = (): string => `\n${indent}${'  '.repeat(inArray.length)}`;
  for (let at = 0, end = 0; at < bytes.length; at = end) {
    const token = tokenAt(bytes, at);
    const opens = token === Token.Open && !inArray.at(-1) && tokenAt(bytes, at + 1) !== Token.Close;
    end = token === Token.Open && !opens ? compactJson(bytes, at).end : tokenEnd(bytes, at);
    const text = bytes.toString('utf8', at, end);
    if (opens) inArray.push(text === '[');
    if (token === Token.Close) inArray.pop();
    if (opens || token === Token.Comma) pieces.push(text, line());
    else if (token === Token.Close) pieces.push(line(), text);
    else pieces.push(token === Token.Colon ? ': ' : text);
  }
  return pieces.join('');
}
