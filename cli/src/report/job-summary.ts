// GitHub shows Markdown on a run's page. It takes HTML too, in which a user's text is escaped as on our own pages.
import { appendFile } from 'node:fs/promises';
import type { Results } from '#server/verdict/report.js';
import { details, headline } from '#server/verdict/report-text.js';
import { type Content, clip, type Html, html, messageOf, printable, prose, table, warn } from '#shared';
import { type Mistake, mistakesOf } from './mistakes.js';
import { termsOf } from './terms.js';
import { alsoFails, capital, damageOf, gistOf, LOOKS, namesOf, otherCures, totalsOf } from './wording.js';

/** These keep a summary well under GitHub's limit of 1 MiB for a step. */
const MOST_MISTAKES = 20;
const MOST_SCENARIOS = 200;
const MOST_CHARACTERS = 4000;

const text = (it: string): string => printable(clip(it, MOST_CHARACTERS));

function mistakeView(mistake: Mistake): Html {
  const { clearest, finding, repeat, others } = mistake;
  const story = finding ? details({ ...finding, fix: null }).join('\n') : (clearest.reason ?? '');
  return html`<h3>${clearest.name}${finding && `: ${headline(finding)}`}</h3>
    <p>${text(story)
      .split('\n')
      .map((line) => html`${line}<br>`)}</p>
    ${finding?.fix && html`<p><strong>Fix:</strong> ${prose(text(finding.fix))}</p>`}
    ${
      repeat &&
      html`<pre><code>${text(repeat)
        .split('\n')
        .map((line, i) => html`${i > 0 && html`&#10;`}${line}`)}</code></pre>`
    }
    ${others.length > 0 && html`<p>${alsoFails(mistake)}: ${namesOf(others, MOST_SCENARIOS)}</p>`}
    ${otherCures(mistake).map((cure) => html`<p>${prose(text(cure))}</p>`)}`;
}

export function jobSummary(report: Results): string {
  const mistakes = mistakesOf(report.scenarios);
  const rows = report.scenarios
    .slice(0, MOST_SCENARIOS)
    .map((it): Content[] => [it.name, `${LOOKS[it.status].mark} ${LOOKS[it.status].word}`, text(gistOf(it))]);
  const { noun } = termsOf(report);
  const columns = [capital(noun), 'Result', 'Details'].map((name) => ({ name }));
  const { markup } =
    html`<h2>syncproof: ${totalsOf(report)}${mistakes.length > 0 && ` (${damageOf(report, mistakes)})`}</h2>
    ${mistakes.slice(0, MOST_MISTAKES).map(mistakeView)}
    <details><summary>Each ${noun}</summary>${table(columns, rows)}</details>`;
  // A blank line would end the block of HTML, and what followed would be read as Markdown.
  return `\n${markup.replace(/\n\s*/g, ' ')}\n\n`;
}

/** Under GitHub Actions, adds to the step's summary. The verdict does not depend on that. */
export async function writeJobSummary(report: Results): Promise<void> {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  await appendFile(file, jobSummary(report)).catch((error) =>
    warn(`Cannot write the job summary: ${messageOf(error)}`),
  );
}
