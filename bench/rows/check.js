import { resultOf } from '../lib/processes.js';
import { CLI, pathOf } from '../lib/project.js';
import { atMost, printTable } from '../lib/report.js';
import { sideBySide } from '../lib/rounds.js';

export const title = 'check of the Python example, all core scenarios';

const PYTHON = process.platform === 'win32' ? 'python' : 'python3';
const TIMER = new URL('../lib/client-timer.js', import.meta.url).href;

export async function run({ folder }) {
  const args = ['check', '--', PYTHON, pathOf('examples/sync.py')];
  const results = await sideBySide([{ name: 'examples/sync.py' }], 3, async () => {
    const began = performance.now();
    const times = await resultOf(CLI, args, { cwd: folder, nodeFlags: ['--import', TIMER] });
    return { seconds: (performance.now() - began) / 1000, ...times };
  });
  const columns = {
    seconds: 'check, s',
    starts: 'client starts',
    clientSeconds: 'client in all, s',
    aloneSeconds: 'no client running, s',
    cpuSeconds: "check's own CPU, s",
  };
  printTable('client', columns, results);
  return [atMost(20, 'seconds', results['examples/sync.py'].seconds)];
}
