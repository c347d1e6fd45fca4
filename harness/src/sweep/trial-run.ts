import { InputError } from '#shared';
import type { Handler, Reply } from '#wire/handler.js';
import { type Client, type Harness, requireEmpty, type Tables, withClient } from '../run/client.js';
import { type Attempt, type RunHooks, Scheduler } from '../run/scheduler.js';
import type { KnownRequest, Miss, SweepSession } from './answers/session.js';
import { differencesIn, type Reference } from './fault-free.js';
import { closingOnError, Injector } from './injector.js';
import type { Trial } from './plan.js';
import { blamed, type Call } from './reaction.js';
import { type Baseline, type Difference, hasError } from './rows/baseline.js';
import type { Setting } from './setting.js';

/** What was seen of a client, from its first start under a fault to its last. */
export interface Conduct {
  attempts: Attempt[];
  calls: Call[];
  /** The requests whose answers the reference never had. */
  novel: KnownRequest[];
  /** Why a request had no answer. */
  miss?: Miss;
  /** Hosts that it called in vain, and the reference did not. */
  refused: string[];
  /** Completes "The client …", where it never claimed to be complete. */
  stuck?: string;
  /** Why its output cannot be read, although it exited 0. */
  unreadable?: string;
  /** The rows of its first run that a failed attempt of its second had removed. */
  emptied?: Difference[];
  impolite: boolean;
}

export interface RunOptions {
  /** The client is known to back off for long after this fault, so there is no need to sit through it again. */
  backsOff?: boolean;
  /** The trial has been run before, and a time that the reference never sent now makes a new request. */
  isSecond?: boolean;
  /** By `performance.now()`. After it, a restart meets no more faults. */
  deadline?: number;
}

interface Played {
  conduct: Conduct;
  output?: Tables;
}

/** Work takes longer beside other trials, and a client that is working must not be taken for one that waits. */
const QUIET_FACTOR = 4;

/** Takes the client through one trial, or through several on different endpoints at once. */
class TrialRun {
  private readonly session: SweepSession;
  private readonly scheduler: Scheduler;
  private readonly injectors: Injector[];
  private readonly byKey: Map<string, Injector>;
  private readonly calls: Call[] = [];
  private readonly delivered = new Set<string>();
  private readonly novel = new Map<string, KnownRequest>();
  private readonly misses = new Map<string, Miss>();
  /** The attempts of the runs before the one that gets the faults. Undefined until that one begins. */
  private earlier: number | undefined;
  private requests = 0;
  private emptied: Difference[] | undefined;

  constructor(
    private readonly setting: Setting,
    private readonly reference: Reference,
    private readonly trials: Trial[],
    private readonly options: RunOptions,
  ) {
    const { rules } = setting;
    this.session = reference.upstream.session(options.isSecond ? 'second-trial' : 'trial');
    const pace = { backsOff: options.backsOff ?? false, workMs: QUIET_FACTOR * reference.quietMs };
    this.scheduler = new Scheduler(
      { ...rules, timeoutMs: reference.timeoutMs, spareRestarts: trials.length - 1 },
      pace,
    );
    this.injectors = trials.map((trial) => new Injector(trial, this.scheduler));
    this.byKey = new Map(this.injectors.map((it) => [it.trial.step.request.key(), it]));
  }

  run(harness: Harness): Promise<Played> {
    const { rules } = this.setting;
    const [{ id, fault }] = this.trials as [Trial];
    const name = this.trials.length > 1 ? `${fault.name}-group` : id;
    const setup = { name, handler: this.handler, select: this.reference.select, signal: rules.signal };
    return withClient(harness, setup, async (client) => {
      requireEmpty(await client.read());
      try {
        if (this.reference.run > 1) await this.scheduler.run(client, { afterAttempt: () => this.session.restart() });
        this.earlier = this.scheduler.attempts.length;
        const { stuck } = await this.scheduler.run(client, this.hooks(client));
        const conduct = { ...this.conduct(client), stuck };
        return stuck || conduct.miss ? { conduct } : { conduct, output: await this.reference.read(client) };
      } catch (error) {
        // The reference's output could be read, so it is the fault that left this one broken.
        if (!(error instanceof InputError) || !['bad-output', 'bad-row'].includes(error.code)) throw error;
        return { conduct: { ...this.conduct(client), unreadable: error.message } };
      }
    });
  }

  private hooks(client: Client): RunHooks {
    return {
      beforeAttempt: () => {
        this.requests = 0;
        for (const injector of this.injectors) injector.beginAttempt();
      },
      afterAttempt: async ({ complete, stopped }) => {
        this.disarm();
        // A kill may strike within the instant in which any client swaps its rows.
        if (!complete && stopped !== 'killed') this.emptied ??= await this.rowsGone(client);
      },
      beforeRestart: () => this.session.restart(),
      isUnfinished: async () => hasError(this.reference.baseline.compare(await client.read())),
    };
  }

  /**
   * A fault that may have ended the attempt is over. One that the client got past strikes again, since a restart from
   * the top would hide what the client lost to it.
   */
  private disarm(): void {
    const over = blamed(this.calls, this.attempt - 1);
    const isLate = performance.now() > (this.options.deadline ?? Infinity);
    for (const injector of this.injectors) {
      if (over.includes(injector.trial) || (isLate && this.trials.length > 1 && !injector.isMet))
        injector.isArmed = false;
    }
  }

  private async rowsGone(client: Client): Promise<Difference[] | undefined> {
    const { before, baseline } = this.reference;
    // The next start may put right what a failure left half written. The output is judged once it has.
    const output = before && (await client.read().catch(() => undefined));
    if (!before || !output) return undefined;
    const missing = (it: Baseline): Difference[] => it.compare(output).filter(({ kind }) => kind === 'missing');
    const lasting = new Set(missing(baseline).flatMap(({ rows }) => rows.map(({ identity }) => identity)));
    const gone = missing(before)
      .map((it) => ({ ...it, rows: it.rows.filter(({ identity }) => lasting.has(identity)) }))
      .filter(({ rows }) => rows.length > 0);
    return gone.length > 0 ? gone : undefined;
  }

  private get attempt(): number {
    return this.scheduler.attempts.length - (this.earlier ?? 0);
  }

  private readonly handler: Handler = async (incoming) => {
    const { scheduler, reference } = this;
    const ended = scheduler.attempts.length;
    const { request, reply, isNew, miss, putBack } = await this.session.answer(incoming);
    // The attempt that asked was killed while the upstream was answering.
    if (ended !== scheduler.attempts.length) return reply;
    const key = request.key();
    const { faulty, trial, retryInMs } = miss || this.earlier === undefined ? {} : this.strike(key, reply);
    const delivered = !miss && !faulty;
    const isProgress = trial !== undefined || (delivered && !this.delivered.has(key));
    if (miss) this.misses.set(key, miss);
    else this.misses.delete(key);
    if (miss && miss.kind !== 'passing') scheduler.abandon();
    if (faulty) putBack();
    if (delivered) this.delivered.add(key);
    if (isNew || reference.askedLater.has(request)) this.novel.set(key, request);
    if (this.earlier !== undefined) this.calls.push({ request, key, attempt: this.attempt, delivered, trial });
    // A client that polls repeats itself as often as the reference did, which is no loop.
    const page = ++this.requests <= reference.steps.length ? String(this.requests) : key;
    scheduler.saw({ key, page, delivered, setback: !delivered, retryInMs: miss ? Infinity : retryInMs, isProgress });
    return closingOnError(faulty ?? reply);
  };

  private strike(key: string, reply: Reply): { faulty?: Reply; trial?: Trial; retryInMs?: number } {
    const injector = this.injectors.find(({ killPending }) => killPending) ?? this.byKey.get(key);
    const faulty = injector?.apply(reply);
    return {
      faulty,
      trial: injector?.isMet ? injector.trial : undefined,
      retryInMs: injector && injector.retryAt - Date.now(),
    };
  }

  private conduct(client: Client): Conduct {
    const misses = [...this.misses.values()];
    return {
      attempts: this.scheduler.attempts.slice(this.earlier),
      calls: this.calls,
      emptied: this.emptied,
      impolite: this.injectors.some(({ cameBackEarly }) => cameBackEarly),
      novel: [...this.novel.values()],
      miss: misses.find(({ kind }) => kind !== 'passing') ?? misses[0],
      refused: client.refused().filter((host) => !this.reference.refused.includes(host)),
    };
  }
}

/** A group gives no finding, so only a trial alone that goes wrong on a warm start is run again cold. */
export function playTrials(
  setting: Setting,
  reference: Reference,
  trials: Trial[],
  options: RunOptions,
): Promise<Played> {
  const play = (harness: Harness): Promise<Played> => new TrialRun(setting, reference, trials, options).run(harness);
  const isClean = ({ conduct, output }: Played): boolean =>
    trials.length > 1 || (output !== undefined && !conduct.emptied && !hasError(differencesIn(output, reference)));
  return setting.warmStart?.run(play, isClean) ?? play(setting.harness);
}
