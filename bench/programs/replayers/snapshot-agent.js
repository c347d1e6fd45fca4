import { setTimeout } from 'node:timers/promises';
import { fromProject } from '../../lib/project.js';
import { undiciGet } from './plain.js';

const { SnapshotAgent } = fromProject('undici');

export async function record(urls, snapshotPath) {
  const agent = new SnapshotAgent({ mode: 'record', snapshotPath });
  for (const url of urls) await undiciGet(url, agent);
  await agent.close();
}

export async function open(file) {
  const agent = new SnapshotAgent({ mode: 'playback', snapshotPath: file });
  // The constructor starts the load. Calling loadSnapshots, or asking early, would read the file twice.
  while (agent.getRecorder().size() === 0) await setTimeout(1);
  return { get: (url) => undiciGet(url, agent) };
}
