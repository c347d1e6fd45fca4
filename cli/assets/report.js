import { RowMap } from './row-map.js';
import { storyOf } from './story.js';
import { timeline } from './timeline.js';
import { unpack } from './unpack.js';

async function mount(view) {
  const story = storyOf(await unpack(view.dataset.trace));
  view.replaceChildren(timeline(story));
  new RowMap(story, view);
}

// A view in a closed scenario waits until that is opened, which keeps a large report quick.
for (const view of document.querySelectorAll('.view')) {
  const closed = view.closest('details:not([open])');
  if (closed) closed.addEventListener('toggle', () => mount(view), { once: true });
  else mount(view);
}

/** `report.html#tied-ticks` opens that scenario, and a report of one scenario opens it at once. */
function openNamed() {
  const scenarios = [...document.querySelectorAll('details.scenario')];
  const named = scenarios.find(({ id }) => `#${id}` === location.hash) ?? (scenarios.length === 1 && scenarios[0]);
  if (named) named.open = true;
}
addEventListener('hashchange', openNamed);
openNamed();
