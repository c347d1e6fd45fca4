import type { Command } from 'commander';
import { describeHeld } from '#harness/network/gate.js';
import { withCommand } from '#harness/run/process-harness.js';
import { redact } from '#harness/run/secrets.js';
import type { SweepReport } from '#harness/sweep/report.js';
import type { SweepRules } from '#harness/sweep/setting.js';
import { runSweep } from '#harness/sweep/sweep.js';
import { saveRecording } from '#recordings/save.js';
import { Known } from '#server/verdict/known-failures.js';
import { exitStatusOf } from '#server/verdict/status.js';
import { InputError, plural, printable } from '#shared';
import { type CheckSettings, checkSettings } from '../check/settings.js';
import { saveAccepted } from '../describe/config/accept.js';
import { configFileOf } from '../describe/config/setup.js';
import { recordingOptions } from '../recording/flags.js';
import { Reporter } from '../report/reporter.js';
import type { SweepFlags } from './flags.js';
import { closingNotes } from './notes.js';
import { addRepeats } from './repeat.js';
import { isShared, refuseSharedOutput } from './safety.js';
import { type AnswerSource, openSource } from './source.js';

function rulesOf(flags: SweepFlags, { rules, jobs, client, streams }: CheckSettings): SweepRules {
  const { fault: faults, all, everyRequest, trial, shard, budget: budgetMs, ignoreField: ignore } = flags;
  const choice = { faults, all, everyRequest, exhaustive: flags.exhaustive, trial, shard, budgetMs };
  return {
    ...rules,
    ...choice,
    id: streams[0]?.profile.fields.id,
    ignore,
    jobs: isShared(client) ? 1 : jobs,
  };
}

/** `reopen` gives `source` a fresh memory, for a sweep that has to begin again. */
async function sweepClient(
  flags: SweepFlags,
  settings: CheckSettings,
  { source, reopen }: { source: AnswerSource; reopen(): Promise<unknown> },
  reporter: Reporter,
  signal: AbortSignal,
): Promise<{ report: SweepReport; notes: string[] }> {
  const { origins, base, now, isLive } = source;
  const network = { ...settings.network, origins };
  // To begin again would send each write a second time.
  const command = {
    ...settings,
    network,
    base,
    now,
    keep: flags.keep,
    startsClean: !flags.allowWrites,
    warm: !flags.cold,
  };
  try {
    return await withCommand(command, async (harness) => {
      const session = source.answers.session('discovery');
      await harness.discover(() => ({ handler: async (it) => (await session.answer(it)).reply, live: isLive, signal }));
      const rules = { ...rulesOf(flags, settings), isLive, signal };
      const report = await harness.startingClean(async (isAgain) => {
        if (isAgain) await reopen();
        return runSweep(source.answers, harness, { ...rules, onEvent: (event) => reporter.on(event) });
      });
      return { report, notes: [...describeHeld(source.held()), ...harness.notes()] };
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // What a client, a hook or its output said may hold a secret.
    throw new InputError(error.code, redact([error.message, ...describeHeld(source.held())].join('\n')));
  } finally {
    reporter.endProgress();
  }
}

/** Runs the sweep, tells its result, saves its recording and returns the exit status. */
export async function sweep(argv: string[], command: Command, interrupt: AbortSignal): Promise<number> {
  const given = command.opts<SweepFlags>();
  const settings = await checkSettings(argv, given);
  const flags = { ...given, ...settings.network };
  refuseSharedOutput(settings.client, settings.inPlace);
  const redaction = recordingOptions({ ...flags, keep: flags.keepName });
  const ended = new AbortController();
  const signal = AbortSignal.any([interrupt, ended.signal]);
  const source = await openSource(flags, signal);
  const reporter = new Reporter(flags);
  const reopen = async () => Object.assign(source, await openSource(flags, signal));
  const swept = sweepClient(flags, settings, { source, reopen }, reporter, signal);
  const { report, notes: ofTheRun } = await swept.finally(() => ended.abort());

  const { answers, base, now } = source;
  addRepeats(report, command);
  const partial = Boolean(flags.shard ?? flags.trial);
  const known = new Known(settings.config.knownFailures, { accept: flags.accept, partial, select: flags.stream });
  report.scenarios = report.scenarios.map((it) => known.apply(it));
  const notes = [...ofTheRun.map(redact), ...closingNotes(report, flags.keep)];
  if (flags.accept) notes.push(await saveAccepted(configFileOf(flags), known.changes));
  await reporter.finish(report, notes);
  if (flags.out) {
    const exchanges = answers.exchanges();
    await saveRecording(flags.out, { upstream: base, recordedAt: now, exchanges }, { ...redaction, signal: interrupt });
    console.error(printable(`Recorded ${plural(exchanges.length, 'exchange')} in ${flags.out}.`));
    console.error('To test later runs too, give that file to "syncproof init --from", and run "syncproof check".');
  }
  return exitStatusOf(report.scenarios);
}
