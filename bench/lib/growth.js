import { atMost, FLAT_MEMORY, figure, printTable } from './report.js';

const STEPS = 5;

/** Does `total` of some work in equal steps, and compares the server's memory after the last with that after the first. */
export async function growth(server, total, unit, work) {
  const step = total / STEPS;
  const results = {};
  for (let done = step; done <= total; done += step) {
    await work(step);
    results[`${figure(done)} ${unit}`] = await server.ask('retained');
  }
  printTable('after', { retainedMib: 'retained, MiB', residentMib: 'resident, MiB' }, results);
  const [first, last] = [0, -1].map((at) => Object.values(results).at(at));
  const span = `after ${figure(total)} ${unit} ÷ after ${figure(step)}`;
  return [
    atMost(FLAT_MEMORY, `retained memory ${span}`, last.retainedMib / first.retainedMib),
    atMost(FLAT_MEMORY, `resident memory ${span}`, last.residentMib / first.residentMib),
  ];
}
