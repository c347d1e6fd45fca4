/** A credential, a value that the user named, an e-mail address, and a value that has to stay a JSON number. */
export type PlaceholderKind = 'secret' | 'value' | 'email' | 'number';

const SPELLINGS: Record<PlaceholderKind, (n: number) => string> = {
  secret: (n) => `REDACTED-secret-${n}`,
  value: (n) => `REDACTED-value-${n}`,
  email: (n) => `email-${n}@redacted.example`,
  number: (n) => String(999_000_990_000_000 + n),
};

const ANY = /(REDACTED-(?:secret|value)-\d+|email-\d+(?:@|%40)redacted\.example|(?<!\d)99900099\d{7}(?!\d))/;

/** Splits text so that the odd pieces are its placeholders. */
export function splitAtPlaceholders(text: string): string[] {
  return text.split(ANY);
}

export function hasPlaceholder(text: string): boolean {
  return ANY.test(text);
}

export function isPlaceholder(text: string): boolean {
  return ANY.exec(text)?.[0] === text;
}

export function standsForCredential(placeholder: string): boolean {
  return placeholder.startsWith('REDACTED-secret-');
}

/** Numbers values in order of appearance. A hash would let anyone test a guess, and would change with each new token. */
export class Placeholders {
  readonly #given = new Map<string, string>();
  readonly #counts = { secret: 0, value: 0, email: 0, number: 0 };
  readonly #taken = new Set<string>();

  /** Notes the placeholders of an earlier redaction, so that none gets a second meaning. */
  reserve(text: string): void {
    if (!hasPlaceholder(text)) return;
    for (const [i, piece] of splitAtPlaceholders(text).entries()) if (i % 2) this.#taken.add(piece);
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
