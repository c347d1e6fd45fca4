import type { CaseReport, Finding, Results, Status } from '#server/verdict/report.js';
import { furtherDoubts, headline } from '#server/verdict/report-text.js';
import { type Content, formatCount, type Html, html, plural, printable, prose } from '#shared';
import { having, WORST_FIRST } from '../cases.js';
import { alike, type Mistake, mistakesOf } from '../mistakes.js';
import { termsOf } from '../terms.js';
import {
  alsoFails,
  capital,
  damageOf,
  gistOf,
  LOOKS,
  likewise,
  notComparedIn,
  otherCures,
  requestOf,
} from '../wording.js';
import { findingView, type IdsView, idLists, linesView, repeatView } from './finding-view.js';
import { acceptedView, doubtsView, linksTo, lossesView } from './overview.js';
import { htmlPage } from './page.js';
import { meaningView, sweepGrid, trialAnchor } from './sweep-grid.js';

/** What the page has beyond the report. The maps are by scenario name. */
export interface PageExtras {
  views: Map<string, Html>;
  summaries: Map<string, string>;
  notes: string[];
}

function badge(status: Status, count?: number): Html {
  const { mark, word, tone } = LOOKS[status];
  return html`<span class="badge ${tone}"><span aria-hidden="true">${mark}</span> ${word}${count && `: ${formatCount(count)}`}</span>`;
}

function mistakeView(mistake: Mistake, index: number, idsView: IdsView): Html {
  const { clearest, finding, repeat, others } = mistake;
  return html`<section class="mistake">
    <h2>Mistake ${index + 1}${finding?.mistake && html`: <code>${finding.mistake}</code>`}, seen in ${linksTo([clearest])}</h2>
    ${clearest.reason && linesView(clearest.reason)}
    ${finding && findingView(finding, idsView)}
    ${repeatView(repeat)}
    ${
      others.length > 0 &&
      html`<p class="muted">${alsoFails({ ...mistake, finding: undefined })}:
      ${linksTo(others)}</p>`
    }
    ${otherCures(mistake).map((cure) => linesView(cure))}
  </section>`;
}

/** A trial has its own place on the page. */
function furtherView(finding: Finding): Html {
  if (!finding.trial) return findingView(finding);
  return html`<p><a href="#${trialAnchor(finding.trial)}">${printable(requestOf(finding))}</a>: ${headline(finding)}</p>`;
}

function findingsView({ findings }: CaseReport): Content {
  return alike(findings).map(([first, ...rest]) => [
    findingView(first),
    first.trial &&
      first.ids.length > 0 &&
      html`<p><a href="#${trialAnchor(first.trial)}">Open this trial, with all its ids</a></p>`,
    rest.length > 0 &&
      html`<details class="alike"><summary>${printable(likewise(rest))}</summary>${rest.map(furtherView)}</details>`,
  ]);
}

function scenarioView(report: CaseReport, { views, summaries }: PageExtras, isOpen: boolean): Html {
  const { name, status, reason, notes, repeat } = report;
  const summary = summaries.get(name);
  return html`<details class="scenario" id="${name}"${isOpen && html` open`}>
    <summary>${badge(status)} <h3>${name}</h3> <span class="gist">${prose(printable(gistOf(report)))}</span></summary>
    <div class="inside">
      ${summary && linesView(`The scenario: ${summary}`, 'muted')}
      ${meaningView(report)}
      ${reason && linesView(reason, 'reason')}
      ${furtherDoubts(report).map((doubt) => linesView(doubt, 'reason'))}
      ${findingsView(report)}
      ${[...notes, ...notComparedIn([report])].map((note) => linesView(note, 'muted'))}
      ${repeatView(repeat)}
      ${views.get(name)}
    </div>
  </details>`;
}

function titleOf(report: Results, mistakes: Mistake[]): string {
  const { scenarios } = report;
  const terms = termsOf(report);
  const status = mistakes.length > 0 ? 'fail' : having(scenarios, 'inconclusive').length > 0 ? 'inconclusive' : 'pass';
  const count = formatCount(having(scenarios, status).length);
  if (status === 'inconclusive') return `${count} of ${plural(scenarios.length, terms.noun)} inconclusive`;
  const { length } = having(scenarios, 'expected-fail');
  const accepted = status === 'pass' && length > 0 ? `, with ${formatCount(length)} accepted as failing` : '';
  return terms.titleOf(count, LOOKS[status].word, scenarios) + accepted;
}

/** The page of `--html`: the totals, then each mistake with its cure, then each scenario. */
export function reportPage(report: Results, extras: PageExtras): string {
  const { scenarios, sweep } = report;
  const terms = termsOf(report);
  const mistakes = mistakesOf(scenarios);
  const groups = WORST_FIRST.map((status) => having(scenarios, status));
  const title = titleOf(report, mistakes);
  const isAlone = scenarios.length === 1 && terms.standsAlone;
  const idsView = idLists();
  const body = html`<h1>${title}</h1>
    <p class="totals">${groups.map((group) => group[0] && html`${badge(group[0].status, group.length)} `)}
      ${mistakes.length > 0 && html`<strong>${damageOf(report, mistakes)}</strong>`}</p>
    <p class="muted">${terms.purposeOf(report)}</p>
    ${lossesView(scenarios)}
    ${extras.notes.map((note) => linesView(note, 'muted'))}
    ${!isAlone && mistakes.map((it, index) => mistakeView(it, index, idsView))}
    ${!isAlone && [doubtsView(scenarios), acceptedView(scenarios)]}
    ${sweep && sweepGrid(scenarios, sweep, idsView)}
    ${!isAlone && html`<h2>${capital(terms.noun)}s</h2><p class="muted">Open one to see what happened.</p>`}
    <div class="verdicts">${groups.flat().map((it) => scenarioView(it, extras, isAlone))}</div>`;
  return htmlPage(`syncproof: ${title}`, body);
}
