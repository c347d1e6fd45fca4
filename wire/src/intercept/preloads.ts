import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export const PRELOADS: URL = new URL('../../assets/preload/', import.meta.url);

/** Python writes its cache beside a module, and the installed package is no place for that. */
export function copyPreloads(folder: string): void {
  for (const name of readdirSync(PRELOADS).filter((it) => /\.(py|cjs)$/.test(it)))
    copyFileSync(new URL(name, PRELOADS), join(folder, name));
}
