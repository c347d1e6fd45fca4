import { SyncproofError } from '#shared';

/** A replay was asked for something that the recording does not hold, or no longer holds. Trying again cannot help. */
export class UnrecordedRequestError extends SyncproofError {
  constructor(message: string) {
    super('unrecorded-request', message);
  }
}
