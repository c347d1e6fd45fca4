import { InputError, type Profile, type Row } from '#shared';
import type { Supervisor } from '../faults/fault.js';
import type { StreamLog } from '../model/streams/stream-log.js';
import { fitOfApi, type StreamsFit } from '../scenarios/streams/fit.js';
import { Simulation } from '../simulator/simulation.js';
import type { History } from '../verdict/history.js';
import type { Rules, ScenarioReport } from '../verdict/report.js';
import { type ClientOutput, Verdict } from '../verdict/verdict.js';
import { historiesOf } from './histories.js';

/** A simulated API together with the verdict on the client that reads it. */
export class Source extends Simulation {
  /** One for each stream. */
  readonly histories: [History, ...History[]] = historiesOf(this);
  readonly verdict = new Verdict(this.histories, this.plan.select);
  /** The run after which a test last took a pass for one of the whole scenario. */
  passedAt: number | undefined;

  /** The first stream's, as is `log`. */
  get profile(): Profile {
    return this.streams[0].profile;
  }

  get log(): StreamLog {
    return this.streams[0].log;
  }

  /** Whether the scenario can happen in this API, and is fair to every correct client of it. */
  fit(supports: (keyof Supervisor)[]): StreamsFit {
    return fitOfApi(this.plan.scenario, this.specs, supports);
  }

  /** A test may ask for a verdict after each run, so only its end shows that it left some out. */
  requirePlayed(): void {
    const {
      passedAt,
      scenario: { name, runs },
    } = this;
    if (passedAt === undefined || passedAt >= runs.length) return;
    const problem = `The rows were last found right after run ${passedAt}, but ${name} has ${runs.length} runs, so the result is inconclusive.`;
    throw new InputError(
      'unplayed-scenario',
      `${problem} Call advance() and sync for each of source.runs, and then expect the rows to be in sync.`,
    );
  }

  /** The live rows now. With several streams, one must be named. */
  truth(stream?: string): Row[] {
    const { streams } = this;
    const found =
      stream === undefined && streams.length === 1 ? streams[0] : streams.find(({ name }) => name === stream);
    if (found) return found.truth();
    const names = streams.map(({ name }) => name).join(', ');
    const known = names ? `Name one of: ${names}.` : 'This source has none.';
    throw new InputError(
      'unknown-stream',
      `${stream === undefined ? 'There are several streams' : `There is no stream "${stream}"`}. ${known}`,
    );
  }

  /** Judges what the client holds now, and reports on every run judged so far. */
  judge(output: ClientOutput, rules: Rules = {}): ScenarioReport {
    this.verdict.judge(output);
    return this.verdict.report(rules);
  }
}
