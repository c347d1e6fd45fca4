import { validateHeaderName, validateHeaderValue } from 'node:http';
import { unescape as unescapePercents } from 'node:querystring';
import { clip, InputError, type Profile } from '#shared';
import type { CallOptions } from './options.js';
import { urlUnder } from './url.js';

/** The user's headers and token. Any of them may be secret, so they go to the source's own origin only. */
export class Credentials {
  readonly #headers: Record<string, string> = {};

  constructor(
    private readonly base: URL,
    private readonly auth: Profile['auth'],
    { headers = {}, token }: CallOptions,
    private readonly renewed: { token?: string },
  ) {
    if (auth.token) this.#useToken(auth.token);
    if (base.username || base.password) {
      const pair = unescapePercents(`${base.username}:${base.password}`);
      this.#set('authorization', `Basic ${Buffer.from(pair).toString('base64')}`);
    }
    if (token) this.#useToken(token);
    for (const [name, value] of Object.entries(headers)) this.#set(name, value);
  }

  /** Where a client asks for a new token. */
  get tokenUrl(): string {
    return urlUnder(this.base, this.auth.tokenPath);
  }

  renew(token: string): void {
    this.renewed.token = token;
  }

  #useToken(token: string): void {
    const { type, header } = this.auth;
    this.#set(header, type === 'header' ? token.trim() : `Bearer ${token.trim()}`);
  }

  trusts(url: string): boolean {
    return new URL(url).origin === this.base.origin;
  }

  headersFor(url: string): Record<string, string> {
    if (this.renewed.token !== undefined) this.#useToken(this.renewed.token);
    return this.trusts(url) ? this.#headers : {};
  }

  #set(name: string, value: string): void {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      const rule = 'A name has no spaces, and a value is one line of Latin-1 text.';
      throw new InputError('bad-header', `The header "${clip(name)}" cannot be sent. ${rule}`);
    }
    this.#headers[name.toLowerCase()] = value;
  }
}
