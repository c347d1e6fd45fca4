import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError, type Json, MIB, parseJson, readText, stringifyJson, writeText } from '#shared';
import type { Destination } from '../output/destination.js';
import { findFiles } from '../output/find-files.js';
import { locationsOf, type OutputChoice, type OutputContext, openOutput, type StreamRows } from '../output/index.js';
import { formatOf, isFileSet, isGrowingFile } from '../output/location.js';
import { writeClientFiles } from './client-files.js';
import { type CommandOptions, type CommandResult, ending, runCommand } from './command.js';
import { type CommandContext, commandContext } from './context.js';
import type { View } from './files/view.js';
import { toolVariables } from './known-tools.js';
import { PrivateConfig } from './private-config.js';
import { EMPTY_CONFIG, type Plan, type Protocol } from './protocol.js';
import { watchSavedFiles } from './saves.js';
import { valuesOf } from './words.js';

const HOOK_TIMEOUT_MS = 10 * 60_000;
const MAX_CATALOG_BYTES = 64 * MIB;

/** How to run the user's client, and where to find its rows. */
export interface ClientSettings extends OutputChoice {
  command: string[];
  env?: Record<string, string>;
  files?: Record<string, Json>;
  setup?: string[];
  teardown?: string[];
}

/** The API that a client is pointed at. */
export interface Target {
  url: string;
  /** Its time, in ISO form. */
  now(): string;
  /** Variables that lead the client to it, as those of a proxy do. */
  env?: Record<string, string>;
}

/** The client's own folder, and the name of its scenario or trial. */
export interface Place {
  dir: string;
  /** Safe in SQL and in paths. */
  id: string;
  /** What messages call it, where that is not its id. */
  name?: string;
  log?(chunk: Buffer | string): void;
  /** The user's files as the client sees them, unless it works on the real ones. */
  view?: View;
  /** Aborting it ends the `setup` command. */
  signal?: AbortSignal;
}

export interface AttemptOptions extends Omit<CommandOptions, 'onStdout' | 'onStderr' | 'leaveChildren'> {
  /** Called once the command has ended, before its output is touched. */
  onExit?(): void;
  /** All that the API has sent the client, where it can have no rows from elsewhere. */
  sentBytes?(): number;
}

/** A client in one folder. Its state and its output last from one attempt to the next. */
export class Instance {
  readonly #config = new PrivateConfig();
  /** The exit status of each attempt. */
  readonly #endings: (number | null)[] = [];
  #destination: Destination | undefined;
  #stopWatching: (() => void) | undefined;

  constructor(
    private readonly settings: ClientSettings,
    private readonly protocol: Protocol | undefined,
    private readonly plan: Plan,
    private readonly target: Target,
    private readonly place: Place,
  ) {}

  /** The output's files, where each stream has one. */
  get outputFiles(): string[] {
    const { expand } = this.context();
    return locationsOf(this.settings).flatMap((at) =>
      isGrowingFile(at) ? [resolve(this.#outputPath(expand(at.path)))] : [],
    );
  }

  /** The files that a folder or a glob now has, less those with a digit in their names: such parts are written once. */
  async namedFilesInSets(): Promise<string[]> {
    const { expand } = this.context();
    const sets = locationsOf(this.settings).filter(isFileSet);
    const found = await Promise.all(
      sets.map(async (at) => {
        const { files } = await findFiles(at, expand, (it) => this.#outputPath(it));
        return files.filter(({ below }) => !/\d|(^|\/)_|\.parquet$/.test(below) && (at.format ?? formatOf(below)));
      }),
    );
    return found.flat().map(({ path }) => path);
  }

  /** Made afresh each time, because the source's time moves. Hooks and dump commands get no proxy variables. */
  context(proxy?: Target['env']): CommandContext {
    const { target, place, settings } = this;
    const outputIsInDir = locationsOf(settings).every((at) => 'path' in at && at.path.includes('{dir}'));
    const env = { ...toolVariables(place.dir, outputIsInDir), ...settings.env, ...proxy };
    const context = commandContext({ url: target.url, dir: place.dir, id: place.id, now: target.now() }, env);
    return { ...context, view: place.view, isHeld: proxy !== undefined };
  }

  /** Writes the config's `files`, runs `setup`, and lays out what the protocol hands to the connector. */
  async prepare(): Promise<void> {
    const { settings, protocol, plan } = this;
    const context = this.context();
    await writeClientFiles(settings.files, context);
    await this.#hook('setup', this.place.signal);
    await this.#config.copy(settings.command, context);
    if (!protocol) return;
    if (plan.catalog) await writeText(this.#beside('catalog'), stringifyJson(plan.catalog));
    if (!existsSync(context.stateFile)) await writeText(context.stateFile, `${stringifyJson(protocol.emptyState)}\n`);
    this.#destination = protocol.destination(plan.catalog ?? (await this.#ownCatalog(protocol)));
  }

  /** One start of the client. Aborting `signal` kills it at once. */
  async attempt({ onExit, sentBytes, ...options }: AttemptOptions = {}): Promise<CommandResult> {
    const destination = this.#destination;
    const { log } = this.place;
    const { stateFile } = this.context();
    const before = destination?.state;
    const argv = this.plan.command({
      catalog: this.#beside('catalog'),
      state: before === undefined ? undefined : stateFile,
    });
    const flood = new AbortController();
    const signal = AbortSignal.any([flood.signal, ...(options.signal ? [options.signal] : [])]);
    const onStdout = (chunk: Buffer): void => {
      destination?.onStdout(chunk);
      const excess = destination?.excess(sentBytes?.() ?? Infinity);
      if (excess) flood.abort(excess);
      log?.(chunk);
    };
    const listeners = { onStdout: (destination || log) && onStdout, onStderr: log };
    const ran = await this.run(argv, { ...options, ...listeners, signal }).finally(() => {
      this.#stopWatching?.();
      this.#stopWatching = undefined;
    });
    const result = destination?.isCut ? { ...ran, code: null, signal: 'SIGKILL' } : ran;
    this.#endings.push(result.code);
    onExit?.();
    flood.signal.throwIfAborted();
    const killed = result.code === null || options.signal?.aborted === true;
    await destination?.afterAttempt({ killed, succeeded: result.code === 0 });
    if (destination?.state !== before) await writeText(stateFile, `${stringifyJson(destination?.state)}\n`);
    await this.saveConfig(argv, destination?.config);
    const stderrTail = [result.stderrTail, ...(destination?.errors ?? [])].join('\n').trim();
    return { ...result, stderrTail };
  }

  /** Until the attempt ends, tells of each state that a connector prints, or each file that another client writes. */
  watchSaves(onSave: (name: string) => boolean): void {
    if (this.#destination) this.#destination.onState = onSave;
    else this.#stopWatching ??= watchSavedFiles([this.place.dir, ...(this.place.view?.folders ?? [])], onSave);
  }

  /** Runs the user's command, or a variant of it, on the private copy of its config. */
  async run(argv: string[], options: CommandOptions): Promise<CommandResult> {
    if (argv.includes(EMPTY_CONFIG) && !existsSync(this.#beside('config'))) {
      await writeText(this.#beside('config'), '{}\n');
    }
    const result = await runCommand(this.#withFiles(argv), this.context(this.target.env), options);
    await this.#config.handBack();
    return result;
  }

  /** Saves a config that the connector has asked its platform to save. */
  async saveConfig(argv: string[], config: Json | undefined): Promise<void> {
    const [file] = valuesOf(this.#withFiles(argv), ['--config']);
    if (config === undefined || file === undefined) return;
    const { expand, view } = this.context();
    await writeText(view?.toWrite(expand(file)) ?? expand(file), `${stringifyJson(config, 2)}\n`);
    view?.afterCommand();
    await this.#config.handBack();
  }

  /** `streams` take the place of those in the settings. */
  read(streams = this.settings.streams): Promise<Map<string, StreamRows>> {
    const context: OutputContext = {
      expand: this.context().expand,
      pathOf: (path) => this.#outputPath(path),
      run: (argv, options) => runCommand(argv, this.context(), options),
      destination: this.#destination,
    };
    return openOutput({ ...this.settings, streams }, context).read();
  }

  /** Runs `teardown`. The folder is its opener's to remove. */
  async close(): Promise<void> {
    await this.#hook('teardown').finally(() => this.discard());
  }

  /** Gives up an instance whose `setup` did not get through, and so needs no `teardown`. */
  discard(): void {
    this.#config.remove();
    this.place.view?.close(this.#endings);
  }

  #outputPath(path: string): string {
    const { command, env } = this.settings;
    return this.place.view?.outputPathOf(path, [...command, ...Object.values(env ?? {})]) ?? path;
  }

  #withFiles(argv: string[]): string[] {
    return this.#config.apply(argv).map((word) => (word === EMPTY_CONFIG ? this.#beside('config') : word));
  }

  /** The client's folder starts empty, so what the platform hands over lies beside it. */
  #beside(what: string): string {
    return `${this.place.dir}.${what}.json`;
  }

  async #ownCatalog({ catalogFlags }: Protocol): Promise<Json | undefined> {
    const [file] = valuesOf(this.settings.command, catalogFlags).map(this.context().expand);
    if (file === undefined) return undefined;
    const text = await readText(this.place.view?.own(file) ?? file, MAX_CATALOG_BYTES);
    try {
      return parseJson(text);
    } catch (cause) {
      throw new InputError('bad-catalog', `The catalog ${file} is not valid JSON.`, { cause });
    }
  }

  async #hook(name: 'setup' | 'teardown', signal?: AbortSignal): Promise<void> {
    const argv = this.settings[name];
    if (!argv) return;
    const { log, id } = this.place;
    const options = { signal, timeoutMs: HOOK_TIMEOUT_MS, leaveChildren: true, onStdout: log, onStderr: log };
    const result = await runCommand(argv, this.context(), options);
    if (result.code === 0) return;
    const what = `The ${name} command of ${this.place.name ?? id} ${ending(result)}.`;
    throw new InputError('hook-failed', `${what}\n${result.stderrTail}`.trim());
  }
}
