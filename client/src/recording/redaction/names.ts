export interface RedactionOptions {
  /** Further fields, parameters and headers to redact, such as `phone` or `user.name`. `false` redacts nothing. */
  redact?: string[] | false;
  /** Names to leave alone, although they look like credentials or hold e-mail addresses. */
  keep?: string[];
}

export class Names {
  constructor(readonly options: RedactionOptions) {}
  isSensitiveHeader(_name: string): boolean {
    return false;
  }
}
