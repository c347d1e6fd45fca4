import { randomBytes } from 'node:crypto';
import { join, resolve } from 'node:path';
import { SyncproofError, writeText } from '#shared';
import type { Handler, Reply } from '#wire/handler.js';
import { type Network, type NetworkOptions, openNetwork, type Served } from '../network/network.js';
import { hearingTokens } from '../network/tokens.js';
import { locationsOf } from '../output/index.js';
import { isFileSet, isGrowingFile, isPlainFile } from '../output/location.js';
import { blockFile } from '../process/block-output.js';
import { type CommandOptions, ending, type Starter } from '../process/command.js';
import { type ClientSettings, Connector, type Instance, type Target } from '../process/connector.js';
import { usersOutputs } from '../process/empty-output.js';
import { PrivateFiles } from '../process/files/private-files.js';
import { FULL_DISK_ENV, fillDisk } from '../process/fill-disk.js';
import { HurryFile } from '../process/hurry.js';
import { hasOnlyLoopback, refuseUnconfined, unconfinedError } from '../process/programs.js';
import { WarmPython } from '../process/warm.js';
import { type Folders, openWorkspace } from '../process/workspace.js';
import type { Client, Harness, Setup } from './client.js';
import { learnClient, RequestSampler, redact } from './secrets.js';

/** How the user's command is run, in every scenario or trial. */
export interface CommandSettings extends Folders, Pick<CommandOptions, 'inherit' | 'interactive'> {
  client: ClientSettings;
  network: NetworkOptions;
  /** The client writes to the user's own files. */
  inPlace?: boolean;
  /** The client's own bookmark is hidden from it. Each case must then be run through `startingClean`. */
  startsClean?: boolean;
  /** A Python client may be started by a fork, once a cold start has shown what it imports. */
  warm?: boolean;
  /** The real API's base URL. The local one has the same path. */
  base?: string;
  /** The time that the client is told, unless the API has its own. One that never moves makes it repeat its requests. */
  now?: string;
}

export interface ProcessClient extends Client {
  instance: Instance;
}

/** Runs the user's command as a process, each time with a folder and a port of its own. */
export class ProcessHarness implements Harness {
  readonly connector: Connector;
  readonly supports: Harness['supports'];
  /** A table named with `{id}` may outlive a command, so the next one must name its own differently. */
  readonly #word = randomBytes(3).toString('hex');
  readonly #sampler = new RequestSampler();
  #opened = 0;
  #lastClosed: Promise<void> = Promise.resolve();

  constructor(
    private readonly settings: CommandSettings,
    private readonly network: Network,
    private readonly files?: PrivateFiles,
    private readonly python?: WarmPython,
  ) {
    this.connector = new Connector(settings.client, files);
    const locations = locationsOf(settings.client);
    this.supports = ['kill', 'hold'];
    if (locations.every(isPlainFile)) this.supports.push('blockOutput');
    const canFill = locations.every((at) => isFileSet(at) || isGrowingFile(at));
    if (canFill && files?.kernel.launcher.length) this.supports.push('fillDisk');
  }

  /** A client that fails before its first call has said why, unless the proxy is the cause. */
  hookUp(log?: string): string | undefined {
    return log && !this.settings.network.intercept?.length ? undefined : this.network.neverCalled();
  }

  /** Runs a case, and again if it shows that the client was given the wrong files. */
  startingClean<T>(run: (isAgain: boolean) => Promise<T>): Promise<T> {
    return this.settings.startsClean && this.files ? this.files.settle(run) : run(false);
  }

  /** What the user must know of how the client was run. */
  notes(): string[] {
    return this.files?.notes() ?? [];
  }

  warmed(): Promise<Harness | undefined> | undefined {
    const { python, supports } = this;
    if (!python?.isPossible) return undefined;
    const warm: Harness = {
      supports,
      hookUp: (log) => this.hookUp(log),
      open: (setup) => this.open(setup, python.warm),
    };
    return python.open().then((isOpen) => (isOpen ? warm : undefined));
  }

  streams(): string[] {
    return this.connector.streams;
  }

  /** Asks a tap or a source for its catalog. It gets an API of its own, so that no case sees those calls. */
  async discover(setUp: () => Omit<Setup, 'name'>, timeoutMs?: number): Promise<void> {
    if (!this.connector.needsDiscovery) return;
    await this.startingClean(async () => {
      const setup = setUp();
      const served = await this.#serve(setup);
      await this.connector.discover(this.#target(served, setup), setup.signal, timeoutMs).finally(() => served.close());
    });
  }

  /** A refresh token that is rotated at an allowed host works once, so such clients take turns. */
  async open(setup: Setup, starter = this.python?.cold): Promise<ProcessClient> {
    if (!this.settings.network.allowHost?.length || !this.files?.tokenFiles.length) return this.#open(setup, starter);
    let done = (): void => {};
    const turn = this.#lastClosed;
    this.#lastClosed = new Promise((resolve) => {
      done = resolve;
    });
    const opening = turn.then(() => this.#open(setup, starter));
    opening.catch(done);
    const client = await opening;
    return { ...client, close: () => client.close().finally(done) };
  }

  async #open(setup: Setup, starter: Starter | undefined): Promise<ProcessClient> {
    const { name, id = `t_${this.#word}_${++this.#opened}`, signal } = setup;
    const { inherit, interactive } = this.settings;
    const workspace = await openWorkspace(name, this.settings);
    const { root, dir, log } = workspace;
    const hurry = new HurryFile(join(root, 'hurry'));
    // Rows may come from a host that is let through, and then nothing says how many there can be.
    let sent = this.settings.network.allowHost?.length || this.settings.network.isOrdinary ? Infinity : 0;
    const counted = (reply: Reply): Reply => {
      sent += reply.body.length;
      return reply;
    };
    const handler: Handler = (request) => {
      const reply = setup.handler(request);
      return reply instanceof Promise ? reply.then(counted) : counted(reply);
    };
    let served: Served | undefined;
    const clear = (): Promise<unknown> => Promise.all([served?.close(), workspace.close()]);
    try {
      served = await this.#serve({ ...setup, handler: hurry.pausedDuring(this.#sampler.watching(handler)) });
      const { hangUp, refused, unheld } = served;
      const place = { dir, id, name, log, signal };
      const env = { ...served.env, ...hurry.env, ...this.python?.env, ...(setup.fillsDisk && FULL_DISK_ENV) };
      const target = this.#target({ ...served, env }, setup);
      const instance = await this.connector.open(target, place, setup.streams, setup.select);
      let unblockers: (() => void)[] = [];
      let group = 0;
      let inSets: string[] = [];
      const onExit = (): void => {
        hangUp();
        hurry.set(undefined);
        hurry.endHold();
        for (const unblock of unblockers.splice(0)) unblock();
      };
      const close = async (): Promise<void> => {
        await instance.close();
        if (log && setup.journal) await writeText(join(root, 'journal.jsonl'), redact(setup.journal()));
      };
      return {
        instance,
        refused,
        async attempt(stop, label) {
          log?.(`--- ${label}\n`);
          if (setup.fillsDisk) inSets = await instance.namedFilesInSets();
          const result = await instance.attempt({
            signal: stop,
            onStart: (it) => {
              group = it;
            },
            onExit,
            inherit,
            interactive,
            starter,
            sentBytes: () => sent,
          });
          log?.(`--- ${ending(result)}\n`);
          for (const tool of unheld()) throw unconfinedError(tool);
          return { complete: result.code === 0, ended: ending(result), log: redact(result.stderrTail) };
        },
        read: () => instance.read(),
        hurry: (it) => hurry.set(it),
        hold: () => hurry.hold(),
        watchSaves: (onSave) => instance.watchSaves(onSave),
        blockOutput() {
          if (unblockers.length === 0)
            unblockers = instance.outputFiles.map((file) =>
              blockFile(file, instance.context().view?.whileRunning(file)),
            );
        },
        fillDisk: (room) =>
          fillDisk(this.files?.kernel.launcher[0] ?? '', group, [...instance.outputFiles, ...inSets], room),
        close: () => close().finally(clear),
      };
    } catch (error) {
      await clear();
      throw error;
    }
  }

  #serve({ handler, serve, live = false }: Omit<Setup, 'name'>): Promise<Served> {
    return this.network.serve(this.files ? hearingTokens(handler, this.files, live) : handler, serve);
  }

  #target({ url, env }: Served, { now }: Omit<Setup, 'name'>): Target {
    const { base, now: fixed = new Date().toISOString() } = this.settings;
    const path = base ? new URL(base).pathname.replace(/\/$/, '') : '';
    return { url: url + path, now: now ?? (() => fixed), env };
  }
}

function openFiles({ client, keep, dir, inPlace, startsClean }: CommandSettings): Promise<PrivateFiles> {
  const beside = dir === undefined ? [] : ['state', 'catalog', 'config'].map((what) => `${resolve(dir)}.${what}.json`);
  return PrivateFiles.open({
    ...client,
    inPlace,
    outputs: usersOutputs(client).map(({ path }) => path.replace(/[^/\\]*(\*|\{stream\}).*/s, '')),
    kept: [keep ?? [], dir ?? [], beside].flat(),
    // A tap or a source keeps no state itself, so a state file of the user's is its input.
    startsClean: startsClean === true && locationsOf(client).every(({ type }) => type !== 'messages'),
  });
}

/** Opens a harness for as long as `use` needs it. No server, process or temporary folder is left afterwards. */
export async function withCommand<T>(
  settings: CommandSettings,
  use: (harness: ProcessHarness) => Promise<T>,
): Promise<T> {
  const { client, network: rules } = settings;
  learnClient(client);
  const mustHold = !rules.isOrdinary && !rules.unconfined;
  const files = rules.isOrdinary ? undefined : await openFiles(settings);
  let [network, python]: [Network?, WarmPython?] = [];
  try {
    const preloadsOnly = mustHold && !files?.kernel.holdsNetwork && !hasOnlyLoopback();
    if (mustHold) refuseUnconfined(client.command, client.env?.PATH ?? process.env.PATH, !preloadsOnly);
    network = await openNetwork({ ...rules, preloadsOnly, env: client.env });
    python = settings.warm && process.platform === 'linux' ? new WarmPython() : undefined;
    return await use(new ProcessHarness(settings, network, files, python));
  } catch (error) {
    // It may quote what the client, a hook or a dump command printed.
    if (error instanceof SyncproofError) error.message = redact(error.message);
    throw error;
  } finally {
    await Promise.all([python?.close(), files?.close(), network?.close()]);
  }
}
