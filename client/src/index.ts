export * from './recording/index.js';
export { fetchTransport } from './transport/fetch.js';
export type { TransportOptions } from './transport/limits.js';
export {
  type Transport,
  TransportError,
  type TransportRequest,
  type TransportResponse,
} from './transport/transport.js';
export { undiciTransport } from './transport/undici.js';
