// What the interception of a replay does not see: raw sockets, worker threads and child processes. None may get out.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { addressOf, hostnamesOf, hostsPattern } from '#wire/intercept/hosts.js';
import { PRELOADS } from '#wire/intercept/preloads.js';
import { type DivertRules, logged, UNHELD_TOOLS } from '#wire/intercept/rules.js';
import type { Exchange } from '../messages/exchange.js';
import { UnrecordedRequestError } from '../player/miss.js';
import { ALLOW_IT } from './router.js';

interface Hold {
  /** Undefined for a recording that calls the real API. While there is one, nothing can be refused. */
  recorded: Exchange[] | undefined;
  allowHosts: string[];
  problems: string[];
}

const holds = new Set<Hold>();
let release: (() => string[]) | undefined;

function divert(recorded: Exchange[], allowHosts: string[]): () => string[] {
  const allowed = hostsPattern(allowHosts);
  const addresses = new Set(recorded.map(({ request }) => addressOf(new URL(request.url))));
  const rules: DivertRules = {
    served: Object.fromEntries([...addresses].filter((it) => !allowed.test(it)).map((address) => [address, 0])),
    allowed: allowed.source,
    names: hostnamesOf(allowHosts),
    tools: UNHELD_TOOLS,
    advice: ALLOW_IT,
    log: join(tmpdir(), `syncproof-${randomUUID()}.log`),
  };
  const preload = fileURLToPath(new URL('divert.cjs', PRELOADS));
  const undo = createRequire(preload)(preload).divert(rules);
  return () => {
    undo();
    const why = 'A worker, a child process or a raw socket cannot be answered from a recording';
    const problems = [
      ...logged(rules.log, 'refused').map((host) => `A connection to ${host} was refused. ${why}. ${ALLOW_IT}`),
      ...logged(rules.log, 'unheld').map((tool) => `${tool} could reach a real host. Run it outside the replay.`),
    ];
    rmSync(rules.log, { force: true });
    return problems;
  };
}

/** A connection cannot be told to be one test's, so the recordings in use share their rules and their refusals. */
function changeHolds(change: () => void): void {
  const problems = release?.() ?? [];
  for (const hold of holds) hold.problems.push(...problems);
  change();
  const all = [...holds];
  const isReplay = all.length > 0 && all.every(({ recorded }) => recorded);
  const [recorded, allowHosts] = [all.flatMap((it) => it.recorded ?? []), all.flatMap((it) => it.allowHosts)];
  release = isReplay ? divert(recorded, allowHosts) : undefined;
}

/** Refuses connections to the recorded origins, and beyond loopback. The result undoes it and says what was refused. */
export function confine(recorded: Exchange[] | undefined, allowHosts: string[]): () => Error[] {
  const hold: Hold = { recorded, allowHosts, problems: [] };
  changeHolds(() => holds.add(hold));
  return () => {
    changeHolds(() => holds.delete(hold));
    return hold.problems.map((problem) => new UnrecordedRequestError(problem));
  };
}
