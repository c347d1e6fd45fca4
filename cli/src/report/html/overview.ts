// What stands on a report's first screen beside its mistakes.
import type { CaseReport, Doubt } from '#server/verdict/report.js';
import { headline } from '#server/verdict/report-text.js';
import { type Content, groupBy, type Html, html, printable, someOf } from '#shared';
import { having } from '../cases.js';
import { requestOf, worstLosses } from '../wording.js';
import { linesView, repeatView } from './finding-view.js';
import { trialAnchor } from './sweep-grid.js';

const MOST_PLACES = 5;

export const linksTo = (cases: CaseReport[]): Content =>
  cases.map(({ name }, index) => html`${index > 0 && ', '}<a href="#${name}">${name}</a>`);

/** One mistake can cost rows in several streams, and its example shows only one. */
export function lossesView(scenarios: CaseReport[]): Content {
  const losses = worstLosses(scenarios);
  const items = losses.map(({ finding, report }) => {
    const { trial } = finding;
    const where = trial ? `${report.name} on ${requestOf(finding)}` : report.name;
    return html`<li><strong>${headline(finding)}</strong>, in <a href="#${trial ? trialAnchor(trial) : report.name}">${printable(where)}</a></li>`;
  });
  return (
    losses.length > 1 &&
    html`<section class="losses"><h2>The largest loss in each stream</h2><ol>${items}</ol></section>`
  );
}

function doubtView(group: { doubt: Doubt; report: CaseReport }[]): Html {
  const [{ doubt, report }] = group as [(typeof group)[number]];
  const places = [...new Set(group.flatMap((it) => it.doubt.endpoint ?? it.doubt.stream ?? []))];
  return html`<div class="finding warning">
    ${linesView(doubt.reason, 'reason')}
    ${linesView(`To settle it: ${doubt.settle}`)}
    <p class="muted">In ${linksTo([...new Set(group.map((it) => it.report))])}${places.length > 0 && printable(`, at ${someOf(places, MOST_PLACES)}`)}.</p>
    ${report.status === 'inconclusive' && repeatView(report.repeat)}
  </div>`;
}

export function doubtsView(scenarios: CaseReport[]): Content {
  const open = scenarios
    .filter(({ status }) => status !== 'expected-fail')
    .flatMap((report) => (report.doubts ?? []).flatMap((doubt) => (doubt.accepted ? [] : { doubt, report })));
  const groups = [...groupBy(open, ({ doubt }) => doubt.reason).values()];
  return (
    groups.length > 0 &&
    html`<section class="doubts"><h2>Inconclusive</h2>
      <p class="muted">The client may lose rows here, and syncproof could not see whether it does. This is no pass.</p>
      ${groups.map(doubtView)}</section>`
  );
}

export function acceptedView(scenarios: CaseReport[]): Content {
  const groups = [...groupBy(having(scenarios, 'expected-fail'), ({ reason = '' }) => reason)];
  const items = groups.map(([reason, cases]) => html`<li>${linksTo(cases)}${linesView(reason)}</li>`);
  return (
    groups.length > 0 &&
    html`<section class="accepted"><h2>Accepted</h2>
      <p class="muted">These failed or were inconclusive. They leave the exit status at 0 only because <code>knownFailures</code> lists them.</p>
      <ul>${items}</ul></section>`
  );
}
