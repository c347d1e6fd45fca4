import { formatCount } from '../../server/assets/dom.js';

/** Links the flat tables of a trace into objects that point at each other. */
export function storyOf({ tables: { versions, requests, spans, wrong }, ...trace }) {
  const request = (number) => requests[number - (requests[0]?.request ?? 0)];
  for (const batch of trace.batches) batch.counts = {};
  for (const [place, version] of versions.entries()) {
    version.place = place;
    version.previous = versions[version.previous];
    version.batch = trace.batches[version.batch];
    version.batch.counts[version.op] = (version.batch.counts[version.op] ?? 0) + 1;
    if (version.previous) version.previous.next = version;
  }
  for (const it of requests) it.spans = [];
  for (const span of spans) request(span.request).spans.push(span);
  for (const row of wrong) {
    const first = firstOf(versions[row.place]);
    first.faults ??= [];
    first.faults.push({ ...trace.findings[row.finding], ...row, request: request(row.request) });
  }
  return { ...trace, versions, requests };
}

/** A row's first version, which holds its id and what went wrong with it. */
export function firstOf(version) {
  let first = version;
  while (first.previous) first = first.previous;
  return first;
}

export const idOf = (version) => firstOf(version).id || `the row at place ${formatCount(version.place + 1)}`;

export const isPage = ({ answer }) => answer === 'more' || answer === 'end';

function stateOf(story, version, run) {
  const faults = firstOf(version).faults ?? [];
  const fault = faults.find((it) => it.run === run);
  if (fault) return fault.kind;
  if (version.op === 'purge') return undefined;
  if (faults.some((it) => it.run < run)) return 'earlier';
  if (run > story.judged) return 'unjudged';
  if (version.batch.run === run && version.batch.after > 0) return 'changed';
  return version.op === 'delete' ? 'deleted' : 'kept';
}

/** The rows as they stood at the end of a run, in source order, each with what became of it. */
export function cellsOf(story, run) {
  const written = (version) => version !== undefined && version.batch.run <= run;
  return story.versions
    .filter((version) => written(version) && !written(version.next))
    .map((version) => ({ version, state: stateOf(story, version, run) }))
    .filter(({ state }) => state);
}

/** The index of the first cell at or after a place. */
function cellAt(cells, place) {
  let [low, high] = [0, cells.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (cells[middle].version.place >= place) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The pages that arrived in a run, each from its first cell up to, and without, `to`. */
export function pagesOf(story, run, cells) {
  return story.requests
    .filter((it) => it.run === run && isPage(it) && it.spans.length > 0)
    .map(({ request, spans }) => ({
      request,
      from: cellAt(cells, spans[0].first),
      to: cellAt(cells, spans.at(-1).last + 1),
    }))
    .filter(({ from, to }) => from < to);
}
