// The variables that send a command's calls to the proxy, in each language's own way.
import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { isLoopback } from '../http/guard.js';
import type { ProxyPorts } from '../proxy/proxy.js';
import { addressOf, LOOPBACK_HOSTS } from './hosts.js';
import type { DivertRules } from './rules.js';
import type { Trust } from './trust.js';

const PROXY_VARIABLES = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'];

export interface Interception {
  served: URL[];
  rules: Omit<DivertRules, 'served'>;
  trust: Trust;
  /** Holds the preloads. */
  folder: string;
  /** What the command would have had otherwise. */
  env: NodeJS.ProcessEnv;
}

const joined = (separator: string, ...parts: (string | undefined)[]): string => parts.filter(Boolean).join(separator);

export function proxyEnvironment(interception: Interception, { port, tlsPort }: ProxyPorts): Record<string, string> {
  const { served, rules, trust, folder, env } = interception;
  // Few clients can exempt loopback but for one port. So all of it goes to the proxy, which passes the rest on.
  const servesLoopback = served.some(({ hostname }) => isLoopback(hostname));
  const direct = servesLoopback ? '' : LOOPBACK_HOSTS.join(',').replace(/[[\]]/g, '');
  const java = ['http', 'https'].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`);
  if (servesLoopback) java.push('-Dhttp.nonProxyHosts=');
  const preloads = readdirSync(folder).filter((file) => file.endsWith('.cjs'));
  const required = preloads.map((file) => `--require ${JSON.stringify(join(folder, file))}`);
  const diversions: DivertRules = {
    ...rules,
    served: Object.fromEntries(served.map((url) => [addressOf(url), url.protocol === 'https:' ? tlsPort : port])),
    port,
  };
  return {
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, `http://127.0.0.1:${port}`])),
    NO_PROXY: direct,
    no_proxy: direct,
    ...trust.env,
    JAVA_TOOL_OPTIONS: joined(' ', env.JAVA_TOOL_OPTIONS, ...java, ...trust.javaOptions),
    NODE_OPTIONS: joined(' ', ...required, env.NODE_OPTIONS),
    PYTHONPATH: joined(delimiter, folder, env.PYTHONPATH),
    SYNCPROOF_DIVERT: JSON.stringify(diversions),
  };
}
