import type { SyncProgress } from '#client';
import { formatCount, plural } from '#shared';

const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

export function describe({ count, pages, calls, retries }: SyncProgress): string {
  const retried = retries === 1 ? '1 retry' : `${formatCount(retries)} retries`;
  return `${plural(count, 'row')} in ${plural(pages, 'page')} (${plural(calls, 'call')}, ${retried})`;
}

/** One line on stderr that is drawn again as pages come. Off a terminal it writes nothing. */
export function progressLine(): { show(progress: SyncProgress): void; clear(): void } {
  let drawnAt = 0;
  return {
    show(progress) {
      if (!process.stderr.isTTY || Date.now() - drawnAt < REDRAW_MS) return;
      drawnAt = Date.now();
      process.stderr.write(CLEAR_LINE + describe(progress));
    },
    clear() {
      if (drawnAt > 0) process.stderr.write(CLEAR_LINE);
    },
  };
}
