import type { Transport, TransportRequest, TransportResponse } from '#wire/transport/transport.js';

export const ALLOW_IT = 'To let it through, add its host to `allowHosts`.';

/** Decides what becomes of each call that the process makes. */
export interface Router {
  /** Whether calls to this URL go to the network untouched. */
  letsThrough(url: URL): boolean;
  /** `network` sends the call as the code meant to, and gives the answer as it came, compressed or not. */
  answer(request: TransportRequest, network: Transport): Promise<TransportResponse>;
  /** Notes why a call failed, since the code may swallow the error. */
  refuse(error: Error): Error;
  /** Told of a WebSocket or a tunnel, which no recording can hold. It gives an error if the call must not go on. */
  refuseTunnel(url: URL): Error | undefined;
  /** Told of a call that could not be intercepted. It gives the error that ends it. */
  refuseEscape(url: URL): Error;
}

/** Undoes an interception. */
export type Restore = () => void;
