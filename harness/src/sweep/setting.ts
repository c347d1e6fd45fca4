import type { CaseRunner, RunnerOptions } from '../run/cases.js';
import type { Harness } from '../run/client.js';
import type { RunRules } from '../run/scheduler.js';
import type { WarmStart } from '../run/warm-start.js';
import type { PlanRules } from './plan.js';
import type { RowRules } from './rows/baseline.js';

export interface SweepRules extends RunRules, RunnerOptions, PlanRules, RowRules {
  /** No trial starts later than this after the first. */
  budgetMs?: number;
  /** False for a recording, whose redacted tokens must never reach the user's config. */
  isLive?: boolean;
}

/** What stays the same throughout a sweep. */
export interface Setting {
  harness: Harness;
  /** Set where there are enough trials to repay it. */
  warmStart?: WarmStart;
  runner: CaseRunner;
  rules: SweepRules;
}
