import type { Exchange, RecordedRequest } from '../exchange.js';
import type { LoadedRecording } from '../load.js';
import { UnrecordedRequestError } from './miss.js';

export class Matcher {
  readonly misses: UnrecordedRequestError[] = [];
  readonly #left: Exchange[];
  constructor(
    readonly recording: LoadedRecording,
    _ignore: string[],
  ) {
    this.#left = [...recording.exchanges];
  }
  take({ url }: RecordedRequest): Exchange {
    const path = (text: string): string => text.slice(new URL(text).origin.length);
    const at = this.#left.findIndex(({ request }) => path(request.url) === path(url));
    if (at < 0) throw new UnrecordedRequestError(`Unrecorded request: ${url}`);
    return this.#left.splice(at, 1)[0] as Exchange;
  }
  unused(): { number: number; method: string; url: string }[] {
    return this.#left.map((one) => ({ number: this.recording.exchanges.indexOf(one) + 1, ...one.request }));
  }
}
