// Loaded into `syncproof check`. It times the processes that check starts, and prints the sums last.
import { subscribe } from 'node:diagnostics_channel';
import { usage } from './probe.js';

const seconds = () => performance.now() / 1000;
const sums = { starts: 0, clientSeconds: 0, aloneSeconds: 0 };
let running = 0;
let aloneSince = 0;

subscribe('child_process', ({ process: child }) => {
  const began = seconds();
  sums.starts++;
  if (running++ === 0) sums.aloneSeconds += began - aloneSince;
  child.once('exit', () => {
    sums.clientSeconds += seconds() - began;
    if (--running === 0) aloneSince = seconds();
  });
});

process.once('beforeExit', () => {
  sums.aloneSeconds += seconds() - aloneSince;
  console.log(JSON.stringify({ ...sums, cpuSeconds: usage().cpuMs / 1000 }));
});
