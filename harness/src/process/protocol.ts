import { getPath, InputError, isRow, type Json, type Row } from '#shared';
import type { Destination } from '../output/destination.js';
import { listNames } from '../output/text/rows.js';
import type { CommandResult } from './command.js';

/** Runs a variant of the user's command once, from a fresh folder, and gives what it printed. */
export type Ask = (argv: string[]) => Promise<CommandResult & { stdout: Buffer }>;

/** How to start a connector, once its protocol has found out what it needs to. */
export interface Plan {
  /** The catalog, with streams selected. */
  catalog?: Json;
  /** The streams that it selects, each with a name of its own, and the catalog that selects only some of them. */
  parts?: { names: string[]; catalogOf(names: string[]): Json };
  /** What the user should know of how the connector is run. */
  note?: string;
  /** The command of one attempt. `state` is undefined until the connector has sent one. */
  command(files: { catalog: string; state: string | undefined }): string[];
}

export interface Selection {
  /** The streams that `--stream` names. */
  named?: string[];
  /** The streams that the output names, as `singer:orders` does, or that the config describes. */
  read?: string[];
}

/** The part that a platform plays for its connectors. */
export interface Protocol {
  /** What the file `{state}` holds before the connector has sent a state. */
  emptyState: Json;
  needsDiscovery(argv: string[]): boolean;
  discover(argv: string[], ask: Ask, select: Selection): Promise<Plan>;
  /** The plan of a command that needs no discovery. */
  asGiven(argv: string[]): Plan;
  /** Flags that name a catalog of the command's own. */
  catalogFlags: string[];
  /** The config that a connector, in what it printed, has asked its platform to save. */
  configIn?(stdout: Buffer): Json | undefined;
  destination(catalog: Json | undefined): Destination;
}

/** Stands in a command for a file that holds `{}`. */
export const EMPTY_CONFIG = '{empty-config}';

export const rowsIn = (value: Json | undefined): Row[] => (Array.isArray(value) ? value.filter(isRow) : []);

export const streamsOf = (catalog: Json | undefined): Row[] => rowsIn(getPath(catalog, 'streams'));

/** The entries of a catalog that `--stream` names, else those whose rows are read, else all. */
export function selected(streams: Row[], namesOf: (stream: Row) => unknown[], { named, read }: Selection): Row[] {
  const isListed = (name: string): boolean => streams.some((stream) => namesOf(stream).includes(name));
  const unknown = named?.find((name) => !isListed(name));
  if (unknown !== undefined) {
    const names = listNames(streams.map((stream) => String(namesOf(stream)[0])));
    throw new InputError('unknown-stream', `--stream: the catalog has no stream "${unknown}". It has: ${names}.`);
  }
  // Records may go by a name that the catalog lacks, and then any stream may be the one that writes them.
  const wanted = named ?? (read?.every(isListed) ? read : undefined);
  return streams.filter((stream) => wanted?.some((name) => namesOf(stream).includes(name)) ?? true);
}
