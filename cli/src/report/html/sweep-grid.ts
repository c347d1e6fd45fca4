import type { CaseReport, FaultFreeReport, Finding, TrialReport } from '#server/verdict/report.js';
import { type Content, clip, formatCount, type Html, html, plural, printable } from '#shared';
import { termsOf } from '../terms.js';
import { requestOf, type Tone } from '../wording.js';
import { findingView, type IdsView, linesView, repeatView } from './finding-view.js';

type Request = FaultFreeReport['requests'][number];
type Outcome = TrialReport['outcome'] | 'warning' | 'accepted';

/** A trial with all that the page says of it. */
interface Cell extends Omit<TrialReport, 'outcome'> {
  fault: CaseReport;
  outcome: Outcome;
  findings: Finding[];
  /** The reason for which its doubt is accepted. */
  accepted?: string;
}

const LOOKS: Record<Outcome, { mark: string; word: string; tone: Tone }> = {
  fail: { mark: '✗', word: 'failed', tone: 'bad' },
  warning: { mark: '!', word: 'passed with a warning', tone: 'warn' },
  inconclusive: { mark: '?', word: 'inconclusive', tone: 'warn' },
  accepted: { mark: 'x', word: 'accepted as a known failure', tone: 'warn' },
  pass: { mark: '✓', word: 'passed', tone: 'good' },
  skipped: { mark: '…', word: 'left out by the time budget', tone: 'muted' },
  'left-out': { mark: '·', word: 'left out, since a like endpoint had the fault', tone: 'muted' },
};

export const trialAnchor = (id: string): string => `trial-${id}`;

export function meaningView(report: CaseReport): Content {
  const meaning = termsOf(report).meaningOf(report.name);
  return meaning && html`<p class="muted">${meaning}</p>`;
}

function cellsOf(fault: CaseReport): Cell[] {
  const { trials = [], findings, doubts } = fault;
  return trials.map((trial) => {
    const own = findings.filter((it) => it.trial === trial.id);
    const cell = { ...trial, fault, findings: own };
    if (trial.outcome === 'pass') return { ...cell, outcome: own.length > 0 ? 'warning' : 'pass' };
    const isOpen = trial.outcome === 'inconclusive';
    const accepted = isOpen ? doubts?.find(({ endpoint }) => endpoint === trial.endpoint)?.accepted : undefined;
    const errors = own.filter(({ severity }) => severity === 'error');
    const isAccepted = accepted || (errors.length > 0 && errors.every((it) => it.accepted));
    return isAccepted ? { ...cell, outcome: 'accepted', accepted } : cell;
  });
}

function cellView(cell: Cell | undefined): Html {
  if (!cell) return html`<td></td>`;
  const { mark, word, tone } = LOOKS[cell.outcome];
  const label = `${cell.fault.name} on request ${cell.request}: ${word}`;
  return html`<td><a class="cell ${tone}" href="#${trialAnchor(cell.id)}" title="${label}" aria-label="${label}">${mark}</a></td>`;
}

function conductOf({ outcome, attempts }: Cell): Content {
  if (outcome !== 'pass') return false;
  const how = attempts > 1 ? `was started ${plural(attempts, 'time')}, and then ended` : 'ended, with no restart,';
  return html`<p>The client ${how} with the rows that it holds with no fault.</p>`;
}

/** A trial shows while the address names it, so that it needs no script and can be linked to. */
function trialView(cell: Cell, request: Request, idsView: IdsView): Html {
  const { id, fault, outcome, reason, findings } = cell;
  const { mark, word, tone } = LOOKS[outcome];
  return html`<section class="trial" id="${trialAnchor(id)}" tabindex="-1">
    <a class="close" href="#no-trial">Close</a>
    <h3 class="title"><span class="${tone}">${mark} ${word}</span>: ${fault.name} on request ${formatCount(request.number)}</h3>
    <p><code>${printable(requestOf(request))}</code></p>
    ${findings.length === 0 && meaningView(fault)}${conductOf(cell)}${reason && linesView(reason)}${findings.map((it) => findingView(it, idsView))}
    ${cell.accepted && linesView(`Accepted in knownFailures: ${cell.accepted}`, 'muted')}
    <p class="muted">The whole address: ${printable(clip(request.url, 4000))}</p>
    ${repeatView(cell.repeat ?? findings[0]?.repeat) || html`<p class="muted">To repeat it, add <code>--trial ${id}</code> to the sweep.</p>`}
  </section>`;
}

/** Requests by faults. A cell opens its trial. */
export function sweepGrid(scenarios: CaseReport[], sweep: FaultFreeReport, idsView: IdsView): Html {
  const faults = scenarios.filter(({ trials }) => trials?.length);
  const columns = faults.map((fault) => new Map(cellsOf(fault).map((cell) => [cell.request, cell])));
  const rows = sweep.requests
    .map((request) => ({ request, cells: columns.map((column) => column.get(request.number)) }))
    .filter(({ cells }) => cells.some(Boolean));
  const outcomes = columns.flatMap((column) => [...column.values()].map(({ outcome }) => outcome));
  const legend = Object.entries(LOOKS).map(([outcome, { mark, word, tone }]) => {
    const count = outcomes.filter((it) => it === outcome).length;
    return count > 0 && html`<li><span class="cell ${tone}">${mark}</span> ${formatCount(count)} ${word}</li>`;
  });
  const untried = sweep.requests.length - rows.length;
  return html`<h2>Trials</h2>
    <p class="muted">A trial puts one fault on one request. Choose one to see what the client did.
      ${untried > 0 && `${formatCount(untried)} of the ${plural(sweep.requests.length, 'request')} had no trial.`}</p>
    <ul class="legend">${legend}</ul>
    <table class="trials" style="--faults: ${faults.length}">
      <thead><tr><th scope="col">Request</th>${faults.map(({ name }) => html`<th scope="col" title="${termsOf({ sweep }).meaningOf(name)}"><span><a href="#${name}">${name}</a></span></th>`)}</tr></thead>
      <tbody>${rows.map(
        ({ request, cells }) =>
          html`<tr><th scope="row">${request.number} <code>${printable(requestOf(request))}</code></th>${cells.map(cellView)}</tr>`,
      )}</tbody>
    </table>
    ${rows.map(({ request, cells }) => cells.map((cell) => cell && trialView(cell, request, idsView)))}`;
}
