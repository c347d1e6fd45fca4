import type { LimitFunction } from 'p-limit';
import { sourceHandler } from '#server/http/source-handler.js';
import { type Entry, publicEntry } from '#server/model/journal.js';
import { runCount } from '#server/scenarios/schema.js';
import { TRAPS } from '#server/scenarios/traps.js';
import type { SourceOptions } from '#server/simulator/options.js';
import { Source } from '#server/source/source.js';
import type { ScenarioReport } from '#server/verdict/report.js';
import { withDoubts } from '#server/verdict/status.js';
import { InputError, stringifyJson } from '#shared';
import type { StreamSpec } from '../output/streams.js';
import { type Client, describeRefused, type Harness, requireEmpty, type Setup, withClient } from '../run/client.js';
import { type RunHooks, Scheduler, type SchedulerRules } from '../run/scheduler.js';
import type { Seen } from '../run/watchdog.js';
import { describeRestarts, describeWaits, doubtsIn, ruledOutBy, stuckFinding, tornFinding } from './conduct.js';
import { type Play, runEachWay, type ScenarioResult } from './each-way.js';
import { Holdings } from './holdings.js';
import { withLog } from './log-tail.js';
import { withRowsInGaps } from './window-gaps.js';

export type { ScenarioResult };

/** A source as the API that a client meets. */
export function sourceSetup(source: Source, signal?: AbortSignal, reading = 0): Setup {
  const { scenario, clock, timeline, journal } = source;
  const streams = source.streams.map(
    ({ name, spec, log }): StreamSpec => ({
      name,
      id: spec.idFields,
      sourceRows: () => log.versions.map((it) => log.rowOf(it)),
    }),
  );
  return {
    name: scenario.name,
    id: `s${reading || ''}_${scenario.name.toLowerCase().replace(/\W/g, '_')}`,
    handler: sourceHandler(source),
    now: () => new Date(timeline.now()).toISOString(),
    journal: () => journal.entries.map((entry) => `${stringifyJson(publicEntry(entry))}\n`).join(''),
    streams,
    fillsDisk: scenario.runs.some(({ faults }) => faults.some(({ fault }) => fault === 'fill-disk')),
    serve: { clock },
    signal,
  };
}

/** Tells the scheduler what it must know of each request. */
function watcher(eventually: boolean | undefined): (entry: Entry) => Seen {
  const given = new Set<string>();
  return ({ url, stream, delivered, setback, query, versions, fault, time, retryAt = time }) => {
    // Page numbers can rise for ever over the same rows, so a page with rows is known by them. Each stream counts its own.
    const served = delivered ? String(versions) : '';
    const rows = served && `${stream} ${served}`;
    const isProgress = fault !== null || (rows !== '' && !given.has(rows));
    if (eventually) given.add(rows);
    const spendsQuota = query ? delivered && setback : undefined;
    return { key: url, page: rows || url, delivered, setback, retryInMs: retryAt - time, spendsQuota, isProgress };
  };
}

/** Takes the client through each run of the scenario, and has each judged. */
async function play(source: Source, client: Client, scheduler: Scheduler, harness: Harness, notes: Set<string>) {
  const { verdict, journal } = source;
  const holdings = new Holdings(source, client);
  const hooks: RunHooks = {
    beforeAttempt: () => source.settle(),
    afterAttempt: (attempt) => holdings.recheck(attempt),
    beforeRestart(isLastChance) {
      if (isLastChance) source.faults.clear();
      source.restart();
    },
    isUnfinished: async () => verdict.wouldFault(await client.read()),
  };
  requireEmpty(await client.read());
  for (let run = 1; run <= runCount(source.scenario); run++) {
    if (run > 1) source.advance();
    const { attempts, last, stuck } = await scheduler.run(client, hooks);
    if (stuck) return verdict.observe(stuckFinding(source, stuck, last, harness));
    try {
      const tables = await client.read();
      verdict.judge(tables);
      holdings.note(tables);
    } catch (error) {
      const torn = tornFinding(source, error, attempts);
      if (torn) return verdict.observe(torn);
      throw error;
    }
    if (journal.requests > 0) continue;
    notes.add(withLog(`The client ${last.ended} and never called the source. ${harness.hookUp()}`, last.log));
  }
}

/** Runs a client against a source of its own, on a port of its own, and judges each run. */
export async function playScenario(
  options: SourceOptions,
  harness: Harness,
  rules: SchedulerRules = {},
  reading?: number,
): Promise<ScenarioResult> {
  const source = new Source(options);
  const { set, reason } = source.fit(harness.supports);
  if (set === 'not-applicable') {
    const { doubts: _, ...blank } = source.verdict.report(rules);
    return { source, report: { ...blank, status: set, reason: `Not applicable: ${reason}.`, runs: 0 } };
  }
  const scheduler = new Scheduler(rules);
  const { attempts } = scheduler;
  const seenOf = watcher(rules.eventually);
  source.supervisor = Object.fromEntries(harness.supports.map((name) => [name, scheduler[name].bind(scheduler)]));
  source.onRequest = (entry) => scheduler.saw(seenOf(entry));
  const notes = new Set<string>();
  let error: InputError | undefined;
  await withClient(harness, sourceSetup(source, rules.signal, reading), async (client) => {
    try {
      await play(source, client, scheduler, harness, notes);
    } catch (thrown) {
      if (!(thrown instanceof InputError) || thrown.code === 'cannot-start') throw thrown;
      error = new InputError(thrown.code, withLog(thrown.message, attempts.at(-1)?.log), { cause: thrown });
    }
    for (const note of describeRefused(client.refused())) notes.add(note);
  });

  const restarts = attempts.filter(({ restarted }) => restarted).length;
  const report: ScenarioReport = { ...source.verdict.report(rules), ...(restarts > 0 && { restarts }) };
  report.notes.push(...describeWaits(attempts), ...notes);
  if (reason) report.notes.push(`A weak-source scenario here: ${reason}.`);
  if (error) return { source, error, report: { ...report, status: 'fail', reason: error.message, doubts: undefined } };
  const ruledOut = report.status === 'pass' && ruledOutBy(attempts);
  const judged = withDoubts(
    ruledOut ? { ...report, status: 'not-triggered', reason: ruledOut } : report,
    doubtsIn(attempts, source.scenario),
  );
  if (judged.status === 'pass') judged.notes.push(...describeRestarts(attempts));
  return { source, report: judged };
}

/**
 * Plays again where the rows happened to spare the client. None may have fallen between its windows of time. Or its pages
 * may end where the ties do, and more rows make ties of another size.
 */
async function playUntilMet(options: SourceOptions, play: Play): Promise<ScenarioResult> {
  let result = await play(options);
  const scenario = result.report.status === 'pass' && withRowsInGaps(result.source);
  if (scenario) return play({ ...options, scenario });
  const rows = options.rows ?? result.source.scenario.rows;
  for (const factor of [1.3, 1.7]) {
    const { status, doubts } = result.report;
    if (status !== 'inconclusive' || !doubts?.some(({ settle }) => settle === TRAPS['split-tie'].settle)) break;
    result = await play({ ...options, rows: Math.ceil(rows * factor) });
  }
  return result;
}

/** Plays a scenario as often as a verdict takes: for each value of the profile's unknowns that it depends on. */
export function runScenario(options: SourceOptions, play: Play, slots?: LimitFunction): Promise<ScenarioResult> {
  return runEachWay(options, (each, reading) => playUntilMet(each, (it) => play(it, reading)), slots);
}
