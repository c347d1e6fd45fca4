import { el, plural } from '../../server/assets/dom.js';
import { idOf } from './story.js';

const AT_A_TIME = 100;

/** Fills a parent with the first items, and a button that brings the next ones. */
export function appendInParts(parent, items, render, wrap = (button) => button) {
  const made = items.slice(0, AT_A_TIME).map(render);
  parent.append(...made);
  const rest = items.slice(AT_A_TIME);
  if (rest.length === 0) return made;
  const button = el('button', {}, `Show more (${plural(rest.length, 'other')})`);
  const holder = wrap(button);
  button.addEventListener('click', () => {
    holder.remove();
    const [first] = appendInParts(parent, rest, render, wrap);
    first.tabIndex = -1;
    first.focus();
  });
  parent.append(holder);
  return made;
}

/** Completes "Request 5 …". */
export function outcomeOf(story, { answer, failure, status, rows, spans }) {
  if (answer === 'failed') return failure;
  if (answer === 'side') return `got a ${status}`;
  const [first, last] = [spans[0]?.first, spans.at(-1)?.last].map((place) => story.versions[place]);
  const range = first ? `, ${first === last ? '' : `${idOf(first)} to `}${idOf(last)}` : '';
  return `brought ${plural(rows, 'row')}${range}${answer === 'end' ? ', and was the last page' : ''}`;
}

export function requestTable(story, requests) {
  const body = el('tbody');
  const row = (it) =>
    el(
      'tr',
      {},
      el('td', {}, it.request),
      el('td', {}, el('code', {}, it.asked)),
      el('td', {}, outcomeOf(story, it)),
      el('td', {}, it.fault),
    );
  appendInParts(body, requests, row, (button) => el('tr', {}, el('td', { colspan: 4 }, button)));
  const head = ['Request', 'Asked', 'Answer', 'Fault'].map((name) => el('th', {}, name));
  const table = el('table', {}, el('thead', {}, el('tr', {}, head)), body);
  return el('div', { class: 'requests', tabindex: 0, role: 'region', 'aria-label': 'Requests' }, table);
}
