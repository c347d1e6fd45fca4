import { type Filter, getPath, PRESETS } from '#shared';
import type { Bound } from '../model/bound.js';
import type { History } from './history.js';
import type { Doubt } from './report.js';

/** Whether a bound tests a field that no row of the source has ever had. */
export function testsAbsentField({ subject, anyOf, filter }: Bound, { log, profile }: History): boolean {
  if (subject !== 'field' || anyOf || filter.field === profile.fields.deleted || log.length === 0) return false;
  return log.versions.every((version) => getPath(log.rowOf(version), filter.field) === undefined);
}

export const ABSENT_FIELD_CURE = "Correct the filter's field in the profile, or give samples that have it.";

const isFromPreset = ({ param, field }: Filter): boolean =>
  Object.values(PRESETS).some(({ api }) => api.filters?.some((it) => it.param === param && it.field === field));

/**
 * The filters that were in force and could do nothing. A preset's default filter is `harmless`, since a user's rows
 * need not have all of a preset's fields.
 */
export function idleFilters(source: History): (Doubt & { harmless: boolean })[] {
  const bounds = new Map<string, Bound>();
  for (const { query } of source.entries) {
    for (const bound of query?.bounds ?? []) bounds.set(`${bound.byDefault} ${bound.filter.field}`, bound);
  }
  return [...bounds.values()]
    .filter((bound) => testsAbsentField(bound, source))
    .map(({ filter, byDefault }) => ({
      reason: `The filter ${filter.param} was not tested, since no row has its field "${filter.field}".`,
      settle: ABSENT_FIELD_CURE,
      harmless: byDefault && isFromPreset(filter),
    }));
}
