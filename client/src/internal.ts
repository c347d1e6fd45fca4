export * from './index.js';
export { STRATEGY_NAMES } from './options.js';
export * from './recording/internal.js';
