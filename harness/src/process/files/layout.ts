// How each of the user's files is kept from a client.
import { tmpdir } from 'node:os';
import { basename, dirname } from 'node:path';
import { type CopyPlan, planCopy } from './copy.js';
import { isWithinAny, outermost, realPath } from './paths.js';
import type { Survey } from './survey.js';

export interface LayoutSettings {
  /** The client writes to the user's own files. */
  inPlace?: boolean;
  /** The files and folders in which its rows are looked for. */
  outputs: string[];
  /** Folders that the user asked to have filled, as with `--keep`. */
  kept: string[];
}

export interface Layout extends Survey, Pick<LayoutSettings, 'inPlace' | 'outputs'> {
  /** The operating system keeps a client's writes to these folders apart, under the same paths. */
  overlaid: string[];
  /** These files and folders are copied, and the client is given the paths of the copies. */
  copied: string[];
  /** Within those, what stays real. */
  shared: string[];
  plan: CopyPlan;
  /** `HOME` leads into the copy too. */
  movesHome?: boolean;
}

/** `overlays` are the folders for which the operating system can give each client a layer of its own. */
export function layOut(found: Survey, overlays: string[], { inPlace, outputs, kept }: LayoutSettings): Layout {
  const overlaid = outermost(overlays);
  const shared = [...found.installed, ...kept.map(realPath)];
  const isFree = (path: string): boolean => !isWithinAny(path, [...overlaid, ...shared]);
  const copied = inPlace ? [] : outermost([...found.folders, ...found.named.values()]).filter(isFree);
  const temporary = realPath(tmpdir());
  const isOurs = (path: string): boolean => dirname(path) === temporary && basename(path).startsWith('syncproof-');
  const plan = planCopy(copied, overlaid, (path) => [...shared, ...found.logs].includes(path) || isOurs(path));
  return { ...found, inPlace, outputs: outputs.map(realPath), overlaid, copied, shared, plan };
}
