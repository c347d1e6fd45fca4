import type { Id, Row } from '#shared';
import { applyChanges, publisherStore } from './publisher.js';
import type { Store } from './store.js';

export interface MemoryStore extends Store {
  /** The live rows. */
  rows(): Row[];
}

/** Keeps rows and marker in this process. */
export function memoryStore(): MemoryStore {
  let held = new Map<Id, Row>();
  const store = publisherStore({
    publish: (changes) => applyChanges(held, changes),
    replace: (rows) => {
      held = rows;
    },
  });
  return { ...store, rows: () => [...held.values()] };
}
