import { formatCount } from '../../server/assets/dom.js';
import { CELL, MARKS, svg } from './marks.js';

const [LEFT, RIGHT, LINE] = [74, 50, 12];
/** The most lines that are drawn at once, so that cells stay large enough for their shapes at any number of rows. */
const LINES = 25;

/** The part of the map that holds a cell, laid out for a width in pixels. */
export function frameOf(width, index, count) {
  const columns = [100, 50, 25].find((n) => n * CELL + LEFT + RIGHT <= width * 1.15) ?? 20;
  const size = columns * LINES;
  const from = index - (index % size);
  return { columns, size, from, to: Math.min(count, from + size) };
}

function cornerOf({ columns, from }, index) {
  return [LEFT + ((index - from) % columns) * CELL, 2 + Math.floor((index - from) / columns) * LINE];
}

function marksIn(frame, cells) {
  const paths = {};
  for (let index = frame.from; index < frame.to; index++) {
    const { state } = cells[index];
    paths[state] = `${paths[state] ?? ''}M${cornerOf(frame, index)}${MARKS[state].path}`;
  }
  return Object.entries(paths).map(([state, d]) => svg('path', { class: `mark ${state}`, d }));
}

export const PAGE_START = 'm2.5-.5h-2.5v11h2.5';
export const PAGE_END = 'm7.5-.5h2.5v11h-2.5';

function boundariesIn(frame, pages) {
  const at = (index, path) => (index >= frame.from && index < frame.to ? `M${cornerOf(frame, index)}${path}` : '');
  const d = pages.map(({ from, to }) => at(from, PAGE_START) + at(to - 1, PAGE_END)).join('');
  return svg('path', { class: 'boundary', d });
}

/** On the left of a line, the first page that starts in it. On the right, its tick where that is new. */
function labelsIn(frame, cells, pages) {
  const { columns, from, to } = frame;
  const labels = [];
  for (let start = from; start < to; start += columns) {
    const y = cornerOf(frame, start)[1] + CELL - 1.5;
    const starting = pages.filter((it) => it.from >= start && it.from < start + columns);
    // Where a restart brought a page again, the last request is the one that counted.
    const [page] = starting.sort((a, b) => a.from - b.from || b.request - a.request);
    const { tick } = cells[start].version;
    if (page)
      labels.push(svg('text', { x: LEFT - 5, y, 'text-anchor': 'end' }, `request ${formatCount(page.request)}`));
    if (start === from || cells[start - columns].version.tick !== tick)
      labels.push(svg('text', { x: LEFT + columns * CELL + 5, y }, `tick ${tick}`));
  }
  return labels;
}

/** Draws a frame's cells with a ring on the chosen one, and tells `choose` of a click on another. */
export function drawGrid({ cells, pages }, frame, chosen, choose) {
  const { columns, from, to } = frame;
  const [width, height] = [LEFT + columns * CELL + RIGHT, 4 + Math.ceil((to - from) / columns) * LINE];
  const [x, y] = cornerOf(frame, chosen);
  const drawing = svg(
    'svg',
    { viewBox: `0 0 ${width} ${height}`, 'aria-hidden': true },
    marksIn(frame, cells),
    boundariesIn(frame, pages),
    labelsIn(frame, cells, pages),
    svg('rect', { class: 'chosen', x: x - 1, y: y - 1, width: CELL + 2, height: CELL + 2, rx: 2 }),
  );
  drawing.addEventListener('click', ({ clientX, clientY }) => {
    const point = new DOMPoint(clientX, clientY).matrixTransform(drawing.getScreenCTM().inverse());
    const column = Math.floor((point.x - LEFT) / CELL);
    const index = from + Math.floor((point.y - 1) / LINE) * columns + column;
    if (column >= 0 && column < columns && index >= from && index < to) choose(index);
  });
  return drawing;
}
