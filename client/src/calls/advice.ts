import type { Answer } from './answer.js';

const BY_STATUS: Record<number, string> = {
  401: 'Give a credential (SYNCPROOF_TOKEN or --header; in code, token or headers). If it expires, use --renew-token (renewToken).',
  404: "Check the URL: it is the API's base, and the profile's path is added to it.",
  410: 'If the stored cursor has expired, --restart-expired (restartExpired) lists everything again.',
};

/** What a user can do about a refusal. */
export function adviceFor({ status, request }: Answer): string | undefined {
  if (status === 404 && /\/%7B\w+%7D/.test(request.url)) {
    return "The profile's path has a part in braces. Give the real path with --path (api.path).";
  }
  return BY_STATUS[status];
}
