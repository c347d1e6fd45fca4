import { join } from 'node:path';
import { clip, someOf } from '#shared';
import type { Handler } from '#wire/handler.js';
import { isLoopback } from '#wire/http/guard.js';
import type { Listener } from '#wire/http/listen.js';
import { proxyEnvironment } from '#wire/intercept/environment.js';
import type { NetworkFlags } from '#wire/intercept/hosts.js';
import { addressOf, hostnamesOf, hostsPattern, LOOPBACK_HOSTS, originsOf } from '#wire/intercept/hosts.js';
import { copyPreloads } from '#wire/intercept/preloads.js';
import { logged, UNHELD_TOOLS } from '#wire/intercept/rules.js';
import { writeTrust } from '#wire/intercept/trust.js';
import { issueCredentials } from '#wire/proxy/authority.js';
import type { ProxyRules } from '#wire/proxy/proxy.js';
import { Refusal } from '#wire/refusal.js';
import { type ServeOptions, serveWithProxy } from '#wire/serve.js';
import { temporaryFolder } from '../process/temporary.js';
import type { Origins } from './origins.js';

export interface NetworkOptions extends NetworkFlags {
  /** The origins of an upstream or a recording. Calls to them are taken even where no host is intercepted. */
  origins?: Origins;
  /** The variables that the user's config adds for the command. */
  env?: Record<string, string>;
  /** One ordinary run, as under `record`. Only HTTP is refused, and only where a host is intercepted. */
  isOrdinary?: boolean;
  /** Only the preloads hold the client, so they stop it from starting what they cannot hold. */
  preloadsOnly?: boolean;
}

export interface Served extends Listener {
  /** What to add to the command's environment. */
  env: Record<string, string>;
  /** The hosts whose calls were refused, but for the ignored ones. */
  refused(): string[];
  /** The programs and libraries that the preloads stopped. */
  unheld(): string[];
}

/** How one command's calls reach syncproof. Its attempts, scenarios and trials share one authority. */
export interface Network {
  serve(handler: Handler, options?: ServeOptions): Promise<Served>;
  /** The likely cause, and what to do, where no request came. */
  neverCalled(): string;
  close(): void;
}

const USE_THE_URL =
  'Point it at $SYNCPROOF_URL, or give it {url} as an argument, or name its API with --intercept HOST.';
const HOSTS_NAMED = 10;

const listed = (hosts: string[]): string => someOf(hosts, HOSTS_NAMED);

function likelyCause(intercepted: string[], refused: string[], wasDistrusted: boolean): string {
  // Another port than 443 is served in one scheme only, and a plain call to it looks like distrust, or is refused.
  const bare = intercepted.find((host) => /^[^/]+:\d+$/.test(host) && !host.endsWith(':443'));
  const scheme = bare ? `${bare} was taken for HTTPS. If it speaks plain HTTP, write --intercept http://${bare}. ` : '';
  return scheme + causeOfSilence(intercepted, refused, wasDistrusted);
}

function causeOfSilence(intercepted: string[], refused: string[], wasDistrusted: boolean): string {
  if (wasDistrusted) {
    const cause = "It reached the proxy but rejected syncproof's certificate, so it probably pins its own authorities.";
    return `${cause} Add the file that $SYNCPROOF_CA_FILE names to them: see "A host that is built in" in docs/running.md.`;
  }
  if (intercepted.length === 0) return USE_THE_URL;
  const none = `No call to ${listed(intercepted)} came through the proxy.`;
  if (refused.length > 0) return `${none} It called ${listed(refused)}: is that the host to name with --intercept?`;
  const causes =
    'It may have ended before its first call, ignore HTTPS_PROXY, or run where its environment does not reach';
  return `${none} ${causes}, as in a container, under sudo or under tox.`;
}

/** A real API stands behind such a handler, so a web page that has pointed its own name at loopback is kept out. */
function onlyFor(isServed: (origin: string) => boolean, handler: Handler): Handler {
  return (request) => {
    const { origin, host } = new URL(request.base);
    if (isServed(origin)) return handler(request);
    const problem = `A request for ${clip(host)} came to the local server, which is not a general proxy.`;
    throw new Refusal(400, 'wrong-host', `${problem} Use SYNCPROOF_URL as the client's base URL.`);
  };
}

export async function openNetwork(options: NetworkOptions): Promise<Network> {
  const { intercept = [], allowHost = [], ignoreHost = [], origins, isOrdinary } = options;
  const servedOrigins = new Set([...originsOf(intercept), ...(origins?.known ?? [])]);
  const served = [...servedOrigins].map((origin) => new URL(origin));
  const secureNames = served.filter(({ protocol }) => protocol === 'https:').map(({ hostname }) => hostname);
  const credentials = secureNames.length > 0 ? await issueCredentials(secureNames) : undefined;
  const { folder, remove } = temporaryFolder('proxy', copyPreloads);
  const env = { ...process.env, ...options.env };
  const reachesOtherHosts = Boolean(isOrdinary || options.unconfined || allowHost.length > 0);
  const trust = credentials
    ? await writeTrust(credentials.authority, folder, env, reachesOtherHosts)
    : { env: {}, javaOptions: [] };
  const ignored = hostsPattern(ignoreHost);
  const others = isOrdinary && intercept.length === 0 ? '' : hostsPattern([...LOOPBACK_HOSTS, ...allowHost]).source;
  const allowed = new RegExp(`^(?!${ignored.source})${others}`);
  const divert = {
    allowed: allowed.source,
    names: hostnamesOf([...intercept, ...allowHost]),
    httpOnly: isOrdinary,
    tools: options.preloadsOnly ? UNHELD_TOOLS : undefined,
    advice: 'See --allow-host.',
  };

  const route: ProxyRules['route'] = (url) => {
    if (servedOrigins.has(url.origin)) return 'serve';
    // In its other scheme, a served address is still the real API, even on loopback.
    if (served.some((it) => addressOf(it) === addressOf(url))) return 'refuse';
    return isLoopback(url.hostname) || allowed.test(addressOf(url)) ? 'pass' : 'refuse';
  };
  /** Each gives the hosts that were refused to one client. */
  const refusals: (() => string[])[] = [];
  let wasDistrusted = false;

  async function serve(handler: Handler, serveOptions?: ServeOptions): Promise<Served> {
    const log = join(folder, `${refusals.length}.log`);
    const atProxy = new Set<string>();
    const refused = (): string[] => {
      const addresses = [...atProxy, ...logged(log, 'refused')];
      const heeded = addresses.filter((address) => !ignored.test(address) && !ignored.test(`${address}:0`));
      return [...new Set(heeded.map((address) => address.replace(/:(80|443)$/, '')))];
    };
    refusals.push(refused);
    const rules: ProxyRules = {
      route,
      credentials,
      onRefused: (url) => atProxy.add(addressOf(url)),
      onDistrust() {
        wasDistrusted = true;
      },
    };
    const isServed = (origin: string): boolean =>
      servedOrigins.has(origin) || origin.replace('//localhost', '//127.0.0.1') === listener.url;
    const listener = await serveWithProxy(origins ? onlyFor(isServed, handler) : handler, rules, serveOptions);
    return {
      ...listener,
      env: proxyEnvironment({ served, rules: { ...divert, log }, trust, folder, env }, listener),
      refused,
      unheld: () => logged(log, 'unheld'),
    };
  }

  return {
    serve,
    neverCalled: () => likelyCause(intercept, [...new Set(refusals.flatMap((refused) => refused()))], wasDistrusted),
    close: remove,
  };
}
