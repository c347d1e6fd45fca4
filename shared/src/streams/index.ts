export { resolveStreams, type StreamsChoice } from './resolve.js';
export { isStreamName, type StreamInput, streamSchema, streamShape, streamsOf } from './schema.js';
export {
  childSelection,
  hasNames,
  ofStream,
  type ParentLink,
  placeholdersIn,
  type Selector,
  SOLE_STREAM,
  type StreamSpec,
} from './stream.js';
