import { el, plural } from './dom.js';

const POLL_MS = 1000;
const [body, status, unlock] = ['journal', 'status', 'unlock'].map((id) => document.getElementById(id));
const lines = Number(body.dataset.lines);
let after = Number(body.dataset.after);
let token = '';
let wasGone = false;

function lineOf({ request, time, run, method, url, status: code, delivered, rows, fault, error }) {
  const failed = error !== null || code === null || (fault !== null && !delivered);
  const cells = [
    request,
    new Date(time).toLocaleTimeString(),
    run,
    el('code', {}, `${method} ${url}`),
    el('span', { class: failed ? 'bad' : '' }, `${failed ? '✗\u00a0' : ''}${code ?? 'reset'}`),
    delivered ? rows : '',
    [fault, error?.message].filter(Boolean).join(': '),
  ];
  return el(
    'tr',
    {},
    cells.map((cell) => el('td', {}, cell)),
  );
}

function say(text) {
  // A screen reader would repeat an unchanged text each time it was set.
  if (status.textContent !== text) status.textContent = text;
}

function show(text) {
  const entries = text
    .split('\n')
    .filter(Boolean)
    .slice(-lines)
    .map((line) => JSON.parse(line));
  after = entries.at(-1)?.request ?? after;
  if (wasGone) body.replaceChildren();
  wasGone = false;
  body.prepend(...entries.reverse().map(lineOf));
  while (body.children.length > lines) body.lastChild.remove();
  say(
    after === 0
      ? 'No requests yet. Run the line above, and it appears here.'
      : `Live: up to ${plural(lines, 'request')}, newest first.`,
  );
}

function askForToken() {
  say(
    token
      ? 'That is not the control token.'
      : 'The journal needs the control token that the server was started with (--token).',
  );
  unlock.hidden = false;
}

async function poll() {
  try {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    const response = await fetch(`_control/sources/default/journal?after=${after}`, { headers, cache: 'no-store' });
    if (response.status === 401) return askForToken();
    if (!response.ok) return say(`The journal cannot be shown. ${(await response.json()).detail}`);
    show(await response.text());
  } catch {
    say('The server does not answer. This page goes on trying.');
    // A server that is started again counts from 1.
    [after, wasGone] = [0, true];
  }
  setTimeout(poll, POLL_MS);
}

unlock.addEventListener('submit', (event) => {
  event.preventDefault();
  token = unlock.querySelector('input').value.trim();
  unlock.hidden = true;
  poll();
});
poll();
