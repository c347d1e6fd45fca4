import { clip, percentDecode, type StreamSpec } from '#shared';
import { Refusal } from '#wire/refusal.js';
import type { Bound } from '../../model/bound.js';
import { isLive } from '../../model/log.js';
import type { Partition } from '../../model/streams/partitions.js';
import type { StreamLog } from '../../model/streams/stream-log.js';
import { listingsOf, matchPath, pathsOf } from '../listings.js';

/** The values that a path has where its template has placeholders. */
function pathValues({ profile }: StreamSpec, path: string): Record<string, string> {
  const templates = listingsOf(profile).flatMap((it) => [...pathsOf(it), ...(it.changes ? [it.changes] : [])]);
  const values = templates.map((template) => matchPath(template, path)).find(Boolean) ?? {};
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, percentDecode(value)]));
}

export const isSelector = ({ selectors }: StreamSpec, { filter }: Bound): boolean =>
  selectors.some(({ param }) => param === filter.param);

/** The listing that a request asks for, by its path and by the filters that were read from it. */
export function selectPartition(log: StreamLog, path: string, bounds: Bound[]): Partition {
  const { spec, partitions } = log;
  if (spec.selectors.length === 0) return partitions.fixed[0] as Partition;
  const values = pathValues(spec, path);
  for (const { name, param } of spec.selectors) {
    const value = param === undefined ? values[name] : bounds.find(({ filter }) => filter.param === param)?.text;
    if (value === undefined)
      throw new Refusal(400, 'bad-parameter', `A request for ${spec.name} needs ${param ?? `{${name}} in its path`}.`);
    values[name] = value;
  }
  const found = partitions.selected(values);
  if (found) return found;
  const asked = spec.selectors.map(
    ({ name }) => `${name === 'parent' ? `row of ${spec.parent?.stream.name}` : name} "${clip(values[name] ?? '')}"`,
  );
  const known = partitions.fixed.map(({ name }) => name).join(', ');
  throw new Refusal(
    404,
    'unknown-partition',
    `There is no ${asked.join(' with a ')}.${known && ` There are: ${clip(known, 200)}.`}`,
  );
}

export function refuseDeletedParent({ parents, spec }: StreamLog, { parent, name }: Partition): void {
  if (parent === undefined || (isLive(parents?.latest[parent]) && parents?.isReachable(parent))) return;
  throw new Refusal(404, 'deleted-parent', `Row ${clip(name)} of ${spec.parent?.stream.name} has been deleted.`);
}
