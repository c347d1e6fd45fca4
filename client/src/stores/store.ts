import type { Id, Row } from '#shared';

/** A row to insert or overwrite or, where `row` is null, to remove. Applying one twice changes nothing. */
export interface Change {
  id: Id;
  row: Row | null;
}

/** A whole listing on its way in. The target keeps its old rows until `commit`. */
export interface Replacement {
  add(changes: Change[]): Promise<void>;
  commit(marker: string): Promise<void>;
}

export interface OpenStore {
  /** What was last saved, or undefined for a store that has to be filled from the top. */
  marker: string | undefined;
  /** Applies the changes in order, and only then saves the marker. */
  publish(changes: Change[], marker: string): Promise<void>;
  /** Begins a replacement, and drops any that was not committed. */
  replace(): Promise<Replacement>;
  close(): Promise<void>;
}

/** Where rows and their marker are kept. `open` refuses while another sync has the store open. */
export interface Store {
  open(idField: string): Promise<OpenStore>;
}
