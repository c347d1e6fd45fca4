import { HOUR, type Profile } from '#shared';
import { filledHeaders } from './headers.js';

/** Where a client stands against a rate limit. */
export interface Quota {
  calls: number;
  windowMs: number;
  remaining: number;
  resetAt: number;
}

const STYLES: Record<Profile['rateLimit'], Record<string, string>> = {
  ietf: {
    'RateLimit-Policy': '"default";q={quota};w={window}',
    RateLimit: '"default";r={remaining};t={resetIn}',
  },
  github: {
    'X-RateLimit-Limit': '{quota}',
    'X-RateLimit-Remaining': '{remaining}',
    'X-RateLimit-Used': '{used}',
    'X-RateLimit-Reset': '{reset}',
  },
  'retry-after': {},
};

export const secondsUntil = (time: number, now: number): number => Math.max(1, Math.ceil((time - now) / 1000));

/** What an API that always tells its quota says while no limit is set: that there is plenty, unless it refuses. */
function ampleQuota(now: number, retryAt: number | undefined): Quota {
  return { calls: 5000, windowMs: HOUR, remaining: retryAt ? 0 : 4999, resetAt: retryAt ?? now + HOUR };
}

/** The headers that each answer of an API has: its fixed ones, and those that tell the quota. */
export function standingHeaders(
  { now, quota, retryAt }: { now: number; quota?: Quota; retryAt?: number },
  { rateLimit, response }: Profile,
): Record<string, string> {
  const tellsQuota = quota !== undefined || rateLimit === 'github';
  if (!tellsQuota && Object.keys(response.headers).length === 0) return {};
  const { calls, windowMs, remaining, resetAt } = quota ?? ampleQuota(now, retryAt);
  const values = new Map([
    ['quota', calls],
    ['remaining', remaining],
    ['used', calls - remaining],
    ['window', Math.ceil(windowMs / 1000)],
    ['reset', Math.ceil(resetAt / 1000)],
    ['resetIn', secondsUntil(resetAt, now)],
  ]);
  const style = tellsQuota ? STYLES[rateLimit] : {};
  return filledHeaders({ ...style, ...response.headers }, (name) => values.get(name));
}
