/** The base of every error that syncproof raises. `code` is stable; the message is for people. */
export class SyncproofError extends Error {
  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = new.target.name;
  }
}

/** A wrong call or file. The command line exits with status 2. */
export class InputError extends SyncproofError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The result, or undefined where the work throws. */
export function orUndefined<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
