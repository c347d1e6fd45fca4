export * from './index.js';
export * from './recording/internal.js';
