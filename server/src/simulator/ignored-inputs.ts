import { clip, type Profile, stringifyJson } from '#shared';
import type { ApiRequest } from '#wire/handler.js';
import type { Entry } from '../model/journal.js';
import { oncePer } from '../model/memo.js';

/** What changes between starts of a client without being a bookmark: credentials, signatures, and ids for tracing. */
const NO_BOOKMARK =
  /^(_|token)$|(access|auth|api|bearer|csrf|xsrf|security|id)[-_]?(token|key)|secret|password|authori[sz]|cookie|signature|(^|[-_])sig$|nonce|oauth|session|trace|span|baggage|telemetry|idempotency|(request|correlation|invocation|run|job)[-_]?id/i;
/** Headers that HTTP, an SDK or a signature sets by itself. */
const PLUMBING =
  /^(host|connection|keep-alive|user-agent|date|te|expect|pragma|cache-control|transfer-encoding)$|^(accept|content-|sec-|proxy-|x-forwarded-|x-amz-|amz-|x-b3-|x-stainless-)|timestamp|retry|-date$/;
/** A header with a value like this names a process or a call. No source sent it. */
const RANDOM = /^[\da-f-]{16,}$/i;

const textOf = oncePer((profile: Profile) => stringifyJson({ ...profile, ignore: [] }).toLowerCase());

/** Whether the profile gives a header a meaning, which it can do wherever it names a parameter. */
function isDescribed(header: string, profile: Profile): boolean {
  return [`header:${header}"`, `header:${header}:`, `"${header}"`].some((it) => textOf(profile).includes(it));
}

/** The parameters and headers of a request that had no effect, and that could be a client's bookmark. */
export function ignoredInputs({ headers }: ApiRequest, params: [string, string][], profile: Profile): Entry['ignored'] {
  const inputs = params.filter(([name]) => !NO_BOOKMARK.test(name) && !name.startsWith('header:'));
  for (const name in headers) {
    if ((PLUMBING.test(name) && !/since|after|from|start|modified|updated/.test(name)) || NO_BOOKMARK.test(name))
      continue;
    const value = String(headers[name]);
    if (!(RANDOM.test(value) && /[a-f]/i.test(value)) && !isDescribed(name, profile))
      inputs.push([`header:${name}`, value]);
  }
  return inputs.slice(0, 20).map(([name, value]) => [name, clip(value, 1000)]);
}
