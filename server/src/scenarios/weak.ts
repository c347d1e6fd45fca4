import { oneRun, YEAR } from './core.js';
import type { ScenarioInput } from './schema.js';

const withheld = (from: number): ScenarioInput['runs'][number] => ({
  writes: [{ insert: 2400, ticks: 12, withhold: { from, count: 20 } }],
});

const SCENARIOS: ScenarioInput[] = [
  {
    name: 'late-commit',
    summary: 'Rows appear one tick behind the newest that the client has read.',
    promise: 'A write shows at most two ticks late.',
    survivors: ['full', 'changes', 'cursor with lookback'],
    cure: 'Start each run a little before the saved position, and store rows idempotently.',
    runs: [withheld(2000), { writes: [{ release: 'withheld', late: 1 }] }],
  },
  {
    name: 'same-tick-write',
    summary: 'Rows land at the tick that was last served, with lower ids than the last one read.',
    promise: 'A write gets the newest tick or a later one.',
    survivors: ['full', 'changes', 'cursor with lookback'],
    cure: 'Read the whole of the last tick again at the start of each run.',
    runs: [withheld(2200), { writes: [{ release: 'withheld', late: 0 }] }],
  },
  {
    name: 'silent-update',
    summary: 'Rows change and keep their tick.',
    promise: 'Only the change feed and a full listing show every update.',
    survivors: ['full', 'changes'],
    cure: 'Follow a change feed if the API has one, or reload everything from time to time.',
    runs: [{ writes: YEAR }, { writes: [{ update: 50, silent: true }] }],
  },
  {
    name: 'hard-deletes',
    summary: 'Rows vanish with no tombstone.',
    promise: 'Only the change feed and a full listing show a delete.',
    survivors: ['full', 'changes'],
    cure: 'Follow a change feed if the API has one, or remove the ids that a complete listing lacks.',
    runs: [{ writes: YEAR }, { writes: [{ delete: 50, hard: true }] }],
  },
  {
    name: 'unstable-ties',
    summary: 'Tied rows change places between two pages, so some come twice and others never.',
    promise: 'Rows are in tick order, and in no fixed order within a tick.',
    survivors: ['changes', 'full, listed until two passes agree'],
    cure: 'Follow a change feed if the API has one, or list again when a row comes twice.',
    source: { pageCap: 150 },
    runs: oneRun({ fault: 'reshuffle-ties', at: '30%' }, { fault: 'reshuffle-ties', at: '60%' }),
  },
  {
    name: 'cursor-expiry',
    summary: 'In run 2 every cursor so far gets 410.',
    promise: 'A cursor works for a while, not for ever.',
    survivors: ['any that starts again after a 410', 'explicit tuple'],
    cure: 'On 410, drop the cursor and list again.',
    runs: [{ writes: YEAR }, { writes: [{ insert: 200 }], faults: [{ fault: 'expire-cursors' }] }],
  },
  {
    name: 'token-expiry',
    summary: 'In mid-listing calls get 401 until the client POSTs to the token path.',
    promise: 'A credential works for a while, and can be renewed.',
    survivors: ['any that renews, or exits non-zero'],
    cure: 'On 401, renew the credential and ask for the same page again.',
    runs: oneRun({ fault: 'expire-token', at: '30%' }),
  },
  {
    name: 'repeating-last-page',
    summary: 'The last page promises more, and comes again each time.',
    promise: 'The listing has ended when a page repeats.',
    survivors: ['any that notices a repeat'],
    cure: 'Stop when the position no longer advances.',
    runs: oneRun({ fault: 'repeat-last-page' }),
  },
  {
    name: 'result-window',
    summary: 'Paging is refused past 1,000 rows of one query.',
    promise: 'Any 1,000 rows can be reached with a narrower query.',
    survivors: ['changes', 'explicit tuple', 'any that narrows its query'],
    cure: 'Start a new query from the last row read, by tuple or by time filter.',
    source: { resultWindow: 1000 },
    runs: oneRun(),
  },
  {
    name: 'duplicate-delivery',
    summary: 'Some pages start with rows that were already served.',
    promise: 'Each row is delivered at least once.',
    survivors: ['any that stores rows idempotently'],
    cure: 'Upsert by id, and do not take a known row for the end of the news.',
    runs: oneRun({ fault: 'repeat-rows', at: '30%' }, { fault: 'repeat-rows', at: '70%' }),
  },
  {
    name: 'offset-drift',
    summary: 'Served rows are deleted in mid-listing, so the later ones shift towards the top.',
    promise: 'An offset or a page number counts the rows as they are at each request.',
    survivors: ['full, listed until two passes agree'],
    cure: 'Page by key where the API allows it. Otherwise list again until two passes agree.',
    trap: 'counted-page',
    runs: oneRun({ fault: 'write', at: '40%', writes: [{ delete: 20, hard: true, among: 'served' }] }),
  },
];

/** The source promises less in these, so only some strategies survive. */
export const WEAK: ScenarioInput[] = SCENARIOS.map((scenario) => ({ ...scenario, weak: true }));
