import { isJwt, JWT_HEADER, KEY_PREFIX, keyPrefixOf, UUID } from './shapes.js';

/** A credential, a value that the user named, an e-mail address, and a value that has to stay a JSON number. */
export type PlaceholderKind = 'secret' | 'value' | 'email' | 'number';

const SPELLINGS: Record<PlaceholderKind, (n: number) => string> = {
  secret: (n) => `REDACTED-secret-${n}`,
  value: (n) => `REDACTED-value-${n}`,
  email: (n) => `email-${n}@redacted.example`,
  number: (n) => String(999_000_990_000_000 + n),
};

const ANY = /(REDACTED-(?:secret|value)-\d+|email-\d+(?:@|%40)redacted\.example|(?<!\d)99900099\d{7}(?!\d))/;

/** "secreted" in hex digits. It begins the placeholder of a UUID or a hex key. */
const HEX_MARK = '5ec2e7ed';
const SHAPED = new RegExp(
  String.raw`(?:${JWT_HEADER}\.[\w-]+\.|${KEY_PREFIX})?(?:REDACTED|redacted)-secret-(\d+)|${HEX_MARK}(?:-0000-4000-8000-)?(?=0)(\d{8,})`,
  'g',
);

/**
 * A credential's placeholder in the shape of the credential, for a client that parses or checks what it is given.
 * `redactClaims` edits the JSON inside a JWT.
 */
export function inShapeOf(value: string, placeholder: string, redactClaims: (json: string) => string): string {
  const number = placeholder.slice(placeholder.lastIndexOf('-') + 1);
  if (isJwt(value)) {
    const [header, claims] = value.split('.', 2).map((part) => {
      return Buffer.from(redactClaims(Buffer.from(part, 'base64url').toString())).toString('base64url');
    });
    // Libraries decode the signature even when they do not verify it, so its length is a multiple of four.
    return `${header}.${claims}.REDACTED-secret-${number.padStart(8, '0')}`;
  }
  if (UUID.test(value)) return `${HEX_MARK}-0000-4000-8000-${number.padStart(12, '0')}`;
  if (/^(?=.*[a-f])[\da-f]{24,}$/.test(value)) return HEX_MARK + number.padStart(value.length - HEX_MARK.length, '0');
  return keyPrefixOf(value) + placeholder;
}

/** Spells each placeholder that has a shape, or was lower-cased in a host name, as a plain one. */
export function withPlainPlaceholders(text: string): string {
  if (!text.includes('-secret-') && !text.includes(HEX_MARK)) return text;
  return text.replace(SHAPED, (_, plain, hex) => SPELLINGS.secret(Number(plain ?? hex)));
}

/** Splits text so that the odd pieces are its placeholders. */
export function splitAtPlaceholders(text: string): string[] {
  return text.split(ANY);
}

export function placeholdersIn(text: string): string[] {
  return splitAtPlaceholders(text).flatMap((piece, i) => (i % 2 ? piece.replace('%40', '@') : []));
}

export function hasPlaceholder(text: string): boolean {
  return ANY.test(withPlainPlaceholders(text));
}

export function isPlaceholder(text: string): boolean {
  const plain = withPlainPlaceholders(text);
  return ANY.exec(plain)?.[0] === plain;
}

export function standsForCredential(placeholder: string): boolean {
  return placeholder.startsWith('REDACTED-secret-');
}

/** Numbers values in order of appearance. A hash would let anyone test a guess, and would change with each new token. */
export class Placeholders {
  readonly #given: Map<string, string>;
  readonly #counts = { secret: 0, value: 0, email: 0, number: 0 };
  readonly #taken = new Set<string>();

  /** `known` gives the placeholders that some values already have. */
  constructor(known?: ReadonlyMap<string, string>) {
    this.#given = new Map(known);
  }

  /** Notes the placeholders of an earlier redaction, so that none gets a second meaning. */
  reserve(text: string): void {
    if (!hasPlaceholder(text)) return;
    for (const [i, piece] of splitAtPlaceholders(withPlainPlaceholders(text)).entries())
      if (i % 2) this.#taken.add(piece);
  }

  for(value: string, kind: PlaceholderKind): string {
    let placeholder = this.#given.get(value);
    if (placeholder) return placeholder;
    do placeholder = SPELLINGS[kind](++this.#counts[kind]);
    while (this.#taken.has(placeholder));
    this.#given.set(value, placeholder);
    return placeholder;
  }
}
