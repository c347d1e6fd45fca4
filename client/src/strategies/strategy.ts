import { getPath, type Profile } from '#shared';
import type { SyncOptions } from '../options.js';
import type { Page } from '../paging/pager.js';
import type { Run } from '../run.js';
import type { Change } from '../stores/store.js';
import type { Target } from '../target.js';

/** The options that only some strategies can honour, and their flags. */
export const SETTINGS = {
  cursor: '--cursor',
  params: '--param',
  lookback: '--lookback in ticks or periods',
  lookbackMs: '--lookback as a time',
  bounded: '--bounded',
  resultWindow: '--result-window',
  relist: '--relist',
} satisfies Partial<Record<keyof SyncOptions, string>>;
export type Setting = keyof typeof SETTINGS;

export interface Strategy {
  /** What the API must have, for a message. */
  needs: string;
  fits(profile: Profile): boolean;
  /** Which settings it honours on this API. Any other is refused, never ignored. */
  settings(profile: Profile): Partial<Record<Setting, unknown>>;
  run(run: Run, target: Target): Promise<void>;
}

export function changesOf({ rows, ids }: Page, { fields }: Profile): Change[] {
  return rows.map((row, index) => ({
    id: ids[index] as Change['id'],
    row: fields.deleted && getPath(row, fields.deleted) === true ? null : row,
  }));
}
