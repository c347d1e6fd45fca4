// A tap or a source can be told to read only some streams, so a trial need not pay for those that its fault cannot reach.
import { runFaultFree } from './fault-free.js';
import { Judge, type Judged } from './judge.js';
import type { Trial } from './plan.js';

/** Each stream costs one start to learn what it asks for, so there must be several trials for each. */
const TRIALS_A_STREAM = 2;

/** Streams may share a bookmark, which only a restart of the whole client shows. */
const needsWhole = ({ fault }: Trial): boolean => fault.name.startsWith('kill') || fault.name === 'keeps-failing';

interface Part {
  judge: Judge;
  keys: Set<string>;
}

/** Judges a trial with only the streams that make its request. Only a pass is taken from that. */
export class StreamSelection {
  private readonly streams: string[];
  private readonly parts = new Map<string, Promise<Part | undefined>>();
  private alone: Map<string, Set<string>> | undefined;
  private trials = 0;

  constructor(private readonly whole: Judge) {
    const { harness, rules } = whole.setting;
    this.streams = whole.reference.run === 1 && !rules.exhaustive ? (harness.streams?.() ?? []) : [];
  }

  /** Call it with the trials that are about to run alone. Once they are many, it learns what each stream asks for. */
  async prepare(trials: Trial[]): Promise<void> {
    const { streams, whole } = this;
    this.trials += trials.filter((trial) => !needsWhole(trial)).length;
    if (this.parts.size > 0 || streams.length < 2 || this.trials < TRIALS_A_STREAM * streams.length) return;
    const parts = await whole.setting.runner.all({ cases: streams, run: (name) => this.partOf([name]) });
    const isCovered = whole.reference.steps.every(({ request }) => parts.some((it) => it?.keys.has(request.key())));
    if (parts.includes(undefined) || !isCovered) return;
    this.alone = new Map(streams.map((name, at) => [name, (parts[at] as Part).keys]));
  }

  async judge(trial: Trial): Promise<Judged> {
    const key = trial.step.request.key();
    const asking = needsWhole(trial) ? [] : this.streams.filter((name) => this.alone?.get(name)?.has(key));
    const part = asking.length > 0 && asking.length < this.streams.length ? await this.partOf(asking) : undefined;
    const judged = await part?.judge.judge(trial);
    const isClean = judged?.outcome === 'pass' && judged.differences.length === 0 && !judged.conduct?.impolite;
    return isClean ? judged : this.whole.judge(trial);
  }

  private partOf(select: string[]): Promise<Part | undefined> {
    const part = this.parts.get(String(select)) ?? this.tryOut(select);
    this.parts.set(String(select), part);
    return part;
  }

  /** Undefined unless these streams alone ask for nothing new, and end with the rows that they have in the whole. */
  private async tryOut(select: string[]): Promise<Part | undefined> {
    const { setting, reference } = this.whole;
    const { upstream, timeoutMs, baseline } = reference;
    const { first } = await runFaultFree(setting, 'second-trial', { upstream, timeoutMs, select });
    const { outcome, output, served } = first;
    const differs = baseline.compare(output).some(({ isError, stream }) => isError && output.get(stream)?.rows.length);
    if (!outcome.complete || differs || served.some(({ isNew, miss }) => isNew || miss)) return undefined;
    const judge = new Judge(setting, { ...reference, select, baseline: baseline.renewed(output) });
    return { judge, keys: new Set(served.map(({ request }) => request.key())) };
  }
}
