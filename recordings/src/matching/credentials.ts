// The value of a credential is never matched, but a client that has stopped sending one must not pass.
import type { HttpRequest } from '#shared';
import { isCredentialHeader, isCredentialName } from '../redaction/names.js';
import { partsOf } from './parts.js';
import { isIgnored, type MatchRules } from './rules.js';

/** A cookie may have expired since it was recorded, and only a browser sends a token against forged requests. */
const OPTIONAL_HEADER = /^(cookie|proxy-authorization)$|[cx]srf/;

function credentialHeaders({ headers }: HttpRequest): string[] {
  const given = Object.keys(headers).filter((name) => String(headers[name]).trim() !== '');
  return given
    .map((name) => name.toLowerCase())
    .filter((name) => !OPTIONAL_HEADER.test(name) && isCredentialHeader(name));
}

/** Where the recorded request had its credential, such as `header authorization`, if the sent one has none at all. */
export function lostCredential(recorded: HttpRequest, sent: HttpRequest, rules: MatchRules): string | undefined {
  if (credentialHeaders(sent).length > 0) return undefined;
  const ignore = rules.ignore.map((name) => name.toLowerCase());
  const inHeaders = credentialHeaders(recorded).filter((name) => !isIgnored(name, { ignore }));
  // The usual case, and taking a request apart costs more than answering it.
  if (inHeaders.length === 0 && recorded.url === sent.url && recorded.body.equals(sent.body)) return undefined;
  const everything = { ...rules, withCredentials: true };
  const inParts = [...partsOf(recorded, everything)].flatMap(([label, value]) => {
    const isCredential = /^"?REDACTED-secret-\d+"?$/.test(value) || isCredentialName(label.replace(/.*[ .]/, ''));
    return isCredential && /^(query|form|JSON) /.test(label) && !isEmpty(value) ? label : [];
  });
  const sentParts = inParts.length > 0 ? partsOf(sent, everything) : undefined;
  if (inParts.some((label) => !isEmpty(sentParts?.get(label)))) return undefined;
  return inHeaders[0] ? `header ${inHeaders[0]}` : inParts[0];
}

function isEmpty(value = ''): boolean {
  return ['', '""', 'null', '{}', '[]'].includes(value);
}
