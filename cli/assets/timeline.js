import { el, formatCount, plural } from '../../server/assets/dom.js';
import { appendInParts, requestTable } from './requests.js';

export const WRITTEN = { insert: 'added', update: 'changed', delete: 'deleted', purge: 'deleted with no tombstone' };
const MOST_TICKS = 30;

/** A run's writes, restarts and requests in order. Neighbouring requests that went the same way are one step. */
function stepsOf(story, run) {
  const batches = story.batches.filter((batch) => batch.run === run);
  const writesAfter = (number) => batches.filter(({ after }) => after === number).map((batch) => ({ batch }));
  const named = new Set(story.findings.map(({ request }) => request));
  const steps = writesAfter(0);
  let attempt = 1;
  for (const it of story.requests.filter((request) => request.run === run)) {
    if (it.attempt !== attempt) steps.push({ attempt: it.attempt });
    attempt = it.attempt;
    const look = { fault: it.fault, failure: it.failure, named: named.has(it.request) };
    const last = steps.at(-1);
    if (last?.requests && Object.keys(look).every((key) => last[key] === look[key])) last.requests.push(it);
    else steps.push({ ...look, requests: [it] });
    steps.push(...writesAfter(it.request));
  }
  return steps;
}

function writesStep({ counts }) {
  const parts = Object.entries(counts).map(([op, count]) => `${plural(count, 'row')} ${WRITTEN[op]}`);
  return el('span', { class: 'step writes' }, `✎ ${parts.join(', ')}`);
}

function requestsStep({ requests, fault, failure, named }, toggle) {
  const [first, last] = [requests[0], requests.at(-1)].map(({ request }) => formatCount(request));
  const name = first === last ? `request ${first}` : `requests ${first}–${last}`;
  const trouble = failure ? `${fault ? `${fault}: ` : ''}${failure}` : fault && `fault: ${fault}`;
  const ticks = el('span', { class: 'ticks', style: `--count: ${Math.min(requests.length, MOST_TICKS)}` });
  const button = el(
    'button',
    { class: `step ${failure ? 'failed' : fault ? 'faulty' : ''}`, 'aria-expanded': false },
    failure ? '✗ ' : fault ? '! ' : ticks,
    name,
    trouble && ` · ${trouble}`,
    named && el('strong', { class: 'bad' }, ' ◂ look here'),
  );
  button.addEventListener('click', () => toggle(button, requests));
  return button;
}

function outcomeSteps(story, run) {
  const findings = story.findings.filter((it) => it.run === run);
  const step = (tone, text) => el('li', {}, el('span', { class: `step outcome ${tone}` }, text));
  const told = findings.map((it) =>
    it.severity === 'error' ? step('bad', `✗ ${it.headline}`) : step('warn', it.headline),
  );
  if (findings.some(({ severity }) => severity === 'error')) return told;
  if (run > story.judged) return [...told, step('muted', 'not judged')];
  if (story.findings.some((it) => it.run <= run && it.cause)) return [...told, step('muted', 'no new wrong rows')];
  return [...told, step('good', '✓ rows are right')];
}

function lane(story, run) {
  const steps = el('ol', { class: 'steps' });
  const opened = el('div', { class: 'opened' });
  const toggle = (button, requests) => {
    const open = steps.querySelector('[aria-expanded=true]');
    open?.setAttribute('aria-expanded', false);
    if (open === button) return opened.replaceChildren();
    button.setAttribute('aria-expanded', true);
    opened.replaceChildren(requestTable(story, requests));
  };
  const render = (step) => {
    if (step.batch) return writesStep(step.batch);
    if (step.requests) return requestsStep(step, toggle);
    return el('span', { class: 'step restart' }, `↻ attempt ${step.attempt}`);
  };
  const item = (child) => el('li', {}, child);
  appendInParts(steps, stepsOf(story, run), (step) => item(render(step)), item);
  steps.append(...outcomeSteps(story, run));
  return el('div', { class: 'lane' }, el('strong', {}, `Run ${run}`), steps, opened);
}

export function timeline(story) {
  return el(
    'section',
    { class: 'timeline' },
    el('h3', {}, 'Timeline'),
    el('p', { class: 'muted' }, 'What the source wrote and the client asked, in order. Choose requests to read them.'),
    Array.from({ length: story.runs }, (_, index) => lane(story, index + 1)),
  );
}
