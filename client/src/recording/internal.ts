export type { Exchange, RecordedRequest, RecordedResponse, Recording } from './exchange.js';
export * from './index.js';
export { loadRecording } from './load.js';
