import { InputError, printable } from '#shared';
import { Capture } from '../output/capture.js';
import { locationsOf, type StreamSpec } from '../output/index.js';
import { airbyte } from './airbyte.js';
import { withoutOutput } from './empty-output.js';
import type { PrivateFiles } from './files/private-files.js';
import { type ClientSettings, Instance, type Place, type Target } from './instance.js';
import type { Ask, Plan, Protocol, Selection } from './protocol.js';
import { singer } from './singer.js';
import { openWorkspace } from './workspace.js';

export type { ClientSettings, Instance, Target } from './instance.js';

const DISCOVERY_TIMEOUT_MS = 10 * 60_000;

function protocolOf(settings: ClientSettings): Protocol | undefined {
  const names = new Set(locationsOf(settings).flatMap((at) => (at.type === 'messages' ? [at.protocol] : [])));
  if (names.size > 1) throw new InputError('bad-output', 'The outputs name both singer and airbyte. Keep one.');
  const [name] = names;
  return name && { singer, airbyte }[name];
}

function selectionOf(settings: ClientSettings): Selection {
  const read = locationsOf(settings).map((at, index) =>
    at.type === 'messages' ? (at.table ?? settings.streams?.[index]?.name) : undefined,
  );
  return { named: settings.select, read: read.every((name) => name !== undefined) ? read : undefined };
}

/** The user's command, as `check`, `sweep` and `replay` start it: plainly, as a Singer tap or as an Airbyte source. */
export class Connector {
  readonly #protocol: Protocol | undefined;
  #plan: Plan;
  #needsDiscovery: boolean;

  /** With no `files`, as under `record`, the client works on the user's own. */
  constructor(
    readonly settings: ClientSettings,
    private readonly files?: PrivateFiles,
  ) {
    const { command } = settings;
    this.#protocol = protocolOf(settings);
    this.#plan = this.#protocol?.asGiven(command) ?? { command: () => command };
    this.#needsDiscovery = this.#protocol?.needsDiscovery(command) ?? false;
  }

  get needsDiscovery(): boolean {
    return this.#needsDiscovery;
  }

  /** Those of a catalog that syncproof has made. `open` can select some of them. */
  get streams(): string[] {
    return this.#plan.parts?.names ?? [];
  }

  get hasCatalog(): boolean {
    return this.#plan.catalog !== undefined;
  }

  /** Asks a tap or a source for its catalog, once. The target must have no faults. */
  async discover(target: Target, interrupt?: AbortSignal, timeoutMs = DISCOVERY_TIMEOUT_MS): Promise<void> {
    if (!this.#protocol || !this.#needsDiscovery) return;
    const ask: Ask = async (argv) => {
      const workspace = await openWorkspace('discovery');
      try {
        const instance = await this.open(target, { dir: workspace.dir, id: 'discovery', signal: interrupt });
        const capture = new Capture('What discovery printed');
        try {
          const result = await instance.run(argv, {
            signal: interrupt,
            timeoutMs,
            onStdout: (chunk) => capture.add(chunk),
          });
          interrupt?.throwIfAborted();
          const stdout = capture.take();
          await instance.saveConfig(argv, this.#protocol?.configIn?.(stdout));
          return { ...result, stdout };
        } finally {
          await instance.close();
        }
      } finally {
        await workspace.close();
      }
    };
    this.#plan = await this.#protocol.discover(this.settings.command, ask, selectionOf(this.settings));
    this.#needsDiscovery = false;
    if (this.#plan.note) console.error(printable(`syncproof: note: ${this.#plan.note}`));
  }

  /** Sets the client up in a folder of its own. `wanted` are laid over the streams of the settings. */
  async open(target: Target, place: Place, wanted?: StreamSpec[], select?: string[]): Promise<Instance> {
    const plan = select ? { ...this.#plan, catalog: this.#plan.parts?.catalogOf(select) } : this.#plan;
    const named = this.settings.streams;
    const streams = wanted?.map((spec, index) => ({ ...named?.[index], ...spec })) ?? named;
    const settings = { ...this.settings, streams };
    const view = this.files && (await withoutOutput(this.files, settings));
    const instance = new Instance(settings, this.#protocol, plan, target, { ...place, view });
    try {
      await instance.prepare();
      return instance;
    } catch (error) {
      instance.discard();
      throw error;
    }
  }
}
