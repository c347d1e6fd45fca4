import pLimit from 'p-limit';
import type { Play } from '#harness/check/each-way.js';
import { playScenario, runScenario, type ScenarioResult } from '#harness/check/run-scenario.js';
import { BrokenRowError } from '#harness/output/text/rows.js';
import { CaseRunner } from '#harness/run/cases.js';
import type { Harness } from '#harness/run/client.js';
import { type ProcessHarness, withCommand } from '#harness/run/process-harness.js';
import { WarmStart } from '#harness/run/warm-start.js';
import { resolveScenario } from '#server/scenarios/index.js';
import type { ScenarioInput } from '#server/scenarios/schema.js';
import type { SourceOptions } from '#server/simulator/options.js';
import { Known } from '#server/verdict/known-failures.js';
import type { ScenarioReport } from '#server/verdict/report.js';
import { exitStatusOf } from '#server/verdict/status.js';
import { type InputError, plural } from '#shared';
import { saveAccepted } from '../describe/config/accept.js';
import { configFileOf } from '../describe/config/setup.js';
import type { Repeat } from '../report/repeat.js';
import { Reporter } from '../report/reporter.js';
import { type Choice, chooseScenarios } from './choices.js';
import { discover } from './discover.js';
import type { CheckFlags } from './flags.js';
import { curesFor, type FoundManifest, manifestOf, withLoadable } from './manifest.js';
import { type CheckSettings, checkSettings } from './settings.js';
import { saveShrunk } from './shrink.js';

interface Judged {
  choice: Choice;
  report: ScenarioReport;
  error: InputError | undefined;
}

/** The client failed because it never called the source, or because its output was not found. */
function isUnseen({ status, requests, findings }: ScenarioReport): boolean {
  return status === 'fail' && (requests === 0 || findings.some(({ mistake }) => mistake === 'no-output'));
}

const isClean = ({ report }: ScenarioResult): boolean =>
  !/fail|inconclusive/.test(report.status) && report.findings.length === 0;

function againstKnown(judged: Judged, known: Known): Judged {
  // One broken row among good ones fails the scenario, as a lost row does. The call itself was right.
  const error = judged.error?.cause instanceof BrokenRowError ? undefined : judged.error;
  // A fault can make a client write output that cannot be read. Any other error is the caller's, and is never expected.
  const isClients = !error || (error.code === 'bad-output' && judged.report.requests > 0);
  if (!isClients) return { ...judged, error };
  const report = known.apply(judged.report);
  return { ...judged, report, error: report.status === 'fail' ? error : undefined };
}

/** It has a name of its own, since `{id}` must not be that of a scenario which runs beside it. */
const WARM_UP: ScenarioInput = { ...resolveScenario('baseline'), name: 'warm-up' };

function withHarness(
  settings: CheckSettings,
  { keep, cold }: CheckFlags,
  manifest: FoundManifest | undefined,
  use: (it: ProcessHarness) => Promise<void>,
): Promise<void> {
  const { client } = settings;
  const runsCustomCode = { ...process.env, ...client.env }.AIRBYTE_ENABLE_UNSAFE_CODE !== undefined;
  const tested = runsCustomCode ? undefined : client.streams?.map(({ name }) => name);
  return withLoadable(client.command, manifest, tested, (command) =>
    withCommand({ ...settings, client: { ...client, command }, keep, startsClean: true, warm: !cold }, use),
  );
}

/** Runs the chosen scenarios side by side, tells the result and returns the exit status. */
export async function check(
  argv: string[],
  flags: CheckFlags,
  repeat: Repeat,
  interrupt: AbortSignal,
): Promise<number> {
  const settings = await checkSettings(argv, flags);
  const manifest = await manifestOf(settings.client.command);
  const withCures = await curesFor(manifest);
  const reporter = new Reporter(flags);
  // Scenarios spend much of their time waiting for the clock, so by default more are open than clients run.
  const open = flags.jobs ?? settings.config.jobs ?? (settings.jobs > 1 ? 2 * settings.jobs : 1);
  const runner = new CaseRunner({ jobs: open, signal: interrupt, onEvent: (event) => reporter.on(event) });
  const judged: Judged[] = [];
  const notes: string[] = [];
  const known = new Known(settings.config.knownFailures, { accept: flags.accept, select: settings.source.select });
  const rules = { ...settings.rules, leftOut: known.leftOut, signal: runner.signal, turns: pLimit(settings.jobs) };

  await withHarness(settings, flags, manifest, async (harness) => {
    const choices = await chooseScenarios(flags, settings, harness);
    await discover(harness, settings, runner.signal);
    const playOn = (it: Harness, options: SourceOptions, reading?: number): Promise<ScenarioResult> =>
      harness.startingClean(() => playScenario(options, it, rules, reading));
    const warmStart = new WarmStart(harness, async (warm) => {
      const { report } = await playOn(warm, { ...settings.source, scenario: WARM_UP });
      return report.status === 'pass';
    });
    const slots = pLimit(open);
    const play = (scenario: ScenarioInput, seed: number): Promise<ScenarioResult> => {
      // Once a scenario has gone wrong, a warm start of its other readings would only have to be repeated cold.
      let hasGoneWrong = false;
      const playOnce: Play = async (each, reading) => {
        const start = (it: Harness): Promise<ScenarioResult> => playOn(it, each, reading);
        const result = await (hasGoneWrong ? start(harness) : warmStart.run(start, isClean));
        hasGoneWrong ||= !isClean(result);
        return result;
      };
      return runScenario({ ...settings.source, scenario, seed }, playOnce, slots);
    };
    const run = async (choice: Choice): Promise<Judged> => {
      const result = await play(choice.scenario, choice.seed);
      result.report = withCures(result);
      const { report, error } = result;
      reporter.trace(result);
      return { choice, report, error };
    };

    const width = Math.max(...choices.map(({ name }) => name.length));
    for await (const played of runner.each({ stage: 'scenarios', cases: choices, run, nameOf: ({ name }) => name })) {
      const isFirst = judged.length === 0 && !flags.scenario;
      // A client that is not hooked up has shown nothing that could be accepted.
      const isBlind = played.report.requests === 0 || (isFirst && (played.error || isUnseen(played.report)));
      const it = flags.accept && isBlind ? played : againstKnown(played, known);
      const { choice, report } = it;
      if (/fail|inconclusive/.test(report.status))
        report.repeat = repeat([...choice.flags, '--seed', String(choice.seed)]);
      judged.push(it);
      reporter.ended(it.report, width);
      // Where the first scenario shows that the client is not hooked up, the others would only say so again.
      if (!isFirst || !(it.error || isUnseen(it.report))) continue;
      if (choices.length > 1)
        notes.push(`${plural(choices.length - 1, 'more scenario')} left out until this one can be judged.`);
      return;
    }
    notes.push(...harness.notes());
    const failure = judged.find(({ report, error }) => report.status === 'fail' && !error);
    if (!flags.explore || !failure) return;
    const { choice, report } = failure;
    const file = await saveShrunk(choice, report, (smaller) => play(smaller, choice.seed), flags.shrinkTime);
    report.repeat = repeat(['--scenario', file, '--seed', String(choice.seed)]);
    notes.push(`Shrunk ${choice.name} and saved it as ${file}.\nRepeat: ${report.repeat}`);
  }).finally(() => reporter.endProgress());
  interrupt.throwIfAborted();

  const scenarios = judged.map((it) => it.report);
  const testedNothing = scenarios.every(({ status }) => status.startsWith('not-'));
  if (testedNothing)
    notes.push('Nothing was tested: no scenario both applied and was triggered. The exit status is 3.');
  if (!flags.scenario && !flags.shard && !flags.explore) notes.push(...known.review(scenarios));
  if (flags.accept) notes.push(await saveAccepted(configFileOf(flags), known.changes));
  if (flags.keep) notes.push(`Folders, logs and journals are in ${flags.keep}`);
  await reporter.finish({ seed: settings.source.seed, scenarios }, notes);
  const error = judged.find((it) => it.error)?.error;
  if (error) throw error;
  return exitStatusOf(scenarios);
}
