import type { Doubt, TrialReport } from '#server/verdict/report.js';
import { type Explanation, explain } from './causes.js';
import { differencesIn, type Reference, runFaultFree } from './fault-free.js';
import type { Trial } from './plan.js';
import { type Reaction, reactionTo } from './reaction.js';
import { type Difference, hasError } from './rows/baseline.js';
import type { Setting } from './setting.js';
import { type Conduct, playTrials, type RunOptions } from './trial-run.js';
import { whyUnseen } from './unseen.js';

export interface Judged {
  trial: Trial;
  outcome: TrialReport['outcome'];
  /** Why it is inconclusive. */
  doubt?: Doubt;
  /** For one that is left out: the endpoint that had the fault in its place. */
  like?: string;
  /** The requests are counted, and not kept. */
  conduct?: Omit<Conduct, 'calls'> & { requests: number };
  reaction?: Reaction;
  /** Its rows were right, but that proves nothing. Another try would end the same way. */
  isUnseen?: boolean;
  differences: (Difference & Explanation)[];
}

export function inconclusive(seen: Omit<Judged, 'outcome' | 'differences'>, doubt: Doubt): Judged {
  return { ...seen, outcome: 'inconclusive', doubt, differences: [] };
}

/** For a trial that ended with the right rows. */
export function passUnless(unseen: Doubt | undefined, seen: Omit<Judged, 'outcome'>): Judged {
  return unseen ? inconclusive({ ...seen, isUnseen: true }, unseen) : { ...seen, outcome: 'pass' };
}

const UNANSWERED =
  'Sweep against the real API, with --read-only for a POST that only reads and --ignore-param for a value that varies.';
const UNASKED: Doubt = {
  reason: 'The client did not make the request that was to get the fault.',
  settle: 'Have it make the same requests at each start, or name a parameter that varies with --ignore-param.',
};

/** Runs trials against one reference, and lets none fail for what a fault-free attempt does too. */
export class Judge {
  /** The faults and endpoints after which the client waits for longer than the patience. */
  private readonly backOffs = new Set<string>();
  private running: Promise<unknown> = Promise.resolve();
  private next: Promise<boolean> | undefined;

  constructor(
    readonly setting: Setting,
    readonly reference: Reference,
  ) {}

  async judge(trial: Trial, isSecond = false): Promise<Judged> {
    const { setting, reference } = this;
    const kind = `${trial.fault.name} ${trial.step.endpoint}`;
    const options: RunOptions = { isSecond, backsOff: this.backOffs.has(kind) };
    const { conduct, output } = await playTrials(setting, reference, [trial], options);
    const reaction = reactionTo(trial, conduct);
    if (reaction?.ended?.stopped === 'waiting') this.backOffs.add(kind);
    if (conduct.miss?.kind === 'clock') {
      await this.faultFreeAgrees();
      return this.judge(trial, true);
    }
    const { calls, ...rest } = conduct;
    const seen = { trial, reaction, conduct: { ...rest, requests: calls.length } };
    if (conduct.miss) return inconclusive(seen, { reason: conduct.miss.reason, settle: UNANSWERED });
    if (!reaction) return inconclusive(seen, UNASKED);

    const compare = (): Difference[] => (output ? differencesIn(output, reference) : []);
    let differences = compare();
    if (!output || hasError(differences)) {
      const doubt = await this.doubtAbout(conduct);
      if (doubt) return inconclusive(seen, doubt);
      differences = compare();
    }
    if (!output || hasError(differences) || conduct.emptied) {
      const evidence = { trial, reaction, calls, steps: reference.steps };
      return { ...seen, outcome: 'fail', differences: differences.map((it) => ({ ...it, ...explain(it, evidence) })) };
    }
    const cameTooLate = trial.fault.isTimed && !reaction.ended && trial.step.quietMs > 0;
    if (cameTooLate) return this.judge({ ...trial, step: { ...trial.step, quietMs: 0 } }, isSecond);
    return passUnless(whyUnseen(trial, reaction, calls, this), { ...seen, differences });
  }

  /** Why wrong rows may not be the fault's doing. */
  private async doubtAbout({ refused: [host] }: Conduct): Promise<Doubt | undefined> {
    if (host !== undefined) {
      const reason = `After the fault the client called ${host}, which was refused.`;
      return { reason, settle: 'Name it with --intercept, --allow-host or --ignore-host.' };
    }
    if (await this.faultFreeAgrees()) return undefined;
    return {
      reason: 'A fault-free attempt made just after it did not hold what the reference holds either.',
      settle: 'Have it store the same rows from the same answers, or name a field that varies with --ignore-field.',
    };
  }

  /**
   * A field or a parameter may change only by the minute or the day, which shows in no attempt that began before the
   * trial ended. Trials that wait at the same time share one.
   */
  private faultFreeAgrees(): Promise<boolean> {
    this.next ??= this.running.then(async () => {
      this.running = (this.next as Promise<boolean>).catch(() => {});
      this.next = undefined;
      const { last } = await runFaultFree(this.setting, 'fault-free', this.reference);
      return last.outcome.complete && this.reference.baseline.learn(last.output);
    });
    return this.next;
  }
}
