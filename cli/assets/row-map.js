import { el, formatCount } from '../../server/assets/dom.js';
import { drawGrid, frameOf, PAGE_END, PAGE_START } from './grid.js';
import { rowHistory } from './history.js';
import { icon, MARKS, markOf } from './marks.js';
import { drawOverview } from './overview.js';
import { cellsOf, firstOf, pagesOf } from './story.js';

const ORDERS = {
  tick: 'by tick, then id',
  modified: 'by modified time, then id',
  created: 'by created time, then id',
  id: 'by id',
  seq: 'as in the change feed',
};
const KEYS = 'Arrow keys, Page Up, Page Down, Home and End move. N and P go to the next and previous wrong row.';

function legendOf(cells) {
  const counts = {};
  for (const { state } of cells) counts[state] = (counts[state] ?? 0) + 1;
  const states = Object.keys(MARKS).filter((state) => counts[state]);
  return [
    ...states.map((state) => el('li', {}, markOf(state), ` ${formatCount(counts[state])} ${MARKS[state].label}`)),
    el('li', {}, icon('boundary', `${PAGE_START}M0 0${PAGE_END}`), ' a page that arrived in this run'),
  ];
}

function runOption({ findings }, run) {
  const kinds = new Set(findings.filter((it) => it.run === run && it.kind in MARKS).map(({ kind }) => kind));
  return el('option', { value: run }, `run ${run}${kinds.size > 0 ? `: ${[...kinds].join(', ')}` : ''}`);
}

/** The rows after one run, the row that is chosen among them, and its history. */
export class RowMap {
  legend = el('ul', { class: 'legend' });
  overview = el('div');
  grid = el('div', { class: 'grid', tabindex: 0, role: 'application', 'aria-label': `Row map. ${KEYS}` });
  history = el('div', { class: 'history', 'aria-live': 'polite' });
  steppers = [el('button', {}, 'Previous wrong row'), el('button', {}, 'Next wrong row')];

  constructor(story, parent) {
    this.story = story;
    const { order, findings } = story;
    const run = findings.find(({ kind }) => kind in MARKS)?.run ?? story.batches[0]?.run ?? 1;
    const sorted = `${ORDERS[order.by]}${order.descending ? ', descending' : ''}`;
    const about = `One mark for each row, in the source's order (${sorted}). Choose one to see its history.`;
    const heading = [el('h3', {}, 'Row map'), el('p', { class: 'muted' }, about)];
    const keys = el('p', { class: 'muted keys' }, KEYS);
    const parts = [this.controls(run), this.legend, this.overview, this.grid, keys, this.history];
    parent.append(el('section', { class: 'row-map' }, heading, parts));
    this.grid.addEventListener('keydown', (event) => this.press(event));
    addEventListener('resize', () => this.grid.clientWidth > 0 && this.draw());
    this.showRun(run);
  }

  controls(run) {
    const options = Array.from({ length: this.story.runs }, (_, index) => runOption(this.story, index + 1));
    const runs = el('select', {}, options);
    runs.value = run;
    runs.addEventListener('change', () => this.showRun(Number(runs.value)));
    const id = el('input', { type: 'search', size: 16 });
    id.addEventListener('keydown', ({ key }) => key === 'Enter' && this.find(id.value));
    for (const [index, button] of this.steppers.entries()) {
      button.addEventListener('click', () => this.choose(this.wrongFrom(this.chosen, index === 0 ? -1 : 1)));
    }
    const labelled = [el('label', {}, 'After ', runs), this.steppers, el('label', {}, 'Find an id ', id)];
    return el('div', { class: 'controls' }, ...labelled);
  }

  showRun(run) {
    this.cells = cellsOf(this.story, run);
    this.pages = pagesOf(this.story, run, this.cells);
    const anyWrong = this.cells.some(({ state }) => MARKS[state].wrong);
    for (const button of this.steppers) button.disabled = !anyWrong;
    this.legend.replaceChildren(...legendOf(this.cells));
    this.choose(this.cells.findIndex(({ state }) => MARKS[state].wrong && state !== 'earlier'));
  }

  /** The nearest wrong row in a direction, going round at the ends. */
  wrongFrom(index, direction) {
    const { length } = this.cells;
    for (let step = 1; step <= length; step++) {
      const at = (index + direction * step + length) % length;
      if (MARKS[this.cells[at].state].wrong) return at;
    }
    return index;
  }

  find(text) {
    const index = this.cells.findIndex(({ version }) => [text, text.trim()].includes(firstOf(version).id));
    if (index >= 0) this.choose(index);
    else this.history.replaceChildren(el('p', {}, `This run's map has no row with the id "${text}".`));
  }

  press(event) {
    if (this.cells.length === 0 || event.ctrlKey || event.metaKey || event.altKey) return;
    const { chosen, cells, frame } = this;
    const moves = {
      arrowleft: () => chosen - 1,
      arrowright: () => chosen + 1,
      arrowup: () => chosen - frame.columns,
      arrowdown: () => chosen + frame.columns,
      pageup: () => chosen - frame.size,
      pagedown: () => chosen + frame.size,
      home: () => 0,
      end: () => cells.length,
      n: () => this.wrongFrom(chosen, 1),
      p: () => this.wrongFrom(chosen, -1),
    };
    const move = moves[event.key.toLowerCase()];
    if (!move) return;
    event.preventDefault();
    this.choose(move());
  }

  choose(index) {
    this.chosen = Math.max(0, Math.min(this.cells.length - 1, index));
    const cell = this.cells[this.chosen];
    this.history.replaceChildren(...(cell ? rowHistory(this.story, cell) : [el('p', {}, 'The source had no rows.')]));
    this.draw();
  }

  draw() {
    const { cells, chosen } = this;
    const choose = (index) => this.choose(index);
    this.frame = frameOf(this.grid.clientWidth, chosen, cells.length);
    this.overview.replaceChildren(...(cells.length > this.frame.size ? drawOverview(cells, this.frame, choose) : []));
    this.grid.replaceChildren(cells.length > 0 ? drawGrid(this, this.frame, chosen, choose) : '');
  }
}
