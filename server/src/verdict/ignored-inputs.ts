import { clip, groupBy } from '#shared';
import type { Entry } from '../model/journal.js';
import type { History } from './history.js';
import type { Doubt } from './report.js';

/** The requests for pages of each attempt, in order. */
function byAttempt(entries: readonly Entry[]): Entry[][] {
  const pages = entries.filter(({ query }) => query);
  return [...groupBy(pages, ({ run, attempt }) => `${run} ${attempt}`).values()];
}

/**
 * An ignored parameter or header whose value changed from one start of the client to the next. It is likely to be a
 * bookmark, which the real API would have acted on.
 */
export function changedIgnoredInput({ entries, batches }: History): (Doubt & { couldLoseRows: boolean }) | undefined {
  const names = new Set(entries.flatMap(({ ignored }) => ignored.map(([name]) => name)));
  const attempts = names.size > 0 ? byAttempt(entries) : [];
  for (const name of names) {
    const sent = attempts.map((entries) => entries.map(({ ignored }) => ignored.find(([it]) => it === name)?.[1]));
    // What is new in every request, even after a failure, is a request's own id or time and no bookmark.
    const longer = sent.filter((values) => values.length > 2 && values.some((value) => value !== undefined));
    if (longer.length > 0 && longer.every((values) => new Set(values).size === values.length)) continue;
    const first = sent.map((values) => values.find((value) => value !== undefined));
    // A short listing may lack the request that carries a fixed parameter, so only a new value counts as a change.
    const isNew = (at: number): boolean => at > 0 && first[at] !== undefined && !first.slice(0, at).includes(first[at]);
    if (!first.some((_, at) => isNew(at))) continue;
    const resumed = attempts.some(([entry], at) => entry?.run === attempts[at - 1]?.[0]?.run && isNew(at));
    const what = name.startsWith('header:') ? `header ${name.slice(7)}` : `parameter ${name}`;
    const settle = `If your API filters by it, describe "${clip(name)}" in api.filters. If not, put it in api.send.`;
    return {
      reason: `The source ignored the ${clip(what)}, although its value changed between starts of the client, as a bookmark's does.`,
      settle,
      couldLoseRows: resumed || batches.length > 1,
    };
  }
  return undefined;
}

/** An ignored parameter or header with whose several values the client read the same listing to its end. */
export function ignoredSelector({ entries }: History): { name: string; values: string[] } | undefined {
  const sent = new Set<string>();
  /** A value that is sent only once is a request's own id or time. */
  const repeated = new Set<string>();
  const byEnd = new Map<string, { name: string; values: Set<string> }>();
  for (const { ignored, delivered, hasMore, last, run, attempt, partition } of entries) {
    for (const [name, value] of delivered ? ignored : []) {
      if (sent.has(`${name}=${value}`)) repeated.add(name);
      sent.add(`${name}=${value}`);
      if (hasMore || !last) continue;
      const end = JSON.stringify([name, run, attempt, partition, String(last.id)]);
      byEnd.set(end, { name, values: (byEnd.get(end)?.values ?? new Set<string>()).add(value) });
    }
  }
  const found = [...byEnd.values()].find(({ name, values }) => values.size > 1 && repeated.has(name));
  return found && { name: found.name, values: [...found.values] };
}
