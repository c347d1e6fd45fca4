// The fault-free attempts: what they must show before any trial can be trusted.
import { InputError, plural } from '#shared';
import type { Reply } from '#wire/handler.js';
import { withLog } from '../check/log-tail.js';
import { redact } from '../run/secrets.js';
import type { Upstream } from './answers/upstream.js';
import { doubtsOf, type StepDoubt } from './doubts.js';
import { type FaultFree, type Reference, runFaultFree } from './fault-free.js';
import { readerFor } from './read-output.js';
import { Baseline } from './rows/baseline.js';
import { secondRunOf } from './second-run.js';
import type { Setting } from './setting.js';
import { type Served, type Step, stepsOf } from './steps.js';

/** All that the client does with no fault. */
export interface FaultFreeRuns {
  /** That of the first run, and that of the second where it has trials. */
  references: [Reference, ...Reference[]];
  steps: Step[];
  doubts: StepDoubt[];
  notes: string[];
}

const MIN_TIMEOUT_MS = 30_000;
/** Trials share the machine, and one may have to do its work twice. */
const TIMEOUT_FACTOR = 10;

function refuse(code: string, problem: string, run: FaultFree): never {
  const miss = run.served.find((answer) => answer.miss)?.miss?.reason;
  const hosts = run.refused.length > 0 && `Its calls to ${run.refused.join(', ')} were refused.`;
  const lines = [problem, miss, hosts && `${hosts} Name a host with --intercept, or let it through with --allow-host.`];
  throw new InputError(code, withLog(redact(lines.filter(Boolean).join('\n')), redact(run.outcome.log)));
}

const holdsList = ({ status, body }: Reply): boolean =>
  status < 300 && /\[\s*\{|^[^[{].*\n.*\n/.test(body.toString('latin1', 0, 65_536));

/** A client that keeps its rows and its state elsewhere gives the same output, but no longer asks for the rows. */
function firstSkipped(first: FaultFree, second: FaultFree): Served | undefined {
  const asked = new Set(second.served.map(({ request }) => request.key()));
  return first.served.find(({ request, reply }) => !asked.has(request.key()) && holdsList(reply));
}

function whyUnlike(baseline: Baseline, first: FaultFree, second: FaultFree): string | undefined {
  if (!second.outcome.complete) return second.outcome.ended;
  if (second.served.length === 0) return 'made no request';
  const skipped = firstSkipped(first, second)?.request;
  const strange = second.served.find(({ isNew }) => isNew)?.request;
  const instead = strange ? `, but for ${strange.method} ${strange.url}` : '';
  if (skipped) return `did not ask for ${skipped.method} ${skipped.url}${instead}`;
  const size = baseline.size;
  if (baseline.learn(second.output)) return baseline.isBlind ? 'had no field in common with the first' : undefined;
  return `held other rows: ${plural(baseline.renewed(second.output).size, 'row')}, where the first held ${size}`;
}

/** Runs the client with no fault: against the API, and then against the answers that it got, with a second run. */
export async function takeReference(setting: Setting, upstream: Upstream): Promise<FaultFreeRuns> {
  const { harness, rules } = setting;
  const { first } = await runFaultFree(setting, 'first', { upstream, timeoutMs: rules.timeoutMs, live: true });
  const { ended, complete } = first.outcome;
  if (first.served.length === 0) {
    refuse('no-requests', `The client ${ended} and made no request. ${harness.hookUp()}`, first);
  }
  if (!complete) refuse('reference-failed', `With no fault at all, the client ${ended}.`, first);
  const baseline = new Baseline(first.output, rules);
  if (baseline.size === 0) {
    const absent = [...first.output.values()].find((stream) => stream.absent)?.absent;
    const advice = absent ?? 'Say where its rows are with --output.';
    refuse('no-rows', `With no fault at all, the client holds no rows, so it has none to lose. ${advice}`, first);
  }

  const read = readerFor(first.served, first.output);
  const scaled = Math.max(MIN_TIMEOUT_MS, TIMEOUT_FACTOR * (first.endedAt - first.startedAt));
  const timeoutMs = rules.timeoutMs ?? Math.ceil(scaled / 1000) * 1000;
  const { first: second, last: later } = await runFaultFree(setting, 'fault-free', {
    upstream,
    timeoutMs,
    read,
    run: 2,
  });
  const unlike = whyUnlike(baseline, first, second);
  if (unlike) {
    const advice =
      'State seems to survive outside {dir}: have the client keep it there, or clear it with --setup. ' +
      'If a parameter differs each time instead, name it with --ignore-param.';
    refuse('state-survived', `A second fault-free attempt, from an empty folder, ${unlike}.\n${advice}`, second);
  }
  const all = stepsOf([second, later]);
  const [steps, laterSteps] = [all.slice(0, second.served.length), all.slice(second.served.length)];
  const quietMs = all.reduce((most, step) => Math.max(most, step.quietMs), 0);
  const askedLater = new Set(laterSteps.map(({ request }) => request));
  for (const { request } of steps) askedLater.delete(request);
  const refused = [...first.refused, ...later.refused];
  const reference = {
    upstream,
    baseline,
    read,
    run: 1,
    steps,
    targets: steps,
    askedLater,
    refused,
    timeoutMs,
    quietMs,
  };
  const again = await secondRunOf(setting, reference, later, laterSteps);
  return {
    references: again.reference ? [reference, again.reference] : [reference],
    steps: all,
    doubts: [...(await doubtsOf(all, first.output, upstream)), ...(again.doubt ? [again.doubt] : [])],
    notes: again.note ? [again.note] : [],
  };
}
