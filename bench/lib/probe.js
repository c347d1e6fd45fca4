// Loaded into each measured process, which then tells its parent what it has used.
import { readFileSync } from 'node:fs';

const MIB = 2 ** 20;

/** On Linux `maxRSS` starts from the parent's size, so it would overstate a small child. */
function peakKib() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
}

export function usage() {
  const { user, system } = process.cpuUsage();
  return { cpuMs: (user + system) / 1000, peakMib: peakKib() / 1024 };
}

function retained() {
  // The second collection waits for the first to free its buffers.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  return { retainedMib: (heapUsed + external) / MIB, residentMib: rss / MIB };
}

process.on('message', (question) => process.send({ answer: { usage, retained }[question]() }));
// A server must not outlive a benchmark that was killed.
process.on('disconnect', () => process.exit(1));
process.channel.unref();
