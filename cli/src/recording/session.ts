// What `record` and `replay` have in common: a local server, a folder, and the user's command run against them.
import type { Command } from 'commander';
import type { Origins } from '#harness/network/origins.js';
import { transportHandler } from '#harness/network/transport-handler.js';
import type { Instance } from '#harness/process/connector.js';
import { describeRefused, type Setup, withClient } from '#harness/run/client.js';
import { withCommand } from '#harness/run/process-harness.js';
import { Scheduler } from '#harness/run/scheduler.js';
import { MAX_BODY_BYTES as MAX_RECORDED_BODY_BYTES } from '#recordings/messages/limits.js';
import { messageOf, plural, warn } from '#shared';
import type { NetworkFlags } from '#wire/intercept/hosts.js';
import type { Transport } from '#wire/transport/transport.js';
import { integer, streamOption } from '../flags.js';
import { addNetworkFlags } from '../network-flags.js';

const REFUSALS_SHOWN = 3;

export interface SessionFlags extends NetworkFlags {
  port?: number;
  dir?: string;
  inPlace?: boolean;
  output?: string;
  stream?: string[];
}

export interface Setting {
  command: string[];
  transport: Transport;
  /** Answers a connector's discovery, which must not use up the answers that are meant for its sync. */
  forDiscovery?: Transport;
  /** The transport reaches the real API. The command then has the terminal, and a refused host is only a warning. */
  live?: boolean;
  origins: Origins;
  /** The upstream base URL. The local one has the same path. */
  upstream: string;
  now: string;
  /** The command is ended if it runs longer. */
  timeoutMs?: number;
  signal: AbortSignal;
}

export interface Session {
  client: Instance;
  /** Runs the command, and gives what went wrong: the requests that were refused, then the command's own failure. */
  run(): Promise<string[]>;
  /** The likely cause, where the command made no call. */
  neverCalled(): string;
}

export function addSessionFlags(command: Command): Command {
  return addNetworkFlags(command)
    .addOption(streamOption())
    .option('--port <port>', 'the local port (default: any free one)', integer(0, 65_535))
    .option('--dir <folder>', 'use this folder as SYNCPROOF_DIR and keep it (default: a temporary one)');
}

/** The requests that were answered with an error of ours, which a client may have swallowed. */
class Refusals {
  readonly #shown = new Set<string>();
  #count = 0;

  add(error: unknown): void {
    this.#count++;
    if (this.#shown.size < REFUSALS_SHOWN) this.#shown.add(messageOf(error));
  }

  describe(): string[] {
    const more = this.#count - this.#shown.size;
    return [...this.#shown, ...(more > 0 ? [`And ${plural(more, 'more refused request')}.`] : [])];
  }
}

export function withSession<T>(
  flags: SessionFlags,
  setting: Setting,
  use: (session: Session) => Promise<T>,
): Promise<T> {
  const { command, transport, origins, upstream: base, now, live, timeoutMs, signal } = setting;
  const { port, dir, inPlace } = flags;
  const refusals = new Refusals();
  const setupOf = (it: Transport, serve?: Setup['serve']): Setup => {
    const handler = transportHandler(it, origins);
    const options = { ...serve, maxBodyBytes: MAX_RECORDED_BODY_BYTES };
    return { name: 'recording', id: 'recording', handler, serve: options, live, signal };
  };
  const client = { command, output: { from: flags.output }, select: flags.stream };
  const network = { ...flags, origins, isOrdinary: live };
  const settings = { client, network, base, now, dir, inherit: true, interactive: live, inPlace };
  return withCommand(settings, async (harness) => {
    await harness.discover(() => setupOf(setting.forDiscovery ?? transport), timeoutMs);
    const setup = setupOf(transport, { port, onError: (error) => refusals.add(error) });
    return withClient(harness, setup, (opened) => {
      const run = async (): Promise<string[]> => {
        const { complete, ended, log } = await new Scheduler({ timeoutMs: timeoutMs ?? Infinity, signal }).once(opened);
        const refusedHosts = describeRefused(opened.refused());
        if (live) refusedHosts.splice(0).forEach(warn);
        return [...refusals.describe(), ...refusedHosts, ...(complete ? [] : [`The command ${ended}.\n${log}`.trim()])];
      };
      return use({ client: opened.instance, run, neverCalled: () => harness.hookUp() ?? '' });
    });
  });
}
