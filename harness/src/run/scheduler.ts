import type { Supervisor } from '#server/faults/fault.js';
import type { Rules } from '#server/verdict/report.js';
import { plural } from '#shared';
import type { Client, Outcome } from './client.js';
import { type Seen, type Stop, Watchdog } from './watchdog.js';

export interface RunRules extends Rules {
  /** How long one attempt may take, not counting waits that a fault caused. Default: 60,000. */
  timeoutMs?: number;
  /** How long a client may be silent after a fault before it is stopped. Default: 60,000, or the timeout if that is less. */
  patienceMs?: number;
  /** Restarts in one run, not counting those after the scenario's own kills. Default: 10. */
  maxRestarts?: number;
  /** Starts a client that exits 0 early again, for as long as it makes progress. */
  eventually?: boolean;
  signal?: AbortSignal;
}

export interface SchedulerRules extends RunRules {
  /** Restarts for faults that are each expected to end an attempt. */
  spareRestarts?: number;
  /** Each attempt of a run waits for one of these, which schedulers may share. */
  turns?: <Result>(work: () => Promise<Result>) => Promise<Result>;
}

/** What earlier attempts have shown of a client's pace. */
export interface Pace {
  /** How long it may be silent because it works. */
  workMs: number;
  /** It backs off for long, so there is no need to sit through the full patience again. */
  backsOff: boolean;
}

/** One start of a client, as it was seen from outside. */
export interface Attempt extends Outcome {
  /** Why syncproof stopped it. */
  stopped?: Stop;
  /** Whether a fault asked for a kill, and whether one blocked the output. */
  killDue: boolean;
  blocked: boolean;
  /** Whether it met a fault, or was given something new. */
  progressed: boolean;
  /** Why it was started again. */
  restarted?: 'failed' | 'stopped' | 'unfinished';
}

export interface Run {
  attempts: Attempt[];
  last: Attempt;
  /** Completes "The client …", where it never claimed to be complete. */
  stuck?: string;
}

/** What the owner of the API does around the attempts of one run. */
export interface RunHooks {
  beforeAttempt?(): void | Promise<void>;
  afterAttempt?(attempt: Attempt): void | Promise<void>;
  /** `isLastChance` says that one more failure makes the client stuck. */
  beforeRestart?(isLastChance: boolean): void;
  /** Under `eventually`: whether the output still lacks something. */
  isUnfinished?(): Promise<boolean>;
}

/** Why an attempt that was stopped as `waiting` proves nothing, and what would settle it. */
export const NOT_SEEN_TO_GIVE_UP = {
  reason: 'The client was stopped while it waited out a fault, so what it does when its retries run out was not seen.',
  settle: 'Raise --patience, or shorten its backoff for the test.',
};

const SHORT_PATIENCE_MS = 2500;
/** The kills at a save that a run gets, besides those that a fault asks for. */
const SAVE_KILLS = 3;

/** Starts, watches and restarts one client, as a scheduler of jobs would. The API tells it of each request. */
export class Scheduler implements Required<Supervisor> {
  /** The attempts of all runs so far. */
  readonly attempts: Attempt[] = [];
  private readonly rules;
  private runs = 0;
  /** Set once a fault of this run has asked for a kill after an answer. */
  private saves: { followed: Set<string>; killsLeft: number } | undefined;
  private current: { client: Client; watchdog: Watchdog; blocked: boolean } | undefined;

  constructor(
    rules: SchedulerRules,
    private readonly pace: Pace = { workMs: 0, backsOff: false },
  ) {
    const { timeoutMs = 60_000, patienceMs = Math.min(60_000, timeoutMs), eventually, signal, turns } = rules;
    const maxRestarts = (rules.maxRestarts ?? 10) + (rules.spareRestarts ?? 0);
    this.rules = { timeoutMs, patienceMs, maxRestarts, eventually, signal, turns };
  }

  saw(request: Seen): void {
    this.current?.watchdog.saw(request);
    this.current?.client.hurry?.(this.current.watchdog.hurry);
  }

  /**
   * The instant that loses rows is the one after a bookmark was saved, and no clock finds it. So a kill after an answer
   * comes sooner if the client saves something first, and its restarts are killed at the saves that come next.
   */
  kill(afterMs: number): void {
    this.current?.watchdog.killAfter(afterMs);
    if (afterMs === 0) return;
    this.saves ??= { followed: new Set(), killsLeft: SAVE_KILLS };
    this.killAtSave();
  }

  hold(): AbortSignal | undefined {
    return this.current?.client.hold?.();
  }

  blockOutput(): void {
    if (this.current) this.current.blocked = true;
    this.current?.client.blockOutput?.();
  }

  fillDisk(room: number): void {
    if (this.current) this.current.blocked = true;
    this.current?.client.fillDisk?.(room);
  }

  /** Ends the attempt and its run, since the API has no answer with which the client could go on. */
  abandon(): void {
    this.current?.watchdog.stop('abandoned');
  }

  /** Starts the client until it claims to be complete, or is stuck. */
  async run(client: Client, hooks: RunHooks = {}): Promise<Run> {
    const { timeoutMs, maxRestarts, eventually, turns } = this.rules;
    const attempts: Attempt[] = [];
    this.runs++;
    this.saves = undefined;
    for (let failures = 0; ; ) {
      await hooks.beforeAttempt?.();
      const start = (): Promise<Attempt> => this.attempt(client, `run ${this.runs}, attempt ${attempts.length + 1}`);
      const last = await (turns ? turns(start) : start());
      attempts.push(last);
      this.attempts.push(last);
      await hooks.afterAttempt?.(last);
      const { stopped, complete, progressed } = last;
      const end = (stuck?: string): Run => ({ attempts, last, stuck });
      if (stopped === 'abandoned') return end();
      if (stopped === 'timeout') return end(`was still running after ${timeoutMs / 1000} s, and was stopped`);
      if (stopped === 'looping') return end('kept asking for pages that it had already had, and was stopped');
      if (complete && !(eventually && progressed && (await hooks.isUnfinished?.()))) return end();
      const counts = !complete && stopped !== 'killed' && !(stopped && progressed);
      if (counts && ++failures > maxRestarts) {
        return end(`never completed in ${plural(failures, 'attempt')}. The last time it ${last.ended}`);
      }
      last.restarted = complete ? 'unfinished' : stopped ? 'stopped' : 'failed';
      hooks.beforeRestart?.(counts && failures === maxRestarts);
    }
  }

  /** Starts the client once, however that ends. */
  async once(client: Client): Promise<Outcome> {
    const attempt = await this.attempt(client, 'its only attempt');
    const late = `was still running after ${this.rules.timeoutMs / 1000} s`;
    return attempt.stopped === 'timeout' ? { ...attempt, ended: late } : attempt;
  }

  private killAtSave(): void {
    const { saves, current } = this;
    if (!saves || !current) return;
    const { client, watchdog } = current;
    client.watchSaves?.((name) => {
      if (watchdog.stopped || saves.followed.has(name)) return false;
      saves.followed.add(name);
      if (!watchdog.killDue) saves.killsLeft--;
      watchdog.stop('killed');
      return true;
    });
  }

  private async attempt(client: Client, label: string): Promise<Attempt> {
    const { pace } = this;
    const { timeoutMs, patienceMs, signal } = this.rules;
    signal?.throwIfAborted();
    const shortened = Math.min(patienceMs, Math.max(SHORT_PATIENCE_MS, patienceMs / 4));
    const idleMs = (pace.backsOff ? shortened : patienceMs) + pace.workMs;
    const watchdog = new Watchdog(timeoutMs, patienceMs + pace.workMs, idleMs);
    const current = { client, watchdog, blocked: false };
    this.current = current;
    if (this.saves?.killsLeft) this.killAtSave();
    const stop = signal ? AbortSignal.any([watchdog.signal, signal]) : watchdog.signal;
    const outcome = await client.attempt(stop, label).finally(() => {
      watchdog.end();
      this.current = undefined;
    });
    signal?.throwIfAborted();
    const { quietMs, killDue, progressed } = watchdog;
    // An attempt that ended well just before a kill reached it has still made its claim.
    const stopped = outcome.complete ? undefined : watchdog.stopped;
    pace.workMs = Math.max(pace.workMs, 2 * quietMs);
    pace.backsOff ||= stopped === 'waiting';
    return { ...outcome, stopped, killDue, blocked: current.blocked, progressed };
  }
}
