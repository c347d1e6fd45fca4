// The hosts that a user names, as a person would type or paste them.

const SCHEME = /^https?:\/\//i;

function parse(text: string): URL | undefined {
  const url = text.includes('://') ? text : `https://${text}`;
  const parsed = SCHEME.test(url) ? URL.parse(url) : null;
  return parsed && !parsed.username && /^((\*\.)?[\w.-]+|\[[\da-f:]+\])$/.test(parsed.hostname) ? parsed : undefined;
}

/** Why `text` names no host, if it does not. A URL stands for its host. */
export function hostProblem(text: string, mayHaveWildcard: boolean): string | undefined {
  const url = parse(text);
  if (!url) return 'expected a host, such as api.example.com or api.example.com:8443';
  return url.hostname.startsWith('*') && !mayHaveWildcard ? 'expected one host, with no *' : undefined;
}

/** The origins that intercepted hosts stand for. A bare name covers plain HTTP too. */
export function originsOf(hosts: string[] = []): string[] {
  return hosts.flatMap((text) => {
    const url = parse(text) as URL;
    return SCHEME.test(text) || url.port ? [url.origin] : [url.origin, `http://${url.host}`];
  });
}

/**
 * Matches `hostname:port` for any of these hosts. A host with no port covers every port, and `*.` every
 * subdomain. The preloads read its source too, so it keeps to what Python and JavaScript share.
 */
export function hostsPattern(hosts: string[] = []): RegExp {
  const choices = hosts.map((text) => {
    const { hostname } = parse(text) as URL;
    // A URL forgets the usual port of its scheme.
    const port = /:(\d+)(\/|$)/.exec(text)?.[1];
    return `${hostname.replace(/[.[\]]/g, '\\$&').replace('*', '.+')}:${port || '\\d+'}`;
  });
  return new RegExp(`^(${choices.join('|')})$`);
}

/** The names among these hosts that can be looked up. */
export const hostnamesOf = (hosts: string[] = []): string[] =>
  hosts.map((text) => (parse(text) as URL).hostname).filter((name) => !/^[*[]/.test(name));

export const LOOPBACK_HOSTS: string[] = ['localhost', '127.0.0.1', '[::1]'];

export function addressOf({ hostname, port, protocol }: URL): string {
  return `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
}

export interface NetworkFlags {
  intercept?: string[];
  allowHost?: string[];
  ignoreHost?: string[];
  /** Start a client even where nothing can keep it from other hosts. */
  unconfined?: boolean;
}
