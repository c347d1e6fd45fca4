import type { Profile } from '#shared';
import type { Fault, Supervisor } from '../faults/fault.js';
import { FAULTS } from '../faults/index.js';
import { type Shape, shapeOf, trapsOf } from '../model/shape.js';
import type { Write } from '../model/writes.js';
import { type Scenario, writesOf } from './schema.js';
import { trapOf } from './traps.js';

/** Whether a scenario is fair to every correct client of an API, fair to some, or cannot happen there. */
export interface Fit {
  set: 'core' | 'weak' | 'not-applicable';
  /** Set where the API's shape, or the way that the client is run, decided it. */
  reason?: string;
}

const UNABLE: Record<keyof Supervisor, string> = {
  kill: 'only a client that runs as a process can be killed',
  hold: 'only a client that runs as a process can have its deadline brought forward',
  blockOutput: 'only an output that is a plain file can be set aside',
  fillDisk: 'only files of text or a SQLite database can be kept from growing, and only on Linux with python3',
};

/** All that a runner may be able to do to a client. */
export const ALL_POWERS = Object.keys(UNABLE) as (keyof Supervisor)[];

const deletes = (write: Write): boolean => write.delete !== undefined || write.remove !== undefined;
export const changesRows = (write: Write): boolean =>
  deletes(write) || (write.update ?? write.restore ?? write.correct) !== undefined;

/** What is written before the first run is only the state in which a client finds the source. */
const laterWritesOf = ({ runs }: Scenario): Write[] => writesOf(runs).slice(runs[0]?.writes.length);

const TRAPS_OF_PAGES: Scenario['trap'][] = ['several-pages', 'split-tie', 'full-last-page', 'long-child-list'];

const faultsIn = ({ runs }: Scenario): Fault[] => runs.flatMap((run) => run.faults).map((spec) => FAULTS[spec.fault]);

/** The settings of a scenario that have no effect on this API, though the scenario can run. */
export function unhonouredSettings({ source, trap }: Scenario, profile: Profile): string[] {
  const shape = shapeOf(profile);
  const notes = [
    source.pageCap &&
      shape.endsOnShortPage &&
      'The page cap was not applied, since a short page ends a listing of this API.',
    source.awkwardCursors &&
      profile.paging.kind !== 'cursor' &&
      'awkwardCursors had no effect: this API has no cursors.',
    source.silentWindow &&
      !source.resultWindow &&
      !shape.hasWindow &&
      'silentWindow had no effect without a resultWindow.',
  ];
  // A trap already says whether the scenario tested what it is for.
  return trap ? [] : notes.filter((note) => typeof note === 'string');
}

function impossible(scenario: Scenario, writes: Write[], shape: Shape, supports: (keyof Supervisor)[]): unknown[] {
  const faults = faultsIn(scenario);
  const { resultWindow, silentWindow, zone } = scenario.source;
  const windowed = resultWindow !== undefined;
  const specs = scenario.runs.flatMap((run) => run.faults);
  const bodies = specs.flatMap((it) => (it.fault === 'bad-200' ? it.body : []));
  const sendsDate = specs.some((it) => it.fault === 'throttle' && it.retryAfter === 'date');
  return [
    scenario.trap && trapOf(scenario.trap).notApplicableBecause?.(shape),
    shape.unpaged && TRAPS_OF_PAGES.includes(scenario.trap) && 'this API gives a listing whole, in one answer',
    shape.appendOnly && laterWritesOf(scenario).some(changesRows) && 'this API never changes or deletes a row',
    ...faults.map((fault) => fault.notApplicableBecause?.(shape)),
    ...faults.map(({ needs }) => needs && !supports.includes(needs) && UNABLE[needs]),
    !shape.tombstones && writes.some((it) => deletes(it) && !it.hard) && 'this API has no tombstone field',
    !shape.isDailyReport && writes.some((it) => it.silent && it.daysOld !== undefined) && 'this API is no daily report',
    !shape.hidesByDefault && writes.some((it) => it.leaveFilter) && 'this API has no default filter for a row to leave',
    !shape.listsByTime &&
      writes.some((it) => it.time === 'future') &&
      "a row's time does not decide where this API lists it",
    !shape.showsModified && writes.some((it) => it.time === 'absent') && 'this API has no modified time',
    bodies.includes('error') && !shape.failsAs200 && 'this API gives no error the status 200',
    bodies.includes('partial') && !shape.sendsPartial && 'this API sends no partial pages',
    sendsDate && !shape.sendsRetryAfter && 'this API sends no Retry-After',
    zone && !shape.readsIsoTimes && 'this API has no time filter whose zone a client could leave out',
    silentWindow && shape.hasWindow && 'this API has a window of its own, which result-window tests',
    silentWindow && !shape.showsTotal && 'this API has no total, so a client could not tell a cap from the end',
    windowed && !shape.counted && !shape.opaqueCursor && 'this API pages by key, so a listing has no depth',
    windowed && !shape.startsAtTime && 'this API has no time filter to get past a window with',
  ];
}

export function fitOfShape(scenario: Scenario, profile: Profile, shape: Shape, supports: (keyof Supervisor)[]): Fit {
  const during = scenario.runs.flatMap((run) => run.faults).filter((spec) => spec.fault === 'write');
  const writes = writesOf(scenario.runs);
  // Rows added once the last page is made shift nothing that is still to be read.
  const shifts = during.some((spec) => spec.at !== 'end' || spec.writes.some((write) => write.insert === undefined));
  const firstReason = (reasons: unknown[]): string | undefined => reasons.find((it) => typeof it === 'string');

  const never = firstReason(impossible(scenario, writes, shape, supports));
  if (never) return { set: 'not-applicable', reason: never };
  if (trapsOf(profile).includes(scenario.name)) return { set: 'core' };
  if (scenario.weak) return { set: 'weak' };
  const unpromised = firstReason([
    ...faultsIn(scenario).map((fault) => fault.weakBecause?.(shape)),
    !shape.findsUpdates &&
      laterWritesOf(scenario).some(changesRows) &&
      'this API cannot list the rows that changed since a time',
    shape.losesPlace && shifts && "a write during a listing shifts this API's pages",
  ]);
  return unpromised ? { set: 'weak', reason: unpromised } : { set: 'core' };
}
