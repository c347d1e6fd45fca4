import type { ScenarioResult } from '#harness/check/run-scenario.js';
import type { RunEvent } from '#harness/run/cases.js';
import { redactor } from '#recordings/redaction/redactor.js';
import type { CaseReport, Results } from '#server/verdict/report.js';
import { stringifyJson, writeText } from '#shared';
import type { ReportFlags } from './flags.js';
import { reportPage } from './html/report-page.js';
import { Views } from './html/views.js';
import { writeJobSummary } from './job-summary.js';
import { jsonReport } from './json.js';
import { junitReport } from './junit.js';
import { showProgress } from './progress.js';
import { resultLines, scenarioLines } from './terminal.js';

/** Tells the result of a check or a sweep: in the terminal, and in the files that the flags ask for. */
export class Reporter {
  private readonly views = new Views();
  private readonly summaries = new Map<string, string>();
  private readonly seconds = new Map<string, number>();
  private readonly printed = new Set<string>();
  private readonly status = showProgress();

  constructor(private readonly flags: ReportFlags & Pick<Results, 'shard'>) {}

  /** Called as a scenario ends, while its source is still in memory. */
  trace(result: ScenarioResult): void {
    if (!this.flags.html) return;
    this.views.add(result);
    this.summaries.set(result.report.name, result.source.scenario.summary);
  }

  /** Times go to JUnit alone. They stay out of the JSON report, which a seed fixes. */
  on(event: RunEvent): void {
    if (event.type === 'timed') this.seconds.set(event.name, (this.seconds.get(event.name) ?? 0) + event.seconds);
    else this.status.show(event);
  }

  /** With `--verbose`, a scenario is printed as soon as it has ended. */
  ended(report: CaseReport, nameWidth: number): void {
    if (!this.flags.verbose || this.printed.has(report.name)) return;
    this.printed.add(report.name);
    this.endProgress();
    console.log(scenarioLines(redactor.hide(report), nameWidth).join('\n'));
  }

  endProgress(): void {
    this.status.clear();
  }

  async finish(results: Results, closing: string[]): Promise<void> {
    const [report, notes] = [redactor.hide(results), redactor.hide(closing)];
    const { verbose, json, junit, html } = this.flags;
    const nameWidth = report.scenarios.reduce((width, { name }) => Math.max(width, name.length), 0);
    this.endProgress();
    for (const scenario of report.scenarios) this.ended(scenario, nameWidth);
    console.log(resultLines(report, { notes, page: html, verbose }).join('\n'));
    await writeJobSummary(report);
    if (json) await writeText(json, `${stringifyJson(jsonReport({ ...report, shard: this.flags.shard }), 2)}\n`);
    if (junit) await writeText(junit, junitReport(report, this.seconds));
    if (!html) return;
    const views = this.views.fitted(report.scenarios);
    await writeText(html, reportPage(report, { views, summaries: this.summaries, notes }));
  }
}
