import { fromProject } from '../../lib/project.js';
import { exchangesIn, undiciGet } from './plain.js';

export { record } from './plain.js';
export const SAMPLE = 100;

const { MockAgent } = fromProject('undici');

export function open(file) {
  const agent = new MockAgent();
  agent.disableNetConnect();
  for (const { origin, path, body } of exchangesIn(file)) agent.get(origin).intercept({ path }).reply(200, body);
  return { get: (url) => undiciGet(url, agent) };
}
