import type { Handler } from '#wire/handler.js';
import { type Outcome, requireEmpty, type Tables, withClient } from '../run/client.js';
import { Scheduler } from '../run/scheduler.js';
import type { KnownRequest, SessionKind } from './answers/session.js';
import type { Upstream } from './answers/upstream.js';
import { closingOnError } from './injector.js';
import { type ReadOutput, readPlainly } from './read-output.js';
import type { Baseline, Difference } from './rows/baseline.js';
import type { Setting } from './setting.js';
import type { Served, Step } from './steps.js';

/** What the trials of one run are compared with. */
export interface Reference {
  upstream: Upstream;
  baseline: Baseline;
  read: ReadOutput;
  /** Set where the client syncs only these of its streams. */
  select?: string[];
  /** 1, or 2 for the run that starts from what the first has left. */
  run: number;
  /** For the second run: what the client held before it, and whether it only asks again what the first has asked. */
  before?: Baseline;
  isRepeat?: boolean;
  /** The requests of that run, and those of them that no earlier run made. */
  steps: Step[];
  targets: Step[];
  /** What only the second run asks for. The API answered that later, and may have changed in between. */
  askedLater: Set<KnownRequest>;
  /** The other hosts that the client calls in vain even with no fault. */
  refused: string[];
  /** How long one attempt of a trial may take. */
  timeoutMs: number;
  /** The longest that the client works without making a request. */
  quietMs: number;
}

/** A client's own log of runs is known by its size after one run, and may grow after a fault in the second too. */
export function differencesIn(output: Tables, { baseline, before }: Reference): Difference[] {
  const isOwnLog = (stream: string): boolean =>
    before?.compare(output).some((it) => it.stream === stream && it.kind === 'unexpected' && !it.isError) === true;
  return baseline
    .compare(output)
    .map((it) => (it.kind === 'unexpected' && isOwnLog(it.stream) ? { ...it, isError: false } : it));
}

/** One start of the client with no fault. */
export interface FaultFree {
  outcome: Outcome;
  output: Tables;
  served: Served[];
  refused: string[];
  startedAt: number;
  endedAt: number;
}

/** A reference serves as these, to have its own run made again. */
interface FaultFreeOptions extends Partial<Pick<Reference, 'timeoutMs' | 'read' | 'select' | 'run'>> {
  upstream: Upstream;
  live?: boolean;
}

/**
 * Starts the client in an empty folder. With `run: 2` it then starts it again on what it has left, if it completed.
 * `last` is the same as `first` where there was one run.
 */
export async function runFaultFree(
  setting: Setting,
  kind: SessionKind,
  { upstream, timeoutMs = Infinity, live = false, run = 1, read = readPlainly, select }: FaultFreeOptions,
): Promise<{ first: FaultFree; last: FaultFree }> {
  const { signal, isLive } = setting.rules;
  let session = upstream.session(kind);
  const served: Served[] = [];
  const handler: Handler = async (incoming) => {
    const answer = await session.answer(incoming);
    served.push({ ...answer, incoming, at: performance.now() });
    return closingOnError(answer.reply);
  };
  const setup = { name: live ? 'reference' : 'fault-free', handler, select, live: live && isLive, signal };
  return withClient(setting.harness, setup, async (client) => {
    const start = async (): Promise<FaultFree> => {
      const startedAt = performance.now();
      const outcome = await new Scheduler({ timeoutMs, signal }).once(client);
      const endedAt = performance.now();
      const output: Tables = outcome.complete ? await read(client) : new Map();
      return { outcome, output, served: served.splice(0), refused: client.refused(), startedAt, endedAt };
    };
    requireEmpty(await client.read());
    const first = await start();
    if (run === 1 || !first.outcome.complete) return { first, last: first };
    if (kind === 'first') session = upstream.session('fault-free');
    else session.restart();
    return { first, last: await start() };
  });
}
