import { parse } from 'lossless-json';
import { InputError, MAX_NESTING, messageOf } from '#shared';
import { compactJson } from '../messages/compact-json.js';
import { Token, tokenAt, tokenEnd } from '../messages/json-bytes.js';

/** The members that hold bodies, and how deep they lie. */
export interface BodyMembers {
  depth: number;
  keys: string[];
}

/** Only a damaged file pays for this second, slower parse, which always knows the place. */
export function jsonDamage(bytes: Buffer, file: string, cause: unknown): InputError {
  const text = bytes.toString();
  let problem = messageOf(cause);
  try {
    parse(text, null, { parseNumber: () => 0, onDuplicateKey: () => undefined });
  } catch (error) {
    if (error instanceof SyntaxError) problem = error.message;
  }
  const [, what = problem, position] = /^(.*) at position (\d+)/s.exec(problem) ?? [];
  const before = text.slice(0, Number(position)).split('\n');
  const place = position ? `, line ${before.length}, column ${(before.at(-1) ?? '').length + 1}` : '';
  return new InputError('bad-json', `${file}${place}: not valid JSON (${what}). Restore it or record it again.`);
}

/** Cuts each body out, and puts `[its number]` in its place. */
function liftBodies(bytes: Buffer, members: BodyMembers, file: string): { outline: string; bodies: Buffer[] } {
  const pieces: string[] = [];
  const bodies: Buffer[] = [];
  let copied = 0;
  let depth = 0;
  let key = '';
  let isValue = false;
  for (let at = 0, end = 0; at < bytes.length; at = end) {
    const token = tokenAt(bytes, at);
    const isBody = token === Token.Open && isValue && depth === members.depth && members.keys.includes(key);
    end = tokenEnd(bytes, at);
    if (isBody) {
      const body = compactJson(bytes, at);
      pieces.push(bytes.toString('utf8', copied, at), `[${bodies.push(body.json) - 1}]`);
      end = body.end;
      copied = end;
    } else if (token === Token.Close) depth--;
    else if (token === Token.Open && ++depth > MAX_NESTING) {
      throw new InputError('too-deep', `${file}, byte ${at}: JSON is nested more than ${MAX_NESTING} levels deep.`);
    } else if (token === Token.Text && !isValue && depth === members.depth)
      key = bytes.toString('utf8', at + 1, end - 1);
    if (token !== Token.Space) isValue = token === Token.Colon;
  }
  return { outline: pieces.join('') + bytes.toString('utf8', copied), bodies };
}

/**
 * Parses a file. An object or array in one of the body members comes back as its exact bytes, in a `Buffer`.
 * They are minified in place, which spoils `bytes`: copies would double the memory. Damage is a SyntaxError.
 */
export function parseJsonFile(bytes: Buffer, members: BodyMembers, file: string): unknown {
  const { outline, bodies } = liftBodies(bytes, members, file);
  const restore = (value: unknown, depth: number): void => {
    if (typeof value !== 'object' || value === null) return;
    for (const [key, child] of Object.entries(value)) {
      if (depth < members.depth) restore(child, depth + 1);
      else if (members.keys.includes(key) && Array.isArray(child)) {
        const body = bodies[child[0]];
        if (body) Object.assign(value, { [key]: body });
      }
    }
  };
  const document = JSON.parse(outline);
  restore(document, 1);
  return document;
}
