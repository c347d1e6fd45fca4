import { type Owner, type Place, readMarker, writeMarker } from './marker.js';
import type { Change, OpenStore, Replacement } from './stores/store.js';

/** An open store, as a strategy sees it. */
export class Target {
  /** The place that goes with the rows published so far. */
  place: Place;
  /** The place that the store holds, which is behind `place` while a replacement is under way. */
  saved: Place;
  #replacement: Replacement | undefined;

  constructor(
    private readonly store: OpenStore,
    private readonly owner: Owner,
    start: Place,
  ) {
    this.saved = store.marker === undefined ? start : readMarker(store.marker, owner);
    this.place = this.saved;
  }

  async publish(changes: Change[], place: Place): Promise<void> {
    if (this.#replacement) await this.#replacement.add(changes);
    else {
      await this.store.publish(changes, writeMarker(this.owner, place));
      this.saved = place;
    }
    this.place = place;
  }

  /** Goes back to the top. What is published from here on replaces the store's rows at `finish`, and not before. */
  async startOver(): Promise<void> {
    this.#replacement = await this.store.replace();
    this.place = {};
  }

  async finish(): Promise<void> {
    await this.#replacement?.commit(writeMarker(this.owner, this.place));
    this.saved = this.place;
  }
}
