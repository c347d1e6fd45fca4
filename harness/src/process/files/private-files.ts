// The user's files stay as they are. Each client gets its own view of them, and its writes end with that view.
import { existsSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { someOf, warn } from '#shared';
import { type Kernel, probeKernel } from '../kernel.js';
import { temporaryFolder } from '../temporary.js';
import { CleanStart, WrongStart } from './clean-start.js';
import { Copy } from './copy.js';
import { Credentials, holdsLiveToken } from './credentials.js';
import { type Layout, type LayoutSettings, layOut } from './layout.js';
import { realPath, statOf } from './paths.js';
import { notPrivate, type Stray, widened } from './strays.js';
import { looksLikeState, type Survey, survey } from './survey.js';
import { View } from './view.js';

const WATCH_MS = 50;
/** A client that writes to a new place each time is never settled. */
const MOST_LAYOUTS = 10;

export interface FileSettings extends LayoutSettings {
  command: string[];
  env?: Record<string, string>;
  /** The client's own state is hidden from it. Its cases must then be run through `settle`. */
  startsClean: boolean;
}

/** One for each command. It lends views, and remembers what their clients have shown. */
export class PrivateFiles {
  readonly credentials: Credentials;
  readonly cleanStart: CleanStart | undefined;
  #layout: Layout;
  #layouts = 1;
  #widening: Promise<unknown> = Promise.resolve();
  /** How many cases run now that can begin again. */
  #settling = 0;
  #hasRun = false;
  /** The user's files that hold a refresh token. */
  readonly tokenFiles: string[];
  readonly #idle: { home: string; copy: Copy }[] = [];
  readonly #discarded: Promise<void>[] = [];
  readonly #open = new Set<View>();
  readonly #watch: NodeJS.Timeout | undefined;
  readonly #temporary = temporaryFolder('files');
  #homes = 0;

  private constructor(
    private readonly settings: FileSettings,
    found: Survey,
    readonly kernel: Kernel,
  ) {
    this.#layout = layOut(found, kernel.overlays, settings);
    const nearby = settings.inPlace ? [] : found.nearby;
    this.credentials = new Credentials([...nearby]);
    this.tokenFiles = nearby.filter(holdsLiveToken);
    this.credentials.remember(this.tokenFiles);
    if (this.tokenFiles.length > 0) this.#watch = setInterval(() => this.saveTokens(), WATCH_MS).unref();
    this.cleanStart = settings.startsClean ? new CleanStart() : undefined;
    this.cleanStart?.suspect(nearby.filter((file) => looksLikeState(file, found)));
  }

  static async open(settings: FileSettings): Promise<PrivateFiles> {
    const found = survey(settings.command, settings.env ?? {}, settings.outputs.map(realPath));
    const wanted = settings.inPlace ? [] : [...new Set([...found.folders, found.home ?? []].flat())];
    return new PrivateFiles(settings, found, await probeKernel(wanted));
  }

  /** The user's files as they are now, less the client's state and the `hidden` ones. */
  view(hidden: string[]): View {
    const home = join(this.#temporary.folder, String(++this.#homes));
    const [layout, { kernel, credentials, cleanStart }] = [this.#layout, this];
    const place = this.#idle.pop() ?? { home, copy: new Copy(join(home, 'files'), layout.plan) };
    this.credentials.remember(this.tokenFiles);
    const allHidden = new Set([...(this.cleanStart?.hidden ?? []), ...hidden]);
    const onStrays = this.#takeIn.bind(this, layout);
    const hearsReads = cleanStart !== undefined && !this.#hasRun;
    const common = { layout, kernel, credentials, cleanStart, hearsReads, onStrays };
    const view: View = new View(common, place.home, place.copy, allHidden, (spent) => {
      for (const path of spent.filter(existsSync)) this.#discard(path);
      this.#open.delete(view);
      this.#hasRun = true;
      if (layout === this.#layout) this.#idle.push(place);
    });
    this.#open.add(view);
    return view;
  }

  /** Runs a case again if it began with other files than it should have. Each file can cause that three times at most. */
  async settle<T>(run: (isAgain: boolean) => Promise<T>): Promise<T> {
    for (let isAgain = false; ; isAgain = true) {
      const before = this.#key;
      this.#settling++;
      const [outcome] = await Promise.allSettled([run(isAgain)]);
      this.#settling--;
      if (before !== this.#key) continue;
      if (outcome.status === 'fulfilled') return outcome.value;
      if (!(outcome.reason instanceof WrongStart)) throw outcome.reason;
    }
  }

  /** Hands on any token that a running client has just saved. */
  saveTokens(): void {
    if (this.tokenFiles.length > 0) for (const view of this.#open) view.saveTokens(this.tokenFiles);
  }

  notes(): string[] {
    const carried = [...(this.cleanStart?.carried ?? [])];
    const what = `The client changes ${someOf(carried, 3)} but does not run without it, so each start had your copy.`;
    return carried.length > 0 ? [`${what} If a bookmark is in there, reset it with --setup COMMAND.`] : [];
  }

  async close(): Promise<void> {
    clearInterval(this.#watch);
    this.credentials.rescue();
    await Promise.all(this.#discarded);
    this.#temporary.remove();
  }

  /** Removing a folder can take a millisecond, for which no client should wait. What is left goes with `close`. */
  #discard(path: string): void {
    const aside = join(this.#temporary.folder, `spent-${this.#discarded.length}`);
    renameSync(path, aside);
    this.#discarded.push(rm(aside, { recursive: true }).catch(() => {}));
  }

  /** Makes later views hold what a client has used outside one that had this `layout`, and hide its bookmarks. */
  async #takeIn(layout: Layout, strays: Stray[], bookmarks: string[]): Promise<void> {
    const changed = strays.flatMap(({ path, twin }) => (twin ? { path, twin } : []));
    for (const { path, twin } of changed.filter((it) => statOf(it.twin)?.isFile())) {
      this.credentials.add(path);
      this.credentials.takeFrom(twin, path);
    }
    const before = this.#key;
    this.#widening = this.#widening.then(() => this.#widen(layout, strays));
    await this.#widening;
    const paths = changed.map(({ path }) => path);
    this.cleanStart?.suspect([...bookmarks, ...paths].filter((path) => statOf(path)?.isFile()));
    if (this.#settling > 0 && (before !== this.#key || layout !== this.#layout)) throw new WrongStart();
    if (paths.length === 0) return;
    if (this.#settling > 0) throw notPrivate(paths);
    warn(`The client's changes to ${someOf(paths, 3)} were kept from your files. To let them through, add --in-place.`);
  }

  async #widen(layout: Layout, strays: Stray[]): Promise<void> {
    if (strays.length === 0 || layout !== this.#layout || this.#layouts === MOST_LAYOUTS) return;
    const wider = await widened(layout, strays, this.settings);
    if (!wider) return;
    this.#layout = wider;
    this.#layouts++;
    this.#idle.length = 0;
  }

  /** Changes whenever a view would differ. */
  get #key(): string {
    return `${this.#layouts} ${this.cleanStart?.key}`;
  }
}
