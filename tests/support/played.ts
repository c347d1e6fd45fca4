import { playScenario } from '#harness/check/run-scenario.js';
import { functionHarness } from '#harness/run/function-harness.js';
import { serveHandler } from '#wire/serve.js';

/** Takes a function through a scenario. It gets a way to ask for a page, and the rows of its earlier runs. */
export function play(options, sync, kind = 'log') {
  const make = (url) => {
    const rows = [];
    const get = async (query) => (await fetch(`${url}/readings?${new URLSearchParams(query)}`)).json();
    return { sync: () => sync(get, rows), read: () => new Map([['', { rows, kind }]]) };
  };
  return playScenario(options, functionHarness(serveHandler, make));
}

export async function list(get, rows, query = {}, keep = () => true) {
  for (let page = { has_more: true }; page.has_more; ) {
    page = await get({ ...query, ...(page.next && { cursor: page.next }) });
    rows.push(...page.records.filter(keep));
  }
}

export const byPeriod = (get, rows) => list(get, rows, rows.length > 0 ? { after_period: rows.at(-1).period } : {});
export const firstPageOnly = async (get, rows) => rows.push(...(await get({})).records);

export async function skipsFailedPages(get, rows) {
  for (let tick = 0; tick < 12; tick++) {
    rows.push(...((await get({ after_tick: tick, limit: 200 }).catch(() => ({}))).records ?? []));
  }
}

export async function tickOnly(get, rows) {
  for (let page = { has_more: true }; page.has_more; ) {
    page = await get({ after_tick: page.records?.at(-1).tick ?? -1 });
    rows.push(...page.records);
  }
}
