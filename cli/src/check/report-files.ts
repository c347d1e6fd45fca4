import type { Report, ScenarioResult } from '#server';
import { stringifyJson, writeText } from '#shared';
import { junitReport } from '../report/junit.js';
import type { CheckFlags } from './flags.js';

/** The reports that the flags ask for. */
export class ReportFiles {
  constructor(private readonly flags: Pick<CheckFlags, 'json' | 'junit' | 'html'>) {}

  /** Called as each scenario ends, while its source is still in memory. */
  add(_result: ScenarioResult): void {}

  async write(report: Report): Promise<void> {
    const { json, junit } = this.flags;
    if (json) await writeText(json, `${stringifyJson(report, 2)}\n`);
    if (junit) await writeText(junit, junitReport(report));
  }
}
