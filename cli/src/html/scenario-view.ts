import { type Html, html, type ScenarioResult } from '#server';

/** A scenario's timeline and row map, for the body of an `htmlPage`. It keeps no hold on the source. */
export function scenarioView({ report }: ScenarioResult): Html {
  return html`<div class="view" data-name="${report.name}"></div>`;
}
