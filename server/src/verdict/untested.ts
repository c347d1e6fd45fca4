// The ways in which right rows prove nothing. Each is a doubt, unless the client's design or the API's shape explains it.
import { clip } from '#shared';
import { FAULTS, type FaultSpec } from '../faults/index.js';
import { trapOf } from '../scenarios/traps.js';
import { listingsOf, matchPath } from '../simulator/listings.js';
import { idleFilters } from './absent-fields.js';
import type { History } from './history.js';
import { changedIgnoredInput, ignoredSelector } from './ignored-inputs.js';
import type { Inspection } from './inspect.js';
import type { Doubt } from './report.js';

/** A doubt, or the evidence that rules the scenario's kind of loss out. */
export type Untested = Doubt | { ruledOut: string };

const MORE_ROWS = 'Give the source more rows with --rows, so that the client needs several pages.';

const sameRowsFor = (name: string, values: unknown[], more = ''): Doubt => ({
  reason: `The client listed several values of ${clip(name)} (${clip(values.join(', '))}), and got the same rows for each.`,
  settle: `Give each its own rows with "partitions" in a stream, or have the client list one.${more}`,
});

/** A `{segment}` of the path that is no partition serves the same rows for every value. */
function severalListings({ entries, profile, log }: History): Doubt | undefined {
  const { selectors } = log.spec;
  const paths = new Set(entries.filter((it) => it.query?.feed === 'rows').map(({ url }) => url.split('?')[0]));
  // Later pages may be at an address of their own, whose segments mean something else.
  for (const path of paths) if (!listingsOf(profile).some((it) => matchPath(it.path, path ?? ''))) paths.delete(path);
  for (const [index, segment] of profile.path.split('/').entries()) {
    if (!segment.includes('{') || selectors.some(({ name }) => segment.includes(`{${name}}`))) continue;
    const values = [...new Set([...paths].map((path) => path?.split('/')[index]))];
    if (values.length > 1) return sameRowsFor(segment, values);
  }
  return undefined;
}

const hasChanges = ({ log }: History): boolean => log.versions.some((it) => it.previous && !log.isTouch(it));

function idleWrite({ log, all, scenario }: History): Untested | undefined {
  // Among streams, a trap has been laid if any of them had a row to lay it on.
  if (!log.idleWrite || all.some((it) => it.log.idleWrite === undefined && hasChanges(it))) return undefined;
  const reason = log.idleWrite;
  const isByShape = scenario.runs.some(({ writes }) => writes.some(({ clear }) => clear));
  if (isByShape || scenario.bestEffort) return { ruledOut: reason };
  return { reason, settle: 'Give the source rows that those writes can change, with --rows or in its samples.' };
}

const UNSEEN = 'The output has no field that the scenario changed.';

export function untestedIn(source: History, unseen: Inspection['unseen']): Untested[] {
  const [input, selector] = [changedIgnoredInput(source), ignoredSelector(source)];
  const plain = ({ reason, settle }: Doubt): Doubt => ({ reason, settle });
  const found = [
    severalListings(source),
    ...idleFilters(source).map((it) => !it.harmless && plain(it)),
    input?.couldLoseRows && plain(input),
    selector && sameRowsFor(selector.name, selector.values, ' If it chooses no rows, put it in api.send.'),
    idleWrite(source),
    // A field that is lost is a finding of its own. One that is left out on purpose cannot be damaged.
    unseen === 'values' && { ruledOut: UNSEEN },
    unseen === 'updates' && {
      reason: UNSEEN,
      settle: 'Store those fields, or say under which names the client keeps them.',
    },
  ];
  return found.filter((it) => typeof it === 'object');
}

function unsprungTrap({ scenario, trapSprung, journal }: History): Untested[] {
  if (!scenario.trap || trapSprung) return [];
  const { summary, isHabit, settle = MORE_ROWS } = trapOf(scenario.trap);
  const reason = `It never happened that ${summary}.`;
  const paged = journal.entries.some(({ delivered, hasMore }) => delivered && hasMore);
  if (isHabit && paged) return [{ ruledOut: `${reason} The client read several pages without that.` }];
  return [{ reason, settle: paged ? settle : MORE_ROWS }];
}

/** These faults wait for a certain order of reading, or for certain rows, and can do no harm where those never come. */
const WAIT_FOR_A_HABIT: Partial<Record<FaultSpec['fault'], string>> = {
  'write-behind': 'The client never finished one listing while it had another still to read.',
  'outage-behind-bookmark': "The client never asked for a parent's children after it had been given a newer parent.",
  'delete-parent': 'The client was never given a parent whose children it had yet to read.',
  'split-characters': 'No answer that it could strike had a character of several bytes.',
};

function unfiredByHand({ faults, journal }: History): Doubt[] {
  // A client that keeps within a limit has met it once it has used the quota up.
  const hasMet = ({ fault }: FaultSpec): boolean =>
    FAULTS[fault].standing === true && journal.entries.some((it) => it.setback);
  const pages = journal.entries.filter(({ query }) => query).length;
  return [...faults.unfired]
    .filter((it) => !hasMet(it))
    .map((spec) => ({
      reason: `The fault ${clip(JSON.stringify(spec), 200)} never fired.`,
      settle: `Aim it at a request that the client makes. It has made ${pages} for rows so far.`,
    }));
}

function unfiredKinds({ scenario, journal, faults }: History): Untested[] {
  const specs = scenario.runs.flatMap((run) => run.faults);
  // A stream that is never read is a finding of its own, unless it is left out on purpose.
  const read = new Set([undefined, ...journal.entries.map(({ stream }) => stream)]);
  const planned = new Set(specs.filter(({ stream }) => read.has(stream)).map(({ fault }) => fault));
  if (specs.length === 0 || (journal.trimmed && faults.fired)) return [];
  const fired = new Set(journal.entries.flatMap(({ fault }) => fault?.split('+') ?? []));
  const unfired = [...planned].filter((name) => !fired.has(name) && !FAULTS[name].standing);
  const missed = scenario.bestEffort ? [] : unfired.filter((name) => !WAIT_FOR_A_HABIT[name]);
  if (missed.length > 0) return [{ reason: `These faults never fired: ${missed.join(', ')}.`, settle: MORE_ROWS }];
  if (faults.fired) return [];
  const habit = unfired.map((name) => WAIT_FOR_A_HABIT[name]).find(Boolean);
  return [{ ruledOut: habit ?? 'None of the faults fired.' }];
}

/** What the scenario as a whole has left untried in the runs so far. Any stream's history shows that. */
export function untestedOverall(source: History): Untested[] {
  if (source.journal.requests === 0) {
    return [{ reason: 'The client never called the source.', settle: "Have it read from the source's URL." }];
  }
  const isOver = source.run >= source.scenario.runs.length;
  return [...(isOver ? [...unsprungTrap(source), ...unfiredKinds(source)] : []), ...unfiredByHand(source)];
}
