import { el, formatCount, plural } from '../../server/assets/dom.js';
import { MARKS, markOf } from './marks.js';
import { outcomeOf } from './requests.js';
import { firstOf, idOf, isPage } from './story.js';
import { WRITTEN } from './timeline.js';

/** A client that lists everything in each run carries a row many times. */
const CARRIERS_SHOWN = 3;

const CAUSES = {
  'never-served': 'The source never sent it, because no request covered it.',
  'lost-in-transit': 'Its page failed, and the client did not ask for it again.',
  'served-not-kept': 'The source sent it whole, but the client did not store it as it came.',
  removed: 'The client held it after an earlier run, and has lost it since.',
};

/** Events sort by run, then by request. Writes and verdicts fall between requests. */
const event = (run, request, ...content) => ({ run, request, content });

function requestEvent({ run, request, asked }, what, ...more) {
  const name = el('strong', {}, `Request ${formatCount(request)}`);
  return event(run, request, name, ` ${what} It asked `, el('code', {}, asked), ...more);
}

function writeEvent({ op, tick, batch: { run, after } }) {
  const when = after ? `during run ${run}, after request ${formatCount(after)}` : `before run ${run}`;
  return event(run, after + 0.5, `The source ${WRITTEN[op].replace(/^\w+/, '$& it')} at tick ${tick}, ${when}.`);
}

function carrierEvents(story, { place }, faults) {
  const all = story.requests.filter(({ spans }) => spans.some(({ first, last }) => first <= place && place <= last));
  const shown = all.filter((it, index) => index < CARRIERS_SHOWN || faults.some(({ request }) => request === it));
  const events = shown.map((it) =>
    requestEvent(it, isPage(it) ? 'brought it.' : `should have brought it, but ${it.failure}.`),
  );
  const others = all.filter((it) => !shown.includes(it));
  const last = others.at(-1);
  if (!last) return events;
  const rest = `It was on the page of ${plural(others.length, 'more request')}, up to number ${formatCount(last.request)}.`;
  return [...events, event(last.run, last.request, rest)];
}

function unservedEvents(story, { request, run, place }) {
  const [oldest] = story.requests;
  if (oldest?.request > 1 && run <= oldest.run) {
    return [
      event(run, Number.MAX_VALUE, `The journal no longer has all the requests of run ${run}, so none is named.`),
    ];
  }
  if (request) {
    const before = story.requests.findLast((it) => it.request < request.request && isPage(it) && it.rows > 0);
    const passed = requestEvent(request, 'should have brought it.', ` and ${outcomeOf(story, request)}.`);
    const inRun = before?.run === request.run && before.run >= story.versions[place].batch.run;
    if (!inRun) return [passed];
    return [
      event(before.run, before.request, `Request ${formatCount(before.request)} ${outcomeOf(story, before)}.`),
      passed,
    ];
  }
  if (story.versions[place].op === 'purge') return [event(run, Number.MAX_VALUE, 'No page shows such a delete.')];
  const last = story.requests.findLast((it) => it.run === run && it.answer !== 'side');
  if (!last) return [event(run, Number.MAX_VALUE, `The client asked for no page in run ${run}.`)];
  const stopped = ` and ${outcomeOf(story, last)}. A later request should have brought it, but none was made.`;
  return [requestEvent(last, `was the last of run ${run}.`, stopped)];
}

function faultEvents(story, fault) {
  const { kind, cause, run } = fault;
  const verdict = el('strong', {}, `After run ${run} it was ${MARKS[kind].label}.`);
  return [
    ...(cause === 'never-served' ? unservedEvents(story, fault) : []),
    event(run, Number.MAX_VALUE, verdict, ` ${CAUSES[cause] ?? 'The output has it more than once.'}`),
  ];
}

/** Everything that happened to one row, in all runs. */
export function rowHistory(story, { version, state }) {
  const first = firstOf(version);
  const { faults = [] } = first;
  const events = [];
  for (let it = first; it; it = it.next) events.push(writeEvent(it), ...carrierEvents(story, it, faults));
  events.push(...faults.flatMap((fault) => faultEvents(story, fault)));
  events.sort((a, b) => a.run - b.run || a.request - b.request);
  const values = faults.find(({ place }) => place === version.place)?.values;
  return [
    el('h4', {}, markOf(state), ` ${idOf(version)}: ${MARKS[state].label}`),
    el(
      'ol',
      {},
      events.map(({ content }) => el('li', {}, content)),
    ),
    values ? el('p', { class: 'muted' }, 'At the source: ', el('code', {}, values)) : '',
  ];
}
