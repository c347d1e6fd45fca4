import { playScenario, type ScenarioResult } from '#harness/check/run-scenario.js';
import { functionHarness, type Serve } from '#harness/run/function-harness.js';
import type { JournalEntry } from '#server/model/journal.js';
import { movableClock } from '#shared';
import type { Handler } from '#wire/handler.js';
import { type Counts, countsOf, HANG_MS, START } from '../counts.js';
import type { Choices } from './choices.js';
import { HabitClient, type Stored, type World } from './client.js';
import { type Loss, lossesOf } from './losses.js';
import type { Position } from './pagers.js';
import { KILL_AFTER_MS, sourceOf } from './source.js';

/** One request, and what the client had saved once it had dealt with the answer. */
export interface Step {
  entry: JournalEntry;
  bookmark: Position;
  /** How many entries the run's `stored` had by then. */
  stored: number;
  isKilled: boolean;
}

export interface Run {
  choices: Choices;
  result: ScenarioResult;
  counts: Counts;
  losses: Loss[];
  steps: Step[];
  stored: Stored[];
}

/** A page has no sockets, so the client calls the simulator's handler itself. */
const nowhere: Serve = async () => ({ url: 'http://source', hangUp() {}, async close() {} });

/** Takes a client with the chosen habits through the chosen events, with the simulator and the verdict of `check`. */
export async function runOf(choices: Choices): Promise<Run> {
  const clock = movableClock(START);
  const client = new HabitClient(choices);
  const states: Omit<Step, 'entry'>[] = [];
  let [requests, awaitsKill] = [0, choices.events.includes('kill')];
  const noteState = (isKilled = false): void => {
    if (requests > 0) states[requests - 1] ??= { bookmark: client.bookmark, stored: client.stored.length, isKilled };
    awaitsKill &&= !isKilled;
  };
  const worldOf = (base: string, handler: Handler, signal: AbortSignal): World => ({
    clock,
    async get(path, search) {
      noteState();
      requests++;
      const { status, headers, body, delivery } = await handler({ method: 'GET', base, path, search, headers: {} });
      signal.throwIfAborted();
      return delivery ? undefined : { status, retryAfter: Number(headers['Retry-After']), body: body.toString() };
    },
    async betweenSaves() {
      // Timers of one length fire in the order in which they were set, so a kill that is due comes first.
      if (awaitsKill) await new Promise((resolve) => setTimeout(resolve, KILL_AFTER_MS));
      signal.throwIfAborted();
    },
  });
  const harness = functionHarness(nowhere, (url, { handler }) => ({
    async sync(signal) {
      signal.addEventListener('abort', () => noteState(awaitsKill));
      await client.sync(worldOf(url, handler, signal));
      noteState();
    },
    read: () => new Map([['', { rows: client.rows(), keys: [], kind: 'snapshot' }]]),
  }));
  const options = { ...sourceOf(choices), clock };
  const result = await playScenario(options, { ...harness, supports: ['kill'] }, { timeoutMs: HANG_MS });
  const { entries } = result.source.journal;
  const steps = states.map((state, index) => ({ ...state, entry: entries[index] as JournalEntry }));
  return {
    choices,
    result,
    counts: countsOf(result, client.rows()),
    losses: lossesOf(result),
    steps,
    stored: client.stored,
  };
}
