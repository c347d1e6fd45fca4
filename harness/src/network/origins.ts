import type { Exchange } from '#recordings/messages/exchange.js';
import { type NetworkFlags, originsOf } from '#wire/intercept/hosts.js';

const PREFIX = /^\/_origin\/(https?)\/([^/?]+)(.*)$/s;

/** The URL of a path and query at a base URL. A client may or may not know the base's own path. */
export function under(base: string, target: string): string {
  const { origin, pathname } = new URL(base);
  const prefix = pathname.replace(/\/$/, '');
  const hasPrefix = target.startsWith(prefix) && /^([/?]|$)/.test(target.slice(prefix.length));
  return origin + (hasPrefix ? '' : prefix) + target;
}

/**
 * Which upstream URL a client's call stands for. A known origin stands for itself, and any other intercepted one for
 * the base URL. The local server has the main origin at its root, and any other under `/_origin/`.
 */
export class Origins {
  readonly main: string;
  readonly known: Set<string>;
  readonly #aliases: Set<string>;
  readonly #byPath = new Map<string, Set<string>>();

  constructor(
    private readonly base: string,
    recorded: Exchange[] = [],
    { intercept }: NetworkFlags = {},
    /** Real hosts that the client can call by their own names. */
    private readonly live: string[] = [],
  ) {
    this.main = new URL(base).origin;
    this.known = new Set([this.main, ...live]);
    for (const { request } of recorded) {
      const { origin, pathname } = new URL(request.url);
      this.known.add(origin);
      this.#byPath.set(pathname, (this.#byPath.get(pathname) ?? new Set<string>()).add(origin));
    }
    this.#aliases = new Set(originsOf(intercept).filter((origin) => !this.known.has(origin)));
  }

  /** The upstream URL for a path and query at the origin that the client called. */
  resolve(called: string, target: string): string {
    if (this.known.has(called)) return called + target;
    if (this.#aliases.has(called)) return under(this.base, target);
    const [, scheme, host, rest = ''] = PREFIX.exec(target) ?? [];
    if (this.known.has(`${scheme}://${host}`)) return `${scheme}://${host}${rest}`;
    // A client with one base URL sends everything to the root, so a path that only one origin has is that origin's.
    const [only, second] = this.#byPath.get(target.replace(/\?.*/s, '')) ?? [];
    return (only && !second ? only : this.main) + target;
  }

  /** What stands for an origin in the links of an answer to `called`. Undefined where they stay as they are. */
  relocate(called: string, origin: string): string | undefined {
    if (origin === this.main) return called;
    // Under the local server's name, a link to another real host would get the credentials that are meant for this one.
    if (this.live.includes(origin)) return undefined;
    if (this.#aliases.has(called) || !this.known.has(origin)) return undefined;
    return `${called}/_origin/${origin.replace('://', '/')}`;
  }
}
